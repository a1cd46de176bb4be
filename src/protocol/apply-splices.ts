/** Offsets count UTF-8 bytes of the value as the splices before this one left it, and never split a character. */
export interface Splice {
  byteOffset: number;
  removeBytes: number;
  insert: string;
}

const encoder = new TextEncoder();
// Without ignoreBOM, the decoder drops a leading byte-order mark.
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** Throws if the splices do not fit the value. Browsers load this file, so it imports nothing. */
export function applySplices(value: string, splices: readonly Splice[]): string {
  if (splices.length === 0) return value;
  const mostBytesPerUnit = 3;
  const bytes = new Uint8Array(
    mostBytesPerUnit * splices.reduce((sum, { insert }) => sum + insert.length, value.length),
  );
  let length = encoder.encodeInto(value, bytes).written;
  for (const { byteOffset, removeBytes, insert } of splices) {
    const end = byteOffset + removeBytes;
    if (!(byteOffset >= 0 && removeBytes >= 0 && end <= length)) {
      throw new RangeError(`A splice of bytes ${byteOffset} to ${end} does not fit a value of ${length} bytes.`);
    }
    const inserted = encoder.encode(insert);
    bytes.copyWithin(byteOffset + inserted.length, end, length);
    bytes.set(inserted, byteOffset);
    length += inserted.length - removeBytes;
  }
  return decoder.decode(bytes.subarray(0, length));
}
