import fc from "fast-check";
import { applyEdits } from "../../src/format/edits/edits.js";
import { forEachMatch } from "../../src/format/edits/matches.js";
import { MiB } from "../../src/util/sizes.js";

const edit = async (text, ...edits) => (await applyEdits("a.md", Buffer.from(text), edits)).toString();
const problemOf = (text, ...edits) =>
  edit(text, ...edits).then(
    () => undefined,
    (error) => error.problems[0],
  );

const guide = [
  "# Deploying",
  "",
  "Check the “staging” site first — always.",
  "\tRun the migrations, then restart the workers.",
  "Tell the cafe\u0301 team when the release is out.",
  "Проверьте журнал после выпуска.",
  "",
].join("\n");

test("edits apply in order, literally, and keep a byte-order mark", async () => {
  const edits = [
    { find: "a.*", replace: "$& b" },
    { find: "b", replace: "c", count: 2 },
  ];
  expect(await edit("\ufeffa.* b", ...edits)).toBe("\ufeff$& c c");
});

test("a bare LF stands for CRLF only where every line ends in CRLF", async () => {
  const change = { find: "a\nb", replace: "a\r\nx\nb" };
  expect(await edit("a\r\nb\r\nc", change)).toBe("a\r\nx\r\nb\r\nc");
  expect(await problemOf("a\r\nb\nc", change)).toMatchObject({ code: "NO_MATCH" });
  expect(await edit("a", { find: "a", replace: "a\n" })).toBe("a\n");
});

test.each([
  { find: "", replace: "x" },
  { find: "a", replace: "x", count: 0 },
  { find: "\ud83d", replace: "x" },
  { find: "a", replace: "\ude00" },
])("refuses the edit %j", async (bad) => {
  expect(await problemOf("a😀", bad)).toMatchObject({ code: "INVALID_INPUT", path: "a.md", editIndex: 0 });
});

test("refuses a file that is not UTF-8", async () => {
  expect(await problemOf([0x61, 0xff], { find: "a", replace: "b" })).toMatchObject({ code: "NOT_TEXT" });
});

test("refuses an edit that would make terabytes", async () => {
  const problem = await problemOf("a".repeat(MiB), { find: "a", replace: "b".repeat(MiB), count: MiB });
  expect(problem).toMatchObject({ code: "LIMIT_EXCEEDED", editIndex: 0, message: expect.stringContaining("16 MiB") });
});

test("a wrong count says how many and where", async () => {
  expect(await problemOf("one x\r\ntwo\r\nx three\r\n", { find: "x", replace: "y" })).toEqual({
    code: "COUNT_MISMATCH",
    message:
      'Edit 0: "x" occurs 2 times in "a.md" (at lines 1 and 3), but count is 1. Add surrounding text to find to single out what you mean, or set count to 2 to replace them all.',
    path: "a.md",
    editIndex: 0,
    matchCount: 2,
    excerpts: [
      { path: "a.md", line: 1, text: "one x" },
      { path: "a.md", line: 3, text: "x three" },
    ],
  });
});

test.each([1, 2])("places that overlap are refused with a count of %i, and both are shown", async (count) => {
  const row = { path: "a.md", line: 2, text: "| 0 | 0 | 0 |" };
  expect(await problemOf("Sum\n| 0 | 0 | 0 |\n", { find: "| 0 | 0 |", replace: "| 1 | 1 |", count })).toMatchObject({
    code: "COUNT_MISMATCH",
    message: expect.stringContaining('overlap: after "Sum\\n" and after "Sum\\n| 0 ". No count'),
    matchCount: 2,
    excerpts: [row, row],
  });
});

test("a larger count replaces from left to right", async () => {
  expect(await edit("     a", { find: "  ", replace: "\t", count: 2 })).toBe("\t\t a");
});

test("a long find that overlaps itself everywhere is counted to the end", async () => {
  const { matchCount, excerpts } = await problemOf("a".repeat(MiB - 1), { find: "a".repeat(MiB / 2), replace: "" });
  expect([matchCount, excerpts.length]).toEqual([MiB / 2, 10]);
});

test.each([
  ["    Run the migrations,  then restart", 4, "white space"],
  ['Check the "staging" site', 3, "quotes"],
  ['the "staging" site first - always.', 3, "quotes and dashes"],
  ["run the Migrations", 4, "case"],
  ["проверьте ЖУРНАЛ", 6, "case"],
  ["the caf\u00e9 team", 5, "Unicode form"],
  ["Run the migration, and restart all workers.", 4, undefined],
  ["Deploynig", 1, undefined],
])("a miss on %j shows line %i", async (find, line, slip) => {
  const { code, message, excerpts } = await problemOf(guide, { find, replace: "" });
  expect(code).toBe("NO_MATCH");
  expect(excerpts).toEqual([{ path: "a.md", line, text: guide.split("\n")[line - 1] }]);
  expect(/differs only in (.*?)\./.exec(message)?.[1]).toBe(slip);
});

