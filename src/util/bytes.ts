export const LF = 0x0a;
export const CR = 0x0d;

/** Whether this byte is in the middle of a UTF-8 character. */
export function isContinuation(byte: number | undefined): boolean {
  return byte !== undefined && (byte & 0xc0) === 0x80;
}

/** Returns where the copy ends in `target`. Short runs use a loop, since millions of native calls take seconds. */
export function copyBytes(source: Uint8Array, start: number, end: number, target: Uint8Array, at: number): number {
  if (end - start > 64) target.set(source.subarray(start, end), at);
  else for (let from = start; from < end; from++) target[at + from - start] = source[from] ?? 0;
  return at + end - start;
}
