import fc from "fast-check";
import { countCodePoints, decodeText } from "../../src/util/text.js";

test("decodes UTF-8 with its byte-order mark, and nothing else", () => {
  expect(decodeText(Buffer.from("\ufeffé"))).toBe("\ufeffé");
  expect(decodeText(Buffer.from("é", "latin1"))).toBeNull();
});

test("counts code points as the string iterator does", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "é", "😀", "\ud83d", "\ude00") });
  fc.assert(
    fc.property(text, (value) => countCodePoints(value) === [...value].length),
    { seed: 1 },
  );
});
