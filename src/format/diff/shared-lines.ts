import type { Lines } from "./line-diff.js";

const { imul } = Math;

const FNV_OFFSET = 0x811c9dc5;
const FNV_PRIME = 0x01000193;
/** The filter has 2^5 bits or more for each line, so about one unshared line in 32 passes for shared. */
const SPARE_BITS = 5;
const MOST_BITS = 27;

/**
 * The numbers of the lines that the other text may have too. The rest can match nothing, and leaving them out makes
 * new text free to align. A line that gets through by a clash of hashes only costs time.
 */
export function sharedLines(lines: Lines, other: Lines): Uint32Array {
  const bits = Math.min(32 - Math.clz32(other.count) + SPARE_BITS, MOST_BITS);
  const filter = new Int32Array(2 ** bits / 32);
  for (let line = 0; line < other.count; line++) {
    const slot = hashLine(other, line) >>> (32 - bits);
    filter[slot >>> 5] = (filter[slot >>> 5] ?? 0) | (1 << slot);
  }
  const shared = new Uint32Array(lines.count);
  let count = 0;
  for (let line = 0; line < lines.count; line++) {
    const slot = hashLine(lines, line) >>> (32 - bits);
    if ((filter[slot >>> 5] ?? 0) & (1 << slot)) shared[count++] = line;
  }
  return shared.subarray(0, count);
}

function hashLine(lines: Lines, line: number): number {
  const end = lines.offset(line + 1);
  let hash = FNV_OFFSET | 0;
  for (let at = lines.offset(line); at < end; at++) hash = imul(hash ^ (lines.bytes[at] ?? 0), FNV_PRIME);
  return hash;
}
