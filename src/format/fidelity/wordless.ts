import type { Claimant, Claims } from "./claims.js";
import type { Lines } from "./lines.js";
import { markerLength } from "./markers.js";
import type { Passage } from "./passages.js";
import { bareCode } from "./symbols.js";

interface BareLine {
  start: number;
  end: number;
  symbols: string;
  /** The gap between words that it is in, named by the next word. */
  gap: number;
  taken: boolean;
}

/** A wordless passage, with the gaps of the port that its neighbours point to. */
interface Waiting {
  passage: Passage;
  symbols: string;
  after?: number;
  before?: number;
}

export interface WordlessOutcome {
  missing: Passage[];
  edited: Map<Passage, { start: number; end: number }>;
}

const MARKUP = /^(?:```|~~~|[-*_=|:]*$)/;
const LONGEST_GAP = 400;
const MOST_LINES_AHEAD = 16;
/** As many as the largest source can have. */
const MOST_BARE_LINES = 2 ** 20;

/** Matches the passages that have no words, such as a closing brace, one to one with the port's lines without words. */
export function matchWordless(claims: Claims, passages: readonly Passage[], lines: Lines): WordlessOutcome {
  const outcome: WordlessOutcome = { missing: [], edited: new Map() };
  let waiting = withNeighbours(claims, passages);
  if (waiting.every(({ passage }) => passage.optional)) return outcome;

  const bare = bareLines(claims, lines);
  const firstInGap = new Int32Array(claims.port.length + 1).fill(bare.length);
  bare.forEach(({ gap }, index) => {
    if (bare[index - 1]?.gap !== gap) firstInGap[gap] = index;
  });

  function take(gap: number | undefined, fits: (line: BareLine) => boolean): BareLine | undefined {
    if (gap === undefined) return undefined;
    let first = firstInGap[gap] ?? bare.length;
    while (bare[first]?.gap === gap && bare[first]?.taken) firstInGap[gap] = ++first;
    const line = bare
      .slice(first, first + MOST_LINES_AHEAD)
      .find((line) => line.gap === gap && !line.taken && fits(line));
    if (line) line.taken = true;
    return line;
  }

  // Of several closing braces in a row, the indentation tells which one is gone.
  waiting = waiting.filter(({ passage, after, symbols }) => {
    const depth = indent(claims.source.text, passage.start);
    return !take(after, (line) => line.symbols === symbols && indent(lines.text, line.start) === depth);
  });
  for (const side of ["after", "before"] as const) {
    waiting = waiting.filter((entry) => !take(entry[side], ({ symbols }) => symbols === entry.symbols));
  }
  waiting = waiting.filter(({ passage, after }) => !passage.optional && !isJoined(claims, passage, after));

  const spare = new Map<string, BareLine[]>();
  for (const line of bare) if (!line.taken && !spare.get(line.symbols)?.push(line)) spare.set(line.symbols, [line]);
  waiting = waiting.filter(({ symbols }) => {
    const line = spare.get(symbols)?.pop();
    if (line) line.taken = true;
    return !line;
  });

  for (const { passage, after, before } of waiting) {
    const standIn = after === before ? take(after, ({ symbols }) => !MARKUP.test(symbols)) : undefined;
    if (standIn) outcome.edited.set(passage, standIn);
    else outcome.missing.push(passage);
  }
  return outcome;
}

function indent(text: string, at: number): number {
  let from = at;
  while (text[from - 1] === " " || text[from - 1] === "\t") from--;
  return at - from;
}

function symbolsOf(line: string): string {
  return bareCode(line.slice(markerLength(line)) || line);
}

function withNeighbours(claims: Claims, passages: readonly Passage[]): Waiting[] {
  const entries: Waiting[] = [];
  let previous: Claimant | undefined;
  let next = claims.claimants[0];
  for (const passage of passages) {
    if (passage === next?.passage) [previous, next] = [next, next.next];
    else {
      const symbols = symbolsOf(claims.source.text.slice(passage.start, passage.end));
      const after = claims.expectedStart({ passage, previous });
      entries.push({ passage, symbols, after, before: claims.expectedEnd({ passage, next }) });
    }
  }
  return entries;
}

function bareLines({ port }: Claims, lines: Lines): BareLine[] {
  const bare: BareLine[] = [];
  let gap = 0;
  for (let index = 0; index < lines.count && bare.length < MOST_BARE_LINES; index++) {
    const [start, end] = [lines.start(index), lines.end(index)];
    const line = lines.at(index);
    const content = start + markerLength(line);
    while (port.start(gap) < content) gap++;
    const text = port.start(gap) >= end ? line.trimStart() : "";
    if (text) bare.push({ start: end - text.length, end, symbols: symbolsOf(text), gap, taken: false });
  }
  return bare;
}

/** Whether the line is still there, joined to the one before it. */
function isJoined({ source, port }: Claims, passage: Passage, gap: number | undefined): boolean {
  const start = source.end(passage.from - 1);
  if (gap === undefined || source.start(passage.from) - start > LONGEST_GAP) return false;
  const found = port.text.slice(port.end(gap - 1), Math.min(port.start(gap), port.end(gap - 1) + 2 * LONGEST_GAP));
  return bareCode(found).startsWith(bareCode(source.text.slice(start, source.start(passage.from))));
}
