import fc from "fast-check";
import { visitMatches } from "../../src/format/merge/certain-matches.js";
import { mergeText } from "../../src/format/merge/merge-text.js";
import { gitMerges, mergeCases } from "./merge-cases.js";

function merge(...texts) {
  const result = mergeText("a.md", ...texts.map((text) => new Uint8Array(Buffer.from(text))));
  return result.conflicts ?? Buffer.from(result.merged).toString();
}
const asLines = (letters) => letters.replace(/./g, "$&\n");
const numbered = (length) => Array.from({ length }, (_, line) => `${line}\n`);
const at = (line, text) => ({ path: "a.md", line, text });

test.each([
  ["separate lines", "abcde", "Abcde", "abcdE", "AbcdE"],
  ["one same change beside others", "abcde", "AbCde", "abCdE", "AbCdE"],
  ["one same deletion", "abcde", "Abde", "abde", "Abde"],
  ["a new paragraph under an edited one", "a_b", "a_p_b", "A_b", "A_p_b"],
  ["a deleted paragraph under an edited one", "a_b_c", "a_c", "A_b_c", "A_c"],
  ["replacements among like lines", "xxxxxxxxxx", "xxyxxxxxxx", "xxxxxxxzxx", "xxyxxxxzxx"],
])("merges %s", (_, ...texts) => {
  const [base, ours, theirs, merged] = texts.map(asLines);
  expect([merge(base, ours, theirs), merge(base, theirs, ours)]).toEqual([merged, merged]);
});

test.each([
  ["one line", "abc", "aXc", "zzaYc", at(4, "Y")],
  ["adjacent lines", "abcd", "aBcd", "abCd", at(2, "b\nC")],
  ["adjacent lines, among changes that merge", "abcdefg", "AbcDeFg", "abcDefG", at(6, "f\nG")],
  ["insertions at one place", "ab", "aXb", "aYb", at(2, "Y")],
  ["an edit of a deleted line", "abc", "aBc", "ac", at(2, "c")],
  ["an edit of a deleted last line", "abc", "abC", "ab", at(2, "b")],
  ["an edit of an emptied file", "a", "b", "", at(1, "")],
  ["a deletion that may be of the edited line", "xxxxx", "xxxx", "xYxxx", at(2, "Y")],
])("reports a conflict over %s, with their lines", (_, base, ours, theirs, excerpt) => {
  expect(merge(...[base, ours, theirs].map(asLines))).toEqual([excerpt]);
});

test("keeps line ends, a byte-order mark and a missing final newline", () => {
  const text = (first, last) => `\ufeff${first}\r\nb\n\r\n${last}`;
  expect(merge(text("a", "c\n"), text("é", "c\n"), text("a", "😀"))).toBe(text("é", "😀"));
});

test("binary content merges only when one side left it alone", () => {
  const [base, ours, theirs] = ["a\n\0\nb\n", "A\n\0\nb\n", "a\n\0\nB\n"];
  expect([merge(base, ours, theirs), merge(base, ours, base), merge(base, base, theirs)]).toEqual([[], ours, theirs]);
});

test("shows a few short excerpts however much conflicts", () => {
  const withEvenLines = (text) => numbered(100).map((line, index) => (index % 2 ? line : `${text.repeat(5000)}\n`));
  const conflicts = merge(...["a", "b", "c"].map((text) => withEvenLines(text).join("")));
  expect(conflicts).toEqual(Array.from({ length: 10 }, (_, index) => at(2 * index + 1, "c".repeat(2000))));
});

test("merges around a long rewrite and a long insertion", () => {
  const paragraphs = (word, length) =>
    numbered(length)
      .map((line) => `${word} ${line}\n`)
      .join("");
  const [base, ours] = [paragraphs("old", 10_000), paragraphs("new", 30_000)].map((text) => `top\nkept\n${text}end\n`);
  expect(merge(base, ours, base.replace("top", "TOP"))).toBe(ours.replace("top", "TOP"));
});

test("a text too costly to align is a conflict", () => {
  const lines = numbered(10_000);
  const [base, ours] = [lines, lines.toReversed()].map((rest) => `top\nkept\n${rest.join("")}`);
  expect(merge(base, ours, base.replace("top", "TOP"))).toMatchObject([{ line: 1 }]);
});

test("a match is certain exactly when every longest common subsequence has it", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b", "c"), maxLength: 9 });
  const longest = (a, b, skipX, skipY) => {
    let row = Array(b.length + 1).fill(0);
    for (let x = 0; x < a.length; x++) {
      const next = [0];
      for (let y = 0; y < b.length; y++) {
        next.push(Math.max(next[y], row[y + 1], row[y] + Number(a[x] === b[y] && (x !== skipX || y !== skipY))));
      }
      row = next;
    }
    return row[b.length];
  };
  const property = fc.property(text, text, (a, b) => {
    const visits = [];
    visitMatches(
      a.length,
      b.length,
      (x, y) => a[x] === b[y],
      (...visit) => visits.push(visit),
    );
    expect(visits).toHaveLength(longest(a, b));
    for (const [x, y, certain] of visits) expect([a[x], certain]).toEqual([b[y], longest(a, b, x, y) < visits.length]);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

describe.each(Object.entries(mergeCases))("%s", (name, cases) => {
  test("merges give the text that git gives", () => {
    const sample = fc.sample(cases, { seed: 1, numRuns: 120 });
    const results = gitMerges(sample)
      .map((git, index) => ({ git, texts: sample[index] }))
      .filter(({ git }) => git !== undefined)
      .map(({ git, texts }) => ({ git, texts, merged: merge(texts.base, texts.ours, texts.theirs) }));
    const clean = results.filter(({ merged }) => typeof merged === "string");
    for (const { texts, git, merged } of clean) expect({ ...texts, merged }).toEqual({ ...texts, merged: git });
    expect(clean.length / results.length).toBeGreaterThan(name.startsWith("Markdown") ? 0.85 : 0.4);
  });

  test("the order of the sides does not matter", () => {
    const cleanly = (...texts) => [merge(...texts)].find((merged) => typeof merged === "string");
    const property = fc.property(cases, ({ base, ours, theirs }) => {
      expect(cleanly(base, ours, theirs)).toBe(cleanly(base, theirs, ours));
    });
    fc.assert(property, { seed: 2, numRuns: 300 });
  });
});

test.each(["x", "ab", "abcd"])("no clean merge loses or repeats a line of %s", (alphabet) => {
  // Only we remove lines, and each side adds lines of its own, so no change is made by both and counted once.
  const row = fc.tuple(fc.constantFrom(...alphabet), fc.noBias(fc.nat(15)));
  const tally = (...texts) => [...texts.join("")].sort().join("");
  let clean = 0;
  const property = fc.property(fc.array(row, { maxLength: 20, size: "max" }), (rows) => {
    const base = rows.map(([line]) => line).join("");
    const ours = rows.map(([line, change]) => ["", "O", `${line}O`][change] ?? line).join("");
    const theirs = rows.map(([line, change]) => (change === 3 ? `T${line}` : line)).join("");
    const merged = merge(...[base, ours, theirs].map(asLines));
    if (typeof merged !== "string") return;
    clean += Number(ours !== base && theirs !== base);
    expect(merged.replaceAll("T\n", "")).toBe(asLines(ours));
    expect(tally(merged, asLines(base))).toBe(tally(asLines(ours), asLines(theirs)));
  });
  fc.assert(property, { seed: 3, numRuns: 1500 });
  expect(clean).toBeGreaterThan(50);
});
