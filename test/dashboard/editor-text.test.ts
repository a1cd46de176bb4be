import fc from "fast-check";
import { joinPieces, piecesOf } from "../../src/dashboard/editor/clashes.js";
import { exactText, plainText } from "../../src/dashboard/editor/line-ends.js";
import { mergeText } from "../../src/format/merge/merge-text.js";
import { mergeCases } from "../format/merge-cases.js";

const SEEDED = { seed: 7, numRuns: 500 };
const text = fc
  .tuple(
    fc.constantFrom("", "\uFEFF"),
    fc.array(fc.constantFrom("a", "é", "🍵", "\n", "\n", "\r\n", "\r"), { maxLength: 30, size: "max" }),
  )
  .map(([bom, parts]) => bom + parts.join(""));

test("text that is not edited comes back exactly", () => {
  fc.assert(
    fc.property(text, (original) => exactText(plainText(original), original) === original),
    SEEDED,
  );
});

test("restoring line ends never changes what was typed", () => {
  const property = fc.property(
    text,
    text.map(plainText),
    (original, typed) => plainText(exactText(typed, original)) === typed,
  );
  fc.assert(property, SEEDED);
});

test("lines keep their own ends when others are changed, added or dropped", () => {
  const line = fc.record({
    end: fc.constantFrom("\n", "\r\n", "\r"),
    fate: fc.constantFrom("kept", "kept", "new", "gone"),
  });
  const property = fc.property(fc.array(line), (lines) => {
    const original = lines.map(({ end, fate }, at) => (fate === "new" ? "" : `<${at}>${end}`)).join("");
    const typed = lines.map(({ fate }, at) => (fate === "gone" ? "" : `<${at}>\n`)).join("");
    const ends = new Map(
      exactText(typed, original)
        .split("<")
        .map((each) => each.split(">") as [string, string]),
    );
    return lines.every(({ end, fate }, at) => fate !== "kept" || ends.get(String(at)) === end);
  });
  fc.assert(property, SEEDED);
});

test("a side that alone changed is taken whole, and each side can be chosen whole", () => {
  const property = fc.property(text, text, (base, changed) => {
    expect(piecesOf(base, changed, base).join("")).toBe(changed);
    expect(piecesOf(base, base, changed).join("")).toBe(changed);
    expect(joinPieces(piecesOf(null, base, changed), () => "mine")).toBe(base);
    expect(joinPieces(piecesOf(null, base, changed), () => "theirs")).toBe(changed);
  });
  fc.assert(property, SEEDED);
});

test("choosing mine undoes none of their other changes", () => {
  const property = fc.property(fc.array(fc.tuple(fc.boolean(), fc.boolean())), (edits) => {
    const write = (choose) =>
      edits.map(([mine, theirs], at) => `line ${at}\n${choose(mine, theirs) || "base"} ${at}\n`).join("");
    const pieces = piecesOf(
      write(() => ""),
      write((mine) => mine && "mine\nmine"),
      write((_, theirs) => theirs && "theirs"),
    );
    expect(joinPieces(pieces, () => "mine")).toBe(
      write((mine, theirs) => (mine && "mine\nmine") || (theirs && "theirs")),
    );
  });
  fc.assert(property, SEEDED);
});

test.each(Object.entries(mergeCases))("the editor merges exactly what the server merges: %s", (_, cases) => {
  const property = fc.property(cases, ({ base, ours, theirs }) => {
    const { merged } = mergeText("a.md", ...[base, ours, theirs].map((text) => Buffer.from(text)));
    const pieces = piecesOf(base, ours, theirs);
    const clean = pieces.every((piece) => typeof piece === "string");
    expect(clean ? pieces.join("") : undefined).toBe(merged?.toString());
  });
  fc.assert(property, { ...SEEDED, numRuns: 100 });
});
