import type { Span } from "./excerpts.js";

/** Only this much of the text sought is used to place it. */
export const LONGEST_PROBE = 8192;
/** A passage that shares fewer of the probe's letter groups than this is not worth showing. */
const LEAST_SHARE = 0.2;

/** The ways in which text is most often copied wrongly, each with the folding that hides it. */
const slips: readonly { name: string; fold: (text: string) => string }[] = [
  { name: "Unicode form", fold: (text) => text.normalize("NFKD") },
  { name: "white space", fold: (text) => text.replace(/[\s\p{Cf}]/gu, "") },
  { name: "quotes", fold: (text) => text.replace(/["`‘’‚“”„«»]/g, "'") },
  { name: "dashes", fold: (text) => text.replace(/[\p{Pd}−]/gu, "-") },
  { name: "case", fold: (text) => text.toUpperCase() },
];

function foldAll(text: string, except?: (typeof slips)[number]): string {
  return slips.reduce((folded, slip) => (slip === except ? folded : slip.fold(folded)), text);
}

/** The slips that keep `sought` from occurring in `passage`. None if it differs in any other way too. */
export function slipsBetween(passage: string, sought: string): string[] {
  if (!foldAll(passage).includes(foldAll(sought))) return [];
  return slips.filter((slip) => !foldAll(passage, slip).includes(foldAll(sought, slip))).map((slip) => slip.name);
}

/** Accents, and the later parts of a decomposed Hangul syllable. */
const COMBINING = /[\p{M}\u1160-\u11ff]/gu;
const IGNORED = -1;
const letters = new Int32Array(0x10000);

/** One code unit with every slip folded away, worked out when first met. */
function letterOf(unit: number): number {
  const known = letters[unit];
  if (known) return known;
  const letter = foldAll(String.fromCharCode(unit)).replace(COMBINING, "").charCodeAt(0) || IGNORED;
  letters[unit] = letter;
  return letter;
}

/** Visits a 16-bit hash of each run of `size` (1 to 3) letters, with the offsets it spans, until `visit` says stop. */
function forEachGroup(text: string, size: number, visit: (hash: number, start: number, end: number) => boolean): void {
  let [last, beforeLast, lastAt, beforeLastAt, seen] = [0, 0, 0, 0, 0];
  for (let at = 0; at < text.length; at++) {
    const letter = letterOf(text.charCodeAt(at));
    if (letter === IGNORED) continue;
    const mixed = letter + (size > 1 ? last * 131 : 0) + (size > 2 ? beforeLast * 17161 : 0);
    const start = size > 2 ? beforeLastAt : size > 1 ? lastAt : at;
    if (++seen >= size && !visit(Math.imul(mixed, 0x9e3779b1) >>> 16, start, at + 1)) return;
    beforeLast = last;
    beforeLastAt = lastAt;
    last = letter;
    lastAt = at;
  }
}

/**
 * Slides a window the length of `sought` over the text and keeps the place that shares most letter groups with it.
 * One pass, however the text is laid out. Offsets count UTF-16 code units.
 */
export function nearestPassage(text: string, sought: string): Span | undefined {
  const probe = sought.slice(0, LONGEST_PROBE);
  const size = Math.min(3, Math.ceil(foldAll(probe).replace(COMBINING, "").length / 4));
  const wanted = new Int16Array(0x10000);
  let width = 0;
  forEachGroup(probe, size, (hash) => {
    wanted[hash] = (wanted[hash] ?? 0) + 1;
    width++;
    return true;
  });
  if (width === 0) return undefined;

  const hashes = new Int32Array(width).fill(-1);
  const starts = new Int32Array(width);
  const best = { shared: 0, start: 0, end: 0, narrowing: false };
  let shared = 0;
  let oldest = 0;
  forEachGroup(text, size, (hash, start, end) => {
    const leaving = hashes[oldest] ?? -1;
    if (leaving >= 0) {
      const lacking = (wanted[leaving] ?? 0) + 1;
      wanted[leaving] = lacking;
      if (lacking > 0) shared--;
    }
    const lacking = wanted[hash] ?? 0;
    wanted[hash] = lacking - 1;
    if (lacking > 0) shared++;
    hashes[oldest] = hash;
    starts[oldest] = start;
    oldest = oldest + 1 === width ? 0 : oldest + 1;

    if (shared > best.shared) {
      best.shared = shared;
      best.end = end;
      best.narrowing = true;
    }
    // While the window moves on without losing a shared group, the passage's start moves with it.
    if (best.narrowing) {
      const windowStart = starts[oldest] ?? 0;
      best.narrowing = shared === best.shared && windowStart < best.end;
      if (best.narrowing) best.start = windowStart;
    }
    return shared < width;
  });
  return best.shared >= width * LEAST_SHARE ? { start: best.start, end: best.end } : undefined;
}
