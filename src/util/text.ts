import { isUtf8 } from "node:buffer";

const HIGH_SURROGATE = /[\ud800-\udbff]/;

/** Null unless the bytes are UTF-8. A byte-order mark stays, so the text encodes back to the same bytes. */
export function decodeText(bytes: Buffer): string | null {
  return isUtf8(bytes) ? bytes.toString() : null;
}

export function countCodePoints(text: string): number {
  const firstPair = text.search(HIGH_SURROGATE);
  if (firstPair < 0) return text.length;
  let count = text.length;
  for (let index = firstPair; index < text.length; index++) {
    if ((text.codePointAt(index) ?? 0) > 0xffff) count--;
  }
  return count;
}
