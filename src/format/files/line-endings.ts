import { CR, LF } from "../../util/bytes.js";
import { isBinary } from "../diff/diff.js";

// A line ends in LF or in CRLF, which are the two forms that git checks out. A CR by itself is part of the text.

/**
 * `bytes` in the model's line endings, if both are text and the model uses one kind throughout. Otherwise, and when
 * nothing would change, the result is `bytes` itself.
 */
export function withLineEndingsOf(model: Uint8Array, bytes: Buffer): Buffer {
  const ending = lineEndingOf(model);
  if (!ending || lineEndingOf(bytes) === ending || isBinary(model) || isBinary(bytes)) return bytes;
  const converted = (ending === "CRLF" ? toCrlf : toLf)(asLatin1(bytes));
  return converted.length === bytes.length ? bytes : Buffer.from(converted, "latin1");
}

/** The ending that every line break has. Undefined if they are mixed, or if there are none. */
export function lineEndingOf(bytes: Uint8Array): "LF" | "CRLF" | undefined {
  const first = bytes.indexOf(LF);
  if (first < 0) return undefined;
  if (!bytes.includes(CR)) return "LF";
  const crlf = bytes[first - 1] === CR;
  for (let at = first; at < bytes.length; at++) {
    if (bytes[at] === LF && (bytes[at - 1] === CR) !== crlf) return undefined;
  }
  return crlf ? "CRLF" : "LF";
}

export function toCrlf(text: string): string {
  return text.replace(/\r?\n/g, "\r\n");
}

/** A line whose own text ends in CR keeps its CRLF, since that CR would otherwise become part of the ending. */
function toLf(text: string): string {
  return text.replace(/(?<!\r)\r\n/g, "\n");
}

/** One character for each byte, so that the text turns back into exactly the same bytes. */
function asLatin1({ buffer, byteOffset, byteLength }: Uint8Array): string {
  return Buffer.from(buffer, byteOffset, byteLength).toString("latin1");
}
