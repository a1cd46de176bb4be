import type { Excerpt } from "../../errors/refusal.js";
import { isBinary } from "../diff/diff.js";
import { type LineChange, Lines, trimChange } from "../diff/line-diff.js";
import { excerptsOf } from "../edits/excerpts.js";
import { mergeLines } from "./merge-lines.js";

export type TextMerge = { merged: Uint8Array } | { conflicts: Excerpt[] };

const CONFLICTS_SHOWN = 10;

/**
 * Merges two changed copies of a text, line by line. `ours` is the incoming change and `theirs` what is stored.
 * `mergeLines` has a worked example. Conflicts show the lines as `theirs` has them, and none for a binary file.
 */
export function mergeText(path: string, base: Uint8Array, ours: Uint8Array, theirs: Uint8Array): TextMerge {
  if (equal(ours, base) || equal(ours, theirs)) return { merged: theirs };
  if (equal(theirs, base)) return { merged: ours };
  if ([base, ours, theirs].some(isBinary)) return { conflicts: [] };

  const [our, their] = [new Lines(ours), new Lines(theirs)];
  const pieces: Uint8Array[] = [];
  const conflicts: LineChange[] = [];
  let copied = 0;
  for (const { change, conflict } of mergeLines(new Lines(base), our, their)) {
    if (!conflict) {
      pieces.push(their.slice(copied, change.beforeStart), our.slice(change.afterStart, change.afterEnd));
      copied = change.beforeEnd;
    } else if (conflicts.push(trimChange(their, our, change)) === CONFLICTS_SHOWN) break;
  }
  if (conflicts.length > 0) return { conflicts: excerptsBefore(path, their, conflicts) };
  return { merged: Buffer.concat([...pieces, their.slice(copied, their.count)]) };
}

/** The lines that the changes would replace. Where there are none, the line that stands in their place. */
function excerptsBefore(path: string, lines: Lines, changes: readonly LineChange[]): Excerpt[] {
  const spans = changes.map(({ beforeStart, beforeEnd }) => {
    const first = Math.max(0, Math.min(beforeStart, lines.count - 1));
    return { start: lines.offset(first), end: lines.offset(Math.max(beforeEnd, first + 1)) };
  });
  const { buffer, byteOffset, length } = lines.bytes;
  return excerptsOf(path, Buffer.from(buffer, byteOffset, length), spans);
}

function equal(a: Uint8Array, b: Uint8Array): boolean {
  return a.length === b.length && Buffer.compare(a, b) === 0;
}