test.each(["zzzz qqqq", "   "])("a miss on %j has nothing close to show", async (find) => {
  expect(await problemOf(guide, { find, replace: "" })).toMatchObject({ code: "NO_MATCH", excerpts: [] });
});

test("a miss says when the edit seems to have been made", async () => {
  const { message } = await problemOf(guide, { find: "stop the workers", replace: "restart the workers" });
  expect(message).toContain("already in the file");
});

test("a long miss points at its first difference", async () => {
  const text = Array.from({ length: 2000 }, (_, step) => `Step ${step} is done.\n`).join("");
  const find = text.slice(text.indexOf("Step 100 "), text.indexOf("Step 1500 ")).replace("1400 is", "1400 was");
  const { message, excerpts } = await problemOf(text, { find, replace: "" });
  expect(message).toMatch(/file has ".*1400 is.*" where find has ".*1400 was/);
  expect(excerpts[0].line).toBe(101);
  expect(excerpts[0].text.length).toBeLessThanOrEqual(2000);
});

test("excerpts of one huge line are few, short and whole characters", async () => {
  const text = `${"😀".repeat(100_000)}the hidden sentence${"😀".repeat(100_000)}`;
  const near = await problemOf(text, { find: "the hiden sentence", replace: "" });
  expect(near.excerpts[0].text).toMatch(/^😀{1,60}the hidden sentence😀{1,60}$/u);
  const many = await problemOf(text, { find: "😀", replace: "" });
  expect([many.matchCount, many.excerpts.length]).toEqual([200_000, 10]);
});

test("a find that nearly matches everywhere is still searched to the end", async () => {
  const find = `${"a".repeat(MiB / 4)}b${"a".repeat(MiB / 4)}`;
  expect(await edit(`${"a".repeat(2 * MiB)}${find}`, { find, replace: "!" })).toHaveLength(2 * MiB + 1);
});

test("finds the same offsets as indexOf, with needles short and long", () => {
  const runs = (maxLength) =>
    fc.string({ unit: fc.constantFrom("a", "b", "ab", "a".repeat(130), "c".repeat(40)), minLength: 1, maxLength });
  const property = fc.property(runs(6), fc.array(runs(4)), fc.boolean(), (needle, gaps, overlap) => {
    const text = gaps.join(needle);
    const [expected, actual] = [[], []];
    for (let at = text.indexOf(needle); at >= 0; at = text.indexOf(needle, at + (overlap ? 1 : needle.length)))
      expected.push(at);
    forEachMatch(Buffer.from(text), Buffer.from(needle), (at) => actual.push(at), overlap);
    expect(actual).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("an edit is split and join when its count is right, and a refusal otherwise", async () => {
  const text = (size) => fc.string({ unit: fc.constantFrom("a", "a", "é", "😀", "\n", " ", "$&"), ...size });
  const inputs = [text({ size: "medium" }), text({ minLength: 1, maxLength: 3 }), text({})];
  const property = fc.asyncProperty(...inputs, async (before, find, replace) => {
    const parts = before.split(find);
    const count = parts.length - 1;
    if (count === 1 && before.indexOf(find) !== before.lastIndexOf(find)) {
      expect((await problemOf(before, { find, replace })).message).toContain("overlap");
      return;
    }
    if (count > 0) expect(await edit(before, { find, replace, count })).toBe(parts.join(replace));
    const problem = await problemOf(before, { find, replace, count: count + 1 });
    expect(problem).toMatchObject({ code: count > 0 ? "COUNT_MISMATCH" : "NO_MATCH", matchCount: count });
    for (const { line, text } of problem.excerpts) {
      const fromLine = before.split("\n").slice(line - 1);
      expect(fromLine.join("\n")).toContain(text);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a run of edits that grow and shrink a file leaves the original bytes alone", async () => {
  const property = fc.asyncProperty(fc.array(fc.stringMatching(/^[a-z]{0,30}$/), { minLength: 1 }), async (words) => {
    const original = Buffer.from("start <> end");
    const edits = words.map((word, index) => ({ find: `<${words[index - 1] ?? ""}>`, replace: `<${word}>` }));
    expect(String(await applyEdits("a.md", original, edits))).toBe(`start <${words.at(-1)}> end`);
    expect(String(original)).toBe("start <> end");
  });
  await fc.assert(property, { seed: 1 });
});
