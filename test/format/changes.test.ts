import { applyChanges } from "../../src/format/edits/changes.js";
import { describeFile, readerOf } from "../../src/format/files/files.js";
import { MiB } from "../../src/util/sizes.js";

const texts = { "SKILL.md": "one two\n", "data/cafe\u0301.txt": "menu\n", "data/run.sh": "echo hi\n" };
const base = Object.entries(texts).map(([path, text]) => describeFile(path, Buffer.from(text), path.endsWith(".sh")));
const stored = async ({ path }) => Buffer.from(texts[path]);

async function resultOf(changes) {
  const set = await applyChanges(base, changes, stored);
  const read = readerOf(set, stored);
  return Promise.all(set.files.map(async (file) => [file.path, String(await read(file)), file.executable]));
}

const problemsOf = (changes, files = base) =>
  applyChanges(files, changes, stored).then(
    () => [],
    (error) => error.problems,
  );
const edits = (path, find, replace = "") => ({ path, edits: [{ find, replace }] });
const file = (path, content = "", more = {}) => ({ path, content, ...more });

test("edits, writes and deletes in one call", async () => {
  const changes = {
    fileEdits: [edits("skill.md", "one", "three"), edits("./SKILL.md", "three two", "four")],
    fileChanges: [file("data/run.sh", "echo\n"), file("A.bin", "aGVs\nbG8=\n", { encoding: "BASE64" })],
    deleteFiles: ["data/caf\u00e9.txt"],
  };
  expect(await resultOf(changes)).toEqual([
    ["A.bin", "hello", false],
    ["SKILL.md", "four\n", false],
    ["data/run.sh", "echo\n", true],
  ]);
});

test("sets the executable bit only when asked", async () => {
  const fileChanges = [file("SKILL.md", "x", { executable: true }), file("data/run.sh", "", { executable: false })];
  expect((await resultOf({ fileChanges })).map((entry) => entry[2])).toEqual([true, false, false]);
});

test("a call that changes nothing returns the base and no bytes", async () => {
  const changes = { fileEdits: [edits("SKILL.md", "one", "one")], fileChanges: null };
  expect(await applyChanges(base, changes, stored)).toEqual({ files: base, blobs: new Map() });
});

test("path conflicts are judged on the result", async () => {
  const changes = { fileChanges: [file("data")], deleteFiles: ["data/run.sh", "data/cafe\u0301.txt"] };
  expect((await resultOf(changes)).map(([path]) => path)).toEqual(["SKILL.md", "data"]);
});

test("reports the first failure of every file at once", async () => {
  const problems = await problemsOf({
    fileEdits: [edits("SKILL.md", "one"), edits("SKILL.md", "one"), edits("SKILL.md", ""), edits("run.sh", "hi")],
    fileChanges: [file("../x")],
    deleteFiles: ["data"],
  });
  expect(problems).toMatchObject([
    { code: "INVALID_PATH", path: "../x" },
    { code: "NO_MATCH", path: "SKILL.md", editIndex: 1 },
    { code: "FILE_NOT_FOUND", message: 'There is no file "run.sh". Did you mean "data/run.sh"?' },
    { code: "FILE_NOT_FOUND", message: expect.stringContaining("It is a folder") },
  ]);
});

const many = (length, make) => Array.from({ length }, (_, index) => make(index));

test.each([
  ["PATH_CONFLICT", { fileChanges: [file("a"), file("./a")] }],
  ["PATH_CONFLICT", { fileChanges: [file("a")], fileEdits: [edits("a", "x")] }],
  ["PATH_CONFLICT", { fileChanges: [file("data/run.sh")], deleteFiles: ["data\\run.sh"] }],
  ["PATH_CONFLICT", { fileEdits: [edits("data/run.sh", "hi")], deleteFiles: ["data/run.sh"] }],
  ["PATH_CONFLICT", { fileChanges: [file("data/RUN.sh")] }],
  ["PATH_CONFLICT", { fileChanges: [file("data/caf\u00e9.txt")] }],
  ["PATH_CONFLICT", { fileChanges: [file("data")] }],
  ["SKILL_MD_REQUIRED", { deleteFiles: ["skill.md"] }],
  ["INVALID_INPUT", { fileChanges: [file("a", "\ud800")] }],
  ...["not base64!", "a", "YQ=", "YQ==YQ=="].map((content) => [
    "INVALID_INPUT",
    { fileChanges: [file("a", content, { encoding: "BASE64" })] },
  ]),
  ["LIMIT_EXCEEDED", { fileChanges: [file("SKILL.md", "é".repeat(MiB / 2 + 1))] }],
  ["LIMIT_EXCEEDED", { fileChanges: [file("a", "a".repeat(16 * MiB + 1))] }],
  ["LIMIT_EXCEEDED", { fileChanges: many(4, (index) => file(`f${index}`, "a".repeat(16 * MiB))) }],
  ["LIMIT_EXCEEDED", { fileChanges: many(1998, (index) => file(`f${index}`)) }],
  ["LIMIT_EXCEEDED", { fileEdits: many(1001, () => edits("SKILL.md", "one", "one")) }],
])("refuses with %s (%#)", async (code, changes) => {
  expect(await problemsOf(changes)).toMatchObject([{ code }]);
});

test("accepts a call that is exactly at the limits", async () => {
  const fileChanges = many(1997, (index) => file(`f${index}`, index === 0 ? "a".repeat(16 * MiB) : ""));
  expect(await problemsOf({ fileChanges, fileEdits: many(1000, () => edits("SKILL.md", "one", "one")) })).toEqual([]);
});

test.each([{}, { fileChanges: [file("README.md")] }])("a new skill needs a SKILL.md (%#)", async (changes) => {
  expect(await problemsOf(changes, [])).toMatchObject([{ code: "SKILL_MD_REQUIRED" }]);
});
