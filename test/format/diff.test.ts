import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { changedFiles, diffFile } from "../../src/format/diff/diff.js";
import { diffLines, Lines } from "../../src/format/diff/line-diff.js";
import { describeFile } from "../../src/format/files/files.js";

const bytesOf = (text) => (text === undefined ? undefined : Buffer.from(text));
const diff = (before, after) => diffFile("a.md", bytesOf(before), bytesOf(after));
const numbered = (length) => Array.from({ length }, (_, line) => `${line}\n`);

/** Has git apply all the cases' patches as one, and checks the files it leaves. */
function expectGitToApply(cases) {
  const cwd = mkdtempSync(join(tmpdir(), "skillwire-patch-"));
  try {
    let input = "";
    for (const { path, before, after, modes } of cases) {
      if (before !== undefined) writeFileSync(join(cwd, path), before);
      input += diffFile(path, bytesOf(before), bytesOf(after), modes).patch;
    }
    const isolated = { GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1", GIT_CEILING_DIRECTORIES: tmpdir() };
    execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd, input, env: { PATH: process.env.PATH, ...isolated } });
    for (const { path, after, modes } of cases) {
      const file = join(cwd, path);
      expect([path, existsSync(file) ? readFileSync(file, "utf8") : undefined]).toEqual([path, after]);
      if (modes) expect(Boolean(statSync(file).mode & 0o100)).toBe(modes.after);
    }
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

test("shows a change with three lines of context", () => {
  const before = numbered(10).join("");
  expect(diff(before, before.replace("4", "four\nfour"))).toEqual({
    path: "a.md",
    change: "MODIFIED",
    patch:
      "diff --git a/a.md b/a.md\n--- a/a.md\n+++ b/a.md\n@@ -2,7 +2,8 @@\n 1\n 2\n 3\n-4\n+four\n+four\n 5\n 6\n 7\n",
    linesAdded: 2,
    linesRemoved: 1,
  });
});

test("a binary file has no patch", () => {
  expect(diff(undefined, [0xff])).toMatchObject({ change: "ADDED", patch: null, linesAdded: 0 });
  expect(diff("a\0b", undefined)).toMatchObject({ change: "DELETED", patch: null, linesRemoved: 0 });
});

test("git applies patches of any text", () => {
  const line = fc.constantFrom("a\n", "b\n", "\n", "c\r\n", "é😀\n", "-- a\n", "\\ x\n", "\ufeff", "\r", "end");
  const lines = fc.array(fc.tuple(line, fc.option(fc.string({ unit: line, maxLength: 2 }), { freq: 2 }), fc.nat(5)), {
    maxLength: 40,
    size: "max",
  });
  const cases = fc.sample(lines, { seed: 1, numRuns: 500 }).map((rows, index) => ({
    path: `${index}.md`,
    before: index % 17 === 1 ? undefined : rows.map(([old]) => old).join(""),
    after: index % 17 === 2 ? undefined : rows.map(([old, next, keep]) => (keep ? old : (next ?? ""))).join(""),
  }));
  expectGitToApply(cases);
});

test("git applies patches of odd names, empty files and modes", () => {
  const names = ["a b.md", 'say "hi".md', "日本 語.md", "日本語.md", "trailing ", "-dash"];
  expectGitToApply([
    ...names.flatMap((name) => [
      { path: `1${name}`, before: "a\n", after: "b" },
      { path: `2${name}`, after: "" },
      { path: `3${name}`, before: "" },
    ]),
    { path: "mode.sh", before: "a\n", after: "a\n", modes: { before: false, after: true } },
    { path: "new.sh", after: "a\n", modes: { after: true } },
  ]);
});

test("past the budget, all between the common ends is replaced", () => {
  const lines = numbered(20_000);
  const [before, after] = [lines, lines.toReversed()].map((middle) => `top\n${middle.join("")}bottom\n`);
  expect(diff(before, after)).toMatchObject({ linesAdded: 20_000, linesRemoved: 20_000 });
  expectGitToApply([{ path: "reversed", before, after }]);
});

test("a few changes in a long file stay a few", () => {
  const lines = numbered(100_000);
  const after = lines.map((line, index) => (index % 1000 === 0 ? "changed\n" : line));
  expect(diff(lines.join(""), after.join(""))).toMatchObject({ linesAdded: 100, linesRemoved: 100 });
});

test("a change among identical lines stays where it was made", () => {
  const [before, after] = ["x\n".repeat(10), `x\nx\ny\n${"x\n".repeat(7)}`].map((text) => new Lines(bytesOf(text)));
  expect(diffLines(before, after)).toEqual([{ beforeStart: 2, beforeEnd: 3, afterStart: 2, afterEnd: 3 }]);
});

test("lists the files that changed, by path", () => {
  const file = (path, text, executable = false) => describeFile(path, Buffer.from(text), executable);
  const before = [file("a", "1"), file("b", "1"), file("d", "1"), file("e", "1")];
  const after = [file("b", "1"), file("c", "1"), file("d", "2"), file("e", "1", true)];
  expect(changedFiles(before, after)).toEqual([
    { path: "a", before: before[0] },
    { path: "c", after: after[1] },
    { path: "d", before: before[2], after: after[2] },
    { path: "e", before: before[3], after: after[3] },
  ]);
});
