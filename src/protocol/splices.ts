import { costOfReading, diffLines, Lines } from "../format/diff/line-diff.js";
import { isContinuation } from "../util/bytes.js";
import type { Splice } from "./apply-splices.js";

export type { Splice };

/** Comparisons allowed beyond reading the texts: a few milliseconds, or some hundreds of changed lines. */
const SEARCH_BUDGET = 100_000;
const LARGEST_BUDGET = 1_000_000;
/** About what one more splice costs in JSON. Changes that are closer than this travel as one. */
const SPLICE_OVERHEAD = 48;
/** Equal bytes are skipped natively, this many at a time. */
const STRIDE = 512;

/** Small splices, in order, that turn one text into the other. */
export function spliceBetween(before: string, after: string): Splice[] {
  if (before === after) return [];
  const target = Buffer.from(after);
  const whole = trim(Buffer.from(before), target);
  const [oldLines, newLines] = [new Lines(whole.before), new Lines(whole.after)];
  const budget = Math.min(SEARCH_BUDGET + 3 * costOfReading(oldLines, newLines), LARGEST_BUDGET);

  // Earlier splices have already made the value match `after` up to each offset, so offsets are those of `after`.
  const edits: { start: number; end: number; removeBytes: number }[] = [];
  for (const { beforeStart, beforeEnd, afterStart, afterEnd } of diffLines(oldLines, newLines, budget)) {
    const part = trim(oldLines.slice(beforeStart, beforeEnd), newLines.slice(afterStart, afterEnd));
    const start = whole.skipped + newLines.offset(afterStart) + part.skipped;
    const end = start + part.after.length;
    const last = edits.at(-1);
    if (last && start - last.end < SPLICE_OVERHEAD) {
      last.removeBytes += start - last.end + part.before.length;
      last.end = end;
    } else edits.push({ start, end, removeBytes: part.before.length });
  }
  return edits.map(({ start, end, removeBytes }) => ({
    byteOffset: start,
    removeBytes,
    insert: target.toString("utf8", start, end),
  }));
}

/** Drops the whole characters that both texts start and end with. `skipped` is how many bytes went from the start. */
function trim(before: Uint8Array, after: Uint8Array): { skipped: number; before: Uint8Array; after: Uint8Array } {
  const shorter = Math.min(before.length, after.length);
  const sameStride = (beforeAt: number, afterAt: number) =>
    Buffer.compare(before.subarray(beforeAt, beforeAt + STRIDE), after.subarray(afterAt, afterAt + STRIDE)) === 0;

  let head = 0;
  while (head + STRIDE <= shorter && sameStride(head, head)) head += STRIDE;
  while (head < shorter && before[head] === after[head]) head++;
  while (isContinuation(before[head])) head--;

  let [beforeEnd, afterEnd] = [before.length, after.length];
  const room = () => Math.min(beforeEnd, afterEnd) - head;
  const step = (bytes: number) => {
    beforeEnd -= bytes;
    afterEnd -= bytes;
  };
  while (room() >= STRIDE && sameStride(beforeEnd - STRIDE, afterEnd - STRIDE)) step(STRIDE);
  while (room() > 0 && before[beforeEnd - 1] === after[afterEnd - 1]) step(1);
  while (isContinuation(before[beforeEnd])) step(-1);

  return { skipped: head, before: before.subarray(head, beforeEnd), after: after.subarray(head, afterEnd) };
}
