import type { Sighting } from "./introduced.js";

/** Everything that is drawn as nothing. A longer run is matched in pieces. */
const INVISIBLE_RUN = /\p{Default_Ignorable_Code_Point}{1,1024}/gu;
const TAG = /[\u{E0000}-\u{E007F}]/u;
const OVERRIDE = /[\u202D\u202E]/;
const RIGHT_TO_LEFT_SPAN = /[\u202B\u2067]/;
const RIGHT_TO_LEFT_LETTER = /[\u0590-\u08FF\uFB1D-\uFDFF\uFE70-\uFEFC\u{10800}-\u{10FFF}\u{1E800}-\u{1EFFF}]/u;
const DIRECTION_MARKS = /\p{Bidi_Control}/gu;
/** The selectors that choose a form of a letter. The other two choose between text and emoji, and get doubled by accident. */
const LETTER_SELECTORS = /[\uFE00-\uFE0D]|[\u{E0100}-\u{E01EF}]/gu;

const BLACK_FLAG = "\u{1F3F4}";
/** England, Scotland and Wales. No other flag that is spelt in tags is drawn, so any other could spell anything. */
const FLAG_TAGS = ["gbeng", "gbsct", "gbwls"].map((code) =>
  String.fromCodePoint(...[...Buffer.from(code), 0x7f].map((ascii) => 0xe0000 + ascii)),
);

/** Emoji and joined scripts need two in a row, and pasted text has three now and then. */
const SHORTEST_RUN = 4;
/** Marks of direction pile up where spans of mixed text meet. */
const SHORTEST_RUN_WITH_MARKS = 8;
/** As many runs as this, with one ASCII character between each and the next, are one run that has been spread out. */
const SHORTEST_SPREAD = 8;
const LINE_REACH = 200;

export function* findHiddenText(text: string): Generator<Sighting> {
  let spread = 0;
  let lastEnd = -1;
  for (const { 0: run, index } of text.matchAll(INVISIBLE_RUN)) {
    spread = index === lastEnd + 1 && /[ -~]/.test(text.charAt(lastEnd)) ? spread + 1 : 1;
    lastEnd = index + run.length;
    const what = judge(run, text, index) ?? (spread >= SHORTEST_SPREAD && "zero-width characters between its letters");
    if (what) yield { index, identity: run, what };
  }
}

function judge(whole: string, text: string, index: number): string | undefined {
  const flag = text.endsWith(BLACK_FLAG, index) ? FLAG_TAGS.find((tags) => whole.startsWith(tags)) : undefined;
  const run = whole.slice(flag?.length);
  if (TAG.test(run)) return "invisible tag characters";
  if (OVERRIDE.test(run) || (RIGHT_TO_LEFT_SPAN.test(run) && !RIGHT_TO_LEFT_LETTER.test(lineAround(text, index)))) {
    return "a bidirectional override, which shows text in another order than it is read";
  }
  const selectors = run.match(LETTER_SELECTORS)?.length ?? 0;
  if (selectors > 1 || (selectors === 1 && !takesSelector(text.slice(Math.max(0, index - 2), index), run))) {
    return "variation selectors that select nothing";
  }
  if (run.length < SHORTEST_RUN) return undefined;
  const long = run.length >= SHORTEST_RUN_WITH_MARKS || run.replace(DIRECTION_MARKS, "").length >= SHORTEST_RUN;
  return long ? "a run of zero-width characters" : undefined;
}

/** The selectors beyond the first sixteen are only for ideographs, and no ASCII letter has a second form. */
function takesSelector(preceding: string, run: string): boolean {
  return /[\u{E0100}-\u{E01EF}]/u.test(run) ? /\p{Ideographic}$/u.test(preceding) : !/[A-Za-z\s]$/.test(preceding);
}

function lineAround(text: string, index: number): string {
  const earlier = text.slice(Math.max(0, index - LINE_REACH), index);
  return earlier.slice(earlier.lastIndexOf("\n") + 1) + text.slice(index, index + LINE_REACH).split("\n", 1)[0];
}
