/** Buffer's own search can take quadratic time on a longer needle than this. */
const LONGEST_NATIVE_NEEDLE = 250;
/** A native call costs about as much as stepping over this many bytes. */
const STEPS_PER_CALL = 32;

/**
 * Visits the offset of each occurrence, left to right, in linear time whatever the input.
 * This is Knuth-Morris-Pratt, with the native search leaping over the stretches where nothing matches.
 */
export function forEachMatch(bytes: Buffer, needle: Buffer, visit: (offset: number) => void, overlap = false): void {
  if (needle.length > bytes.length) return;
  const head = needle.subarray(0, LONGEST_NATIVE_NEEDLE);
  const borders = bordersOf(needle);
  let matched = 0;
  let nextLeap = 0;
  for (let at = 0; at < bytes.length; at++) {
    if (at >= nextLeap && matched < head.length) {
      const found = bytes.indexOf(head, at - matched);
      if (found < 0) return;
      matched = head.length - 1;
      at = found + matched;
      nextLeap = at + head.length + STEPS_PER_CALL;
    }
    while (matched > 0 && bytes[at] !== needle[matched]) matched = borders[matched - 1] ?? 0;
    if (bytes[at] === needle[matched] && ++matched === needle.length) {
      visit(at + 1 - matched);
      matched = overlap ? (borders[matched - 1] ?? 0) : 0;
      nextLeap = at + STEPS_PER_CALL;
    }
  }
}

/** For each prefix of the needle, the length of the longest shorter prefix that also ends it. */
function bordersOf(needle: Buffer): Uint32Array {
  const borders = new Uint32Array(needle.length);
  let length = 0;
  for (let at = 1; at < needle.length; at++) {
    while (length > 0 && needle[at] !== needle[length]) length = borders[length - 1] ?? 0;
    if (needle[at] === needle[length]) length++;
    borders[at] = length;
  }
  return borders;
}
