import type { Finding } from "../finding.js";
import type { Rewrite } from "./rewrite.js";

export const MAY_HAVE_ESCAPED_BREAK = /\\n/;

const ESCAPED_RETURN = /\\r$/;
const ENDS_SENTENCE = /[.!?:。！？]$/;
const STARTS_BLOCK = /^(?:\s*[-*] |\s*\d+\. |#{1,6} |---|```|\| )/;
const STARTS_SENTENCE = /^[\p{Lu}\p{Lo}]/u;
const INDENTED_CODE = /^(?: {4}|\t)/;
/** A shorter line, such as a brace, turns up by chance. */
const TELLING_LENGTH = 8;
const MANY_BREAKS = 3;

export function findEscapedBreaks(rewrite: Rewrite): Finding[] {
  if (!MAY_HAVE_ESCAPED_BREAK.test(rewrite.text)) return [];
  const isOneLine = !rewrite.text.trim().includes("\n");
  const index = rewrite
    .lines()
    .findIndex((line, at) => line.includes("\\n") && rewrite.isNew(line) && isGarbled(rewrite, line, at, isOneLine));
  if (index < 0) return [];
  const message =
    "Line breaks arrived as a backslash and an n, so the text was escaped once too often. Send real line breaks. Where those two characters are meant, put them in quotes or backticks.";
  return [{ check: "GARBLED", path: rewrite.file.path, line: index + 1, message }];
}

function isGarbled(rewrite: Rewrite, line: string, index: number, isOneLine: boolean): boolean {
  // A file that was encoded as JSON twice is one quoted string.
  const pieces = splitAtEscapes(isOneLine && !/\.json\w?$/i.test(rewrite.file.path) ? line.replace(/^"/, "") : line);
  const filled = pieces.filter((piece) => piece.trim() !== "");
  if (filled.length < 2) return false;
  if (filled.some((piece) => piece.trim().length >= TELLING_LENGTH && rewrite.isLost(piece))) return true;

  if (!rewrite.isProse) {
    const looksLaidOut = line.startsWith("#!") || pieces.slice(1, -1).some((piece) => /^(?:$| {2}|\\t)/.test(piece));
    return isOneLine && looksLaidOut && pieces.length > (line.startsWith("#!") ? 1 : MANY_BREAKS);
  }
  if (rewrite.fenced()[index] || INDENTED_CODE.test(line)) return false;
  let likely = 0;
  for (const [at, next] of filled.slice(1).entries()) {
    const last = filled[at] ?? "";
    // Prose that speaks of the escape has a space before it, and a path or a LaTeX command goes on in lower case.
    if (/\s$/.test(last)) continue;
    if (STARTS_BLOCK.test(next) || /^(?:#{1,6} |---$)/.test(last)) return true;
    if (STARTS_SENTENCE.test(next)) likely += ENDS_SENTENCE.test(last) ? MANY_BREAKS : 1;
  }
  return likely >= MANY_BREAKS;
}

/** Cuts a line at each written `\n` that is outside quotes and backticks. */
function splitAtEscapes(line: string): string[] {
  const pieces: string[] = [];
  let start = 0;
  let open: string | undefined;
  for (const { 0: mark, index } of line.matchAll(/\\.|`+|["']/g)) {
    if (open) open = mark === open ? undefined : open;
    else if (mark === "\\n") {
      pieces.push(line.slice(start, index).replace(ESCAPED_RETURN, ""));
      start = index + mark.length;
    } else if (!mark.startsWith("\\") && !isApostrophe(line, index)) open = mark;
  }
  return [...pieces, line.slice(start)];
}

/** Python puts a letter such as f or r before a string, and that is not the end of a word. */
function isApostrophe(line: string, index: number): boolean {
  const before = line.slice(Math.max(0, index - 3), index);
  return line[index] === "'" && /[\p{L}\p{N}]$/u.test(before) && !/(?:^|\W)[bfr]{1,2}$/.test(before);
}
