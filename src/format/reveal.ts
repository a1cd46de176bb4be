// Which characters a person is shown as escapes, because a model reads them and a screen draws nothing.

const INVISIBLE = /(?![\n\t])[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Zl}\p{Zp}\u2800\uFFF9-\uFFFC]/u.source;
/** These are drawn, but cannot be told from a space. */
const ODD_SPACE = /(?! )\p{Zs}/gu;

const JOINING_SCRIPTS = "Arab Syrc Nkoo Mong Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Tibt Mymr Khmr";
const IN_JOINING_SCRIPT = JOINING_SCRIPTS.replace(/(\w+) ?/g, "\\p{Script_Extensions=$1}");
const FIRST_TAG = 0xe0000;
const asTags = (text: string) =>
  text.replace(/\w/g, (letter) => String.fromCodePoint(FIRST_TAG + letter.charCodeAt(0)));

/** Where an invisible character only changes how its neighbour is drawn. Each allows one, so none can carry text. */
const ORDINARY = [
  "\\r(?=\\n)",
  "[\\uFE0E\\uFE0F](?<=\\p{Extended_Pictographic}.)",
  "\\uFE0F(?<=[#*0-9].)(?=\\u20E3)",
  "\\u200D(?<=\\p{Extended_Pictographic}[\\uFE0F\\p{Emoji_Modifier}]?.)(?=\\p{Extended_Pictographic})",
  `\u{1F3F4}(?:${asTags("gbeng|gbsct|gbwls")})\\u{E007F}`,
  `[\\u200C\\u200D](?<=(?=[\\p{L}\\p{M}])[${IN_JOINING_SCRIPT}].)`,
  "[\\u180B-\\u180F](?<=(?=\\p{L})\\p{Script=Mongolian}.)",
].join("|");

/** A match's first group, if it has one, is a run to show. The bound keeps the engine's stack small. */
export const RUNS = new RegExp(`${ORDINARY}|((?:${INVISIBLE}){1,1000})`, "gu");
const EVERY_RUN = new RegExp(`((?:${INVISIBLE}|${ODD_SPACE.source}){1,1000})`, "gu");
const ONE_INVISIBLE = new RegExp(INVISIBLE, "gu");

/** The runs of characters to show as escapes. `all` includes those of emoji and of joined letters, and odd spaces. */
export function* invisibleRuns(text: string, all = false): Generator<{ at: number; run: string }> {
  for (const { 1: run, index } of text.matchAll(all ? EVERY_RUN : RUNS)) if (run) yield { at: index, run };
}

export function hasInvisible(text: string): boolean {
  return !invisibleRuns(text).next().done;
}

/** `text`, with what `spell` gives in place of each such run. */
export function reveal(text: string, spell: (run: string) => string, all = false): string {
  return text.replace(all ? EVERY_RUN : RUNS, (match, run?: string) => (run ? spell(run) : match));
}

/** The texts that differ from another, and would look the same unless `all` of their characters were shown. */
export function lookalikes(texts: readonly string[]): Set<string> {
  const firstOfLook = new Map<string, string>();
  const found = new Set<string>();
  for (const text of texts) {
    const look = text.replace(RUNS, (match, run) => run ?? match.replace(ONE_INVISIBLE, "")).replace(ODD_SPACE, " ");
    const first = firstOfLook.get(look) ?? text;
    firstOfLook.set(look, first);
    if (first !== text) found.add(first).add(text);
  }
  return found;
}

export function codePointsOf(run: string): string[] {
  return Array.from(run, (character) => (character.codePointAt(0) as number).toString(16).padStart(4, "0"));
}

/** Such as "U+200B U+200D". Tag characters mirror ASCII, so what they spell comes first. */
export function describeRun(run: string): string {
  const codes = codePointsOf(run).map((code) => `U+${code.toUpperCase()}`);
  const tags = run.match(/[\u{E0020}-\u{E007E}]/gu) ?? [];
  const spelt = tags.map((tag) => String.fromCharCode((tag.codePointAt(0) as number) - FIRST_TAG)).join("");
  return (spelt.length > 1 ? [`Hidden text “${spelt}”:`, ...codes] : codes).join(" ");
}
