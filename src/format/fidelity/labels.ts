import { counters, framingWords } from "./scaffolding.js";
import { Break, type Range, type Words } from "./words.js";

const LONGEST_LABEL = 4;
const AFTER_LABEL = /^["'*_`\] ]{0,4}(?::(?![/:\d])(?=.|\n)|：)/;
/** Labels that say what kind of text follows, which a quote, a heading or a list can say as well. */
const STOCK =
  /^(?:[qaf]\d*|question|answer|frage|antwort|note|nb|ps|tip|hinweis|remarque|nota|注|[问問答]|subject|betreff|objet|asunto|件名|主题|re|fwd?|aw|wg|name|title|text|description|value|content|body|items?|steps|rules|instructions|notes|system|prompt|todo|fyi|[pr]|pregunta|respuesta|pergunta|resposta|réponse|domanda|risposta|vraag|antwoord|вопрос|ответ|примечание|uwaga|質問|回答|备注|備考|질문|답변|참고|س|ج)$/;
/** Headings that only say that the text begins. */
const STOCK_HEADING = /^(?:name|synopsis|description|introduction|overview|(?:tableof)?contents)$/;

/** A counter such as "Tier 2" may be more than numbering, so a port that leaves it out is listed as edited. */
export type Label = "key" | "counter";

/** Whether a colon follows the word, as it does the key in `"owner": "Billing"`. */
export function endsLabel(words: Words, at: number): boolean {
  const gap = words.gapBefore(at + 1);
  return gap !== ":" && AFTER_LABEL.test(gap);
}

/**
 * The source's words that the port need not repeat: stock labels, counters, scaffolding, and the keys of records that
 * have become a table, whose header says each of them once.
 */
export function spareLabels(source: Words, port: Words): Map<number, Label> {
  const uses = new Map<string, Range[]>();
  const spare = new Map<number, Label>();
  const mark = ({ from, to }: Range, label: Label) => {
    for (let at = from; at < to; at++) spare.set(at, label);
  };
  for (const phrase of shortPhrases(source)) {
    if (isStockHeading(source, phrase)) mark(phrase, "key");
    if (!endsLabel(source, phrase.to - 1)) continue;
    const label = source.spell(phrase);
    if (!uses.get(label)?.push(phrase)) uses.set(label, [phrase]);
  }
  const headers = new Set<string>();
  for (const phrase of uses.size > 0 ? shortPhrases(port) : []) {
    if (!endsLabel(port, phrase.to - 1)) headers.add(port.spell(phrase));
  }
  for (const [label, ranges] of uses) {
    const isKey = STOCK.test(label) || (ranges.length > 1 && headers.has(label));
    if (!isKey && !isCounted(label, uses)) continue;
    for (const range of ranges) mark(range, isKey ? "key" : "counter");
  }
  for (const range of counters(source)) mark(range, "counter");
  for (const at of framingWords(source)) spare.set(at, "key");
  return spare;
}

/** Under a Markdown heading's mark, a word is the author's own choice. Only a bare line can be a format's fixture. */
function isStockHeading(words: Words, phrase: Range): boolean {
  if (words.breakBefore(phrase.to) < Break.line || words.breakBefore(phrase.from) < Break.line) return false;
  const alone = /(?:^|\n)$/.test(words.gapBefore(phrase.from)) && /^\r?\n/.test(words.gapBefore(phrase.to));
  return alone && STOCK_HEADING.test(words.spell(phrase));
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
