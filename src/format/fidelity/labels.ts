import { Break, type Range, type Words } from "./words.js";

const LONGEST_LABEL = 4;
const AFTER_LABEL = /^["'*_`\] ]{0,4}(?::(?![/:\d])(?=.|\n)|：)/;
/** Labels that say what kind of text follows, which a quote, a heading or a list can say as well. */
const STOCK =
  /^(?:[qaf]\d*|question|answer|frage|antwort|note|nb|ps|tip|hinweis|remarque|nota|注|[问問答]|subject|betreff|objet|asunto|件名|主题|re|fwd?|aw|wg|name|title|text|description|value)$/;

/** A counter such as "Tier 2" may be more than numbering, so a port that leaves it out is listed as edited. */
export type Label = "key" | "counter";

/** Whether a colon follows the word, as it does the key in `"owner": "Billing"`. */
export function endsLabel(words: Words, at: number): boolean {
  const gap = words.gapBefore(at + 1);
  return gap !== ":" && AFTER_LABEL.test(gap);
}

/**
 * The source's words that the port need not repeat: stock labels, counters, and the keys of records that have become a table,
 * whose header says each of them once.
 */
export function spareLabels(source: Words, port: Words): Map<number, Label> {
  const uses = new Map<string, Range[]>();
  for (const phrase of shortPhrases(source)) {
    if (!endsLabel(source, phrase.to - 1)) continue;
    const label = source.spell(phrase);
    if (!uses.get(label)?.push(phrase)) uses.set(label, [phrase]);
  }
  const headers = new Set<string>();
  for (const phrase of uses.size > 0 ? shortPhrases(port) : []) {
    if (!endsLabel(port, phrase.to - 1)) headers.add(port.spell(phrase));
  }
  const spare = new Map<number, Label>();
  for (const [label, ranges] of uses) {
    const isKey = STOCK.test(label) || (ranges.length > 1 && headers.has(label));
    if (!isKey && !isCounted(label, uses)) continue;
    for (const { from, to } of ranges) for (let at = from; at < to; at++) spare.set(at, isKey ? "key" : "counter");
  }
  for (const at of bareNumbering(source)) spare.set(at, "counter");
  return spare;
}

/** Numbers that open lines and count up from 1, as in "1 Scope" and "2 - Duties". */
function bareNumbering(words: Words): number[] {
  const series: number[][] = [];
  for (let at = 0; at < words.length; at++) {
    if (at > 0 && words.breakBefore(at) < Break.line) continue;
    const number = /^\d{1,2}(?=(?: [-–—]|:)? +\p{Lu})/u.exec(
      words.text.slice(words.start(at), words.start(at) + 8),
    )?.[0];
    if (number === "1") series.push([at]);
    else if (number && Number(number) - 1 === series.at(-1)?.length) series.at(-1)?.push(at);
  }
  return series.filter(({ length }) => length > 1).flat();
}

/** Whether the label is one of a series that starts "Lesson 1", "Lesson 2", in whatever language. */
function isCounted(label: string, labels: ReadonlyMap<string, unknown>): boolean {
  return /\d/.test(label) && ["1", "2"].every((digit) => labels.has(label.replace(/\d+/, digit)));
}

function* shortPhrases(words: Words): Generator<Range> {
  for (let from = 0, to = 1; to <= words.length; to++) {
    if (words.breakBefore(to) === Break.space || words.gapBefore(to) === "-") continue;
    if (to - from <= LONGEST_LABEL) yield { from, to };
    from = to;
  }
}
