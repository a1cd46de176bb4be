import fc from "fast-check";
import { applySplices } from "../../src/protocol/apply-splices.js";
import { spliceBetween } from "../../src/protocol/splices.js";

const lines = Array.from({ length: 5000 }, (_, line) => `Step ${line} is done.\n`);
const text = lines.join("");

test("equal texts need no splice, and the first value is one insert", () => {
  expect(spliceBetween(text, text)).toEqual([]);
  expect(spliceBetween("", text)).toEqual([{ byteOffset: 0, removeBytes: 0, insert: text }]);
});

test("distant edits are small splices, each placed in the text the last one left", () => {
  const after = text.replace("10 is", "10 was").replace("2000 is done", "2000 is gone").replace("Step 4000", "4000");
  expect(spliceBetween(text, after)).toEqual([
    { byteOffset: after.indexOf("was"), removeBytes: 1, insert: "wa" },
    { byteOffset: after.indexOf("gone"), removeBytes: 1, insert: "g" },
    { byteOffset: after.indexOf("4000"), removeBytes: 5, insert: "" },
  ]);
});

test("characters that share bytes are replaced whole", () => {
  expect(spliceBetween("é😀", "é😁")).toEqual([{ byteOffset: 2, removeBytes: 4, insert: "😁" }]);
  expect(spliceBetween("é", "ĩ")).toEqual([{ byteOffset: 0, removeBytes: 2, insert: "ĩ" }]);
});

test("past the budget there is one trimmed splice", () => {
  const after = lines.toReversed().join("");
  expect(spliceBetween(text, after)).toMatchObject([{ byteOffset: 5, removeBytes: text.length - 15 }]);
});

test("applying keeps a byte-order mark, and refuses a splice that does not fit", () => {
  expect(applySplices("\ufeffa", [{ byteOffset: 3, removeBytes: 1, insert: "b" }])).toBe("\ufeffb");
  expect(() => applySplices("a", [{ byteOffset: 1, removeBytes: 1, insert: "" }])).toThrow("does not fit");
  expect(() => applySplices("é", [{ byteOffset: 1, removeBytes: 1, insert: "" }])).toThrow("utf-8");
});

test("splices turn any text into any other, and every step is whole text", () => {
  const unit = fc.constantFrom("a", "\n", "\r\n", "é", "ĩ", "è", "😀", "😁", "\ufeff", "日本\n".repeat(90));
  const piece = fc.string({ unit, maxLength: 4 });
  const property = fc.property(fc.array(fc.tuple(piece, piece, fc.boolean())), (pieces) => {
    const before = pieces.map(([old]) => old).join("");
    const after = pieces.map(([old, next, changed]) => (changed ? next : old)).join("");
    const splices = spliceBetween(before, after);
    expect(applySplices(before, splices)).toBe(after);
    expect(splices.reduce((value, splice) => applySplices(value, [splice]), before)).toBe(after);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
