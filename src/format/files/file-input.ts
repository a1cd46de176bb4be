import { quote, refuse } from "../../errors/refusal.js";
import { limits } from "../limits.js";
import { checkFileSize } from "./check-files.js";

export interface FileInput {
  path: string;
  content: string;
  encoding?: "UTF8" | "BASE64" | null;
  executable?: boolean | null;
}

/** The bytes that the input stands for. Their size is checked before they are made. */
export function decodeContent(path: string, { content, encoding }: FileInput): Buffer {
  if (encoding === "BASE64") return decodeBase64(path, content);
  checkFileSize(path, Buffer.byteLength(content));
  if (!content.isWellFormed()) {
    const message = `The content of ${quote(path)} has half a surrogate pair. Send whole characters, or use BASE64.`;
    refuse("INVALID_INPUT", message, { path });
  }
  return Buffer.from(content);
}

/** Buffer.from skips what is not base64, which would save a damaged file without a word. */
function decodeBase64(path: string, content: string): Buffer {
  // Encoding again proves the usual, canonical form several times faster than the patterns below.
  if (Buffer.byteLength(content, "base64") <= limits.fileBytes) {
    const bytes = Buffer.from(content, "base64");
    if (bytes.toString("base64") === content) {
      checkFileSize(path, bytes.length);
      return bytes;
    }
  }
  // The base64 command wraps its lines.
  const digits = content.replace(/[\t\n\r ]+/g, "");
  const padding = digits.endsWith("==") ? 2 : Number(digits.endsWith("="));
  const whole = padding > 0 ? digits.length % 4 === 0 : digits.length % 4 !== 1;
  if (!whole || /[^\w+/-]/.test(digits.slice(0, digits.length - padding))) {
    const message = `The content of ${quote(path)} is not valid base64. Encode it again, or send text as UTF8.`;
    refuse("INVALID_INPUT", message, { path });
  }
  checkFileSize(path, Buffer.byteLength(digits, "base64"));
  return Buffer.from(digits, "base64");
}
