import { describeRun, hasInvisible, lookalikes, reveal } from "../../src/format/reveal.js";

const tags = (text) => [...text].map((letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join("");
const shown = (text, all = false) => reveal(text, (run) => `<${describeRun(run)}>`, all);

test.each([
  ["emoji", "⚠\ufe0f 1\ufe0f\u20e3 #\ufe0f\u20e3 👩🏽\u200d💻 🏳\ufe0f\u200d🌈 👨\u200d👩\u200d👧 ❤\ufe0f\u200d🔥"],
  ["flags", `🇯🇵 🏴${tags("gbsct\u007f")} 🏴\u200d☠\ufe0f`],
  ["Persian", "می\u200cخواهم کتاب\u200cها"],
  ["Hindi and Sinhala", "क्\u200dष क्\u200cष ශ්\u200dරී"],
  ["line ends, tabs and wide spaces", "a\tb\r\n10\u00a0kg\u3000c\n"],
])("%s stay as they are", (_, text) => expect(shown(text)).toBe(text));

test("every default-ignorable character is shown between Latin letters", () => {
  const all = Array.from({ length: 0xe1000 }, (_, code) => String.fromCodePoint(code));
  const ignorable = all.filter((character) => /\p{Default_Ignorable_Code_Point}/u.test(character));
  expect(ignorable.length).toBeGreaterThan(4000);
  expect(ignorable.filter((character) => !hasInvisible(`a${character}b`))).toEqual([]);
});

test.each([
  ["😀\ufe0f\ufe0f\u{e0100}", "😀\ufe0f<U+FE0F U+E0100>"],
  ["می\u200c\u200cخواهم", "می\u200c<U+200C>خواهم"],
  ["1\ufe0f 😀\u200da", "1<U+FE0F> 😀<U+200D>a"],
  [`🏴${tags("hi\u007f")}`, "🏴<Hidden text “hi”: U+E0068 U+E0069 U+E007F>"],
  ["a\rb", "a<U+000D>b"],
])("ordinary text is no cover: %j", (text, expected) => expect(shown(text)).toBe(expected));

test.each([
  ["می\u200cخواهم", "میخواهم"],
  ["⚠\ufe0f", "⚠"],
  ["10\u00a0kg", "10 kg"],
])("%j and %j are told apart by showing everything", (one, other) => {
  expect(lookalikes([one, "👩\u200d💻", other, "👩\u200d💻", `${one}\u200b`])).toEqual(new Set([one, other]));
  expect(shown(one, true)).toMatch(/<U\+\w{4}>/);
});
