import { describeFile } from "../../src/format/files/files.js";
import { checkPathConflicts, findFile, parsePath, tidyPath } from "../../src/format/files/paths.js";

const refusal = (code) => expect.objectContaining({ problems: [expect.objectContaining({ code })] });

test.each([
  ["./a//b/./c.md", "a/b/c.md"],
  ["reference\\api.md", "reference/api.md"],
  ["./Skill.MD", "SKILL.md"],
  ["data/skill.md", "data/skill.md"],
  [".gitignore", ".gitignore"],
  ["a..b/..c", "a..b/..c"],
  ["é".repeat(256), "é".repeat(256)],
  [`${"a/".repeat(15)}b`, `${"a/".repeat(15)}b`],
])("tidies a path (%#)", (input, path) => {
  expect(parsePath(input)).toBe(path);
});

test.each([
  ...["", ".", "a/", "..", "a/../b", "a\\..\\b", "/a", "\\\\host\\a", "C:\\a", "./c:a", "a\0", "a\nb", "a\u0085"],
  ...["\ud800", ".git", "a/.GIT/config", ".git./config", "GIT~1/config", ".g\u200cit/config"],
])("refuses the path %j", (input) => {
  expect(() => parsePath(input)).toThrow(refusal("INVALID_PATH"));
  expect(() => tidyPath(input)).not.toThrow();
});

test.each(["é".repeat(257), `${"a/".repeat(16)}b`, "a/".repeat(100_000)])(
  "refuses a path past a limit (%#)",
  (input) => {
    expect(() => parsePath(input)).toThrow(refusal("LIMIT_EXCEEDED"));
  },
);

test.each([
  ["a.md", "A.md"],
  ["caf\u00e9", "cafe\u0301"],
  ["σ", "ς"],
  ["a", "a/b"],
  ["a/b/c/d", "A/B"],
  ["a", "a"],
])("%j conflicts with %j", (one, other) => {
  expect(() => checkPathConflicts([one, "SKILL.md", other])).toThrow(refusal("PATH_CONFLICT"));
});

test("paths that merely start alike do not conflict", () => {
  expect(() => checkPathConflicts(["a", "a.md", "ab/c", "ab/cd"])).not.toThrow();
});

test("finds a file by an untidy path or another Unicode form, but not another case", () => {
  const files = ["SKILL.md", "data/cafe\u0301"].map((path) => describeFile(path, Buffer.alloc(0), false));
  const found = ["skill.md", ".\\data\\caf\u00e9", "DATA/caf\u00e9", "/SKILL.md"].map((path) => findFile(files, path));
  expect(found).toEqual([files[0], files[1], undefined, undefined]);
});
