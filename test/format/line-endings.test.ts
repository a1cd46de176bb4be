import fc from "fast-check";
import { withLineEndingsOf } from "../../src/format/files/line-endings.js";

const seeded = { seed: 1, numRuns: 300 };
const [LF_MODEL, CRLF_MODEL] = [Buffer.from("a\nb\n"), Buffer.from("a\r\nb")];
const line = fc.string({ unit: fc.constantFrom("a", " ", "é", "😀", "\ufeff", "\rb") });
const anyText = fc.string({ unit: fc.constantFrom("a", "é", "\r", "\n", "\r\n") }).map((text) => Buffer.from(text));

test("lines with any mix of endings take the model's", () => {
  const property = fc.property(fc.array(fc.tuple(line, fc.constantFrom("\n", "\r\n"))), line, (lines, last) => {
    const ended = (ending?: string) => Buffer.from(lines.map(([text, own]) => text + (ending ?? own)).join("") + last);
    expect(withLineEndingsOf(LF_MODEL, ended())).toEqual(ended("\n"));
    expect(withLineEndingsOf(CRLF_MODEL, ended())).toEqual(ended("\r\n"));
  });
  fc.assert(property, seeded);
});

test("converting never changes the text, and converting again returns the same object", () => {
  const property = fc.property(anyText, anyText, (model, bytes) => {
    const converted = withLineEndingsOf(model, bytes);
    expect(converted.toString().split(/\r?\n/)).toEqual(bytes.toString().split(/\r?\n/));
    expect(withLineEndingsOf(model, converted)).toBe(converted);
  });
  fc.assert(property, seeded);
});

test.each([
  ["a model with no line break", "a\rb", "a\r\nb\n"],
  ["a model with mixed endings", "a\nb\r\n", "a\r\nb\n"],
  ["a binary model", "\0\n", "a\r\n"],
  ["bytes with a NUL", "a\n", "\0\r\n"],
  ["bytes that are not UTF-8", "a\r\n", "\xff\n"],
  ["bytes with no line break", "a\r\n", "a"],
])("nothing is converted with %s", (_, model, text) => {
  const bytes = Buffer.from(text, "latin1");
  expect(withLineEndingsOf(Buffer.from(model), bytes)).toBe(bytes);
});
