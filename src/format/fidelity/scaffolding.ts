// Words that frame a text without being part of what it says. They are told by their shape, not by a list of formats.
import { asciiDigits, Break, type Range, type Words } from "./words.js";

const TIME = String.raw`(?:[AP]M |[上下午오]\p{Lo} ?)?\d\d?[:.h]\d\d(?::\d\d(?:[.,]\d{1,3})?)?(?: ?[apAP]\.? ?[mM]\.?)?`;
const DATE = String.raw`\d{1,4}[./-]\d\d?[./-]\d{1,4}`;
const STAMP = String.raw`(?:\[(?:${DATE},? )?${TIME}(?:, ${DATE})?\]|\(${TIME}\)|${DATE},? ${TIME}(?: [-–])?)`;
const NAME = String.raw`@?[\p{Lu}\p{Lo}][\p{L}\p{M}.'-]{0,20}(?: \(?[\p{Lu}\p{Lo}][\p{L}\p{M}.'-]{0,20}\)?){0,2}`;
const NAME_OF_TAG = String.raw`/?\p{L}[\p{L}\p{M}\d_-]{0,30}`;

/** Each is tried at the start of a line. */
const FRAMES = [
  // The prompt of a shell or a console.
  String.raw`(?:PS )?[A-Z]:\\[^>\n]{0,80}>|PS(?: [/~][^>\n]{0,80})?>|In \[\d{1,3}\]:`,
  String.raw`(?:\(\w{1,20}\) )?\[?[\w.-]{1,30}@[\w.-]{1,40}(?:[: ][\w~/.-]{1,80})?\]? ?[$#%>](?= )`,
  String.raw`[\w-]{2,30}(?:\([\w-]{1,30}\)[#>]|=?[#>](?= [A-Za-z]))`,
  // When a message was sent, and by whom.
  String.raw`${STAMP} ?(?:<[\w@+-]{1,30}>|[\p{L}\p{M}\d +().@_-]{1,30}[:：](?!\d))?|${TIME} <[\w@+-]{1,30}>`,
  String.raw`${NAME}(?: ?(?:\[${TIME}\]|\(${TIME}\)):?|(?: {2,4}|\t| — (?:Today|Yesterday) at )${TIME}$(?=\r?\n\S)(?!\r?\n.{0,60}\d:\d\d))`,
  // A tag or a delimiter on a line of its own, and the directives of templates, comments and scripts.
  String.raw`(?:\[{1,2}${NAME_OF_TAG}\]{1,2}|<<${NAME_OF_TAG}>>|@\w{2,20})[ \t]*$|<\|\w{1,20}\|>(?:system|user|assistant)?`,
  String.raw`[-=#*<[% ]{2,40}(?:BEGIN|START|END)(?:[ _][A-Z]{1,20}){0,4}[-=#*>\]% ]{2,40}$`,
  String.raw`#!/.*|\{%-? ?end\w{0,20} ?-?%\}|\{\{/\w{1,20}\}\}|@echo off|(?:REM|rem|dnl)(?= )|(?:[/*#]{1,3} )@[a-z]{3,12}(?= )`,
  // What a web page or a chat program puts around its text.
  String.raw`(?:Skip to (?:main )?content|Back to top|Copy(?: code)?|Was this \w{0,10} ?helpful\?.{0,20}|<Media omitted>)$`,
];
const FRAME = new RegExp(String.raw`^[ \t>\u200E]{0,40}(?:${FRAMES.join("|")})`, "gmu");

/** The positions of the words in prompts, time stamps and directives. */
export function* framingWords(words: Words): Generator<number> {
  let at = 0;
  for (const { 0: frame, index } of words.text.matchAll(FRAME)) {
    while (words.start(at) < index) at++;
    while (words.start(at) < index + frame.length) yield at++;
  }
}

/** A number that opens a line, alone or with one word. What follows must not read as its unit or its next cell. */
const COUNTED =
  /^(?:([\p{L}\p{M}]{1,16}\.?(?: [nN][°ºo.]\.?)?) ?#?)?(\p{Nd}{1,3}|[IVX]{1,4}\b|[A-H]\b)(?:\.?(?: ?\/ ?| \p{L}{1,4} )\p{Nd}{1,2}(?=[ *]*(?:$|[:.)–—-]))|\. \p{L}{3,12}(?=[:.]|$)|\/\p{Nd}{1,2}|\/)?(?=[*\]]*(?:\s*$|[:：.)](?!\p{Nd})|(?: [-–—])?[ \u3000]+[*"“]*[\p{Lu}\p{Lo}]))/mu;
const LONGEST_COUNTER = 48;
const SERIES = ["I II III IV V VI VII VIII IX X XI XII".split(" "), [..."ABCDEFGH"]];

/** Line openings that count up from the first, in any language: "1 Scope", "Lesson 2", "Step 3 of 5", "Teil IV". */
export function counters(words: Words): Range[] {
  const latest = new Map<string, Range[]>();
  const all: Range[][] = [];
  for (let from = 0; from < words.length; from++) {
    if (words.breakBefore(from) < Break.line || words.weight(from) === 0) continue;
    const start = words.start(from);
    const found = COUNTED.exec(words.text.slice(start, start + LONGEST_COUNTER).split("\n", 1)[0] ?? "");
    if (!found || /\| *$/.test(words.gapBefore(from))) continue;
    const { 0: opening, 1: name = "", 2: number = "" } = found;
    if (!name && /\p{L}/u.test(number)) continue;
    let to = from;
    while (words.start(to) < start + opening.length) to++;
    const place = Math.max(...SERIES.map((series) => series.indexOf(number) + 1)) || Number(asciiDigits(number));
    if (place === 1) {
      all.push([{ from, to }]);
      latest.set(name, all.at(-1) ?? []);
    } else if (latest.get(name)?.length === place - 1) latest.get(name)?.push({ from, to });
  }
  return all.filter(({ length }) => length > 1).flat();
}
