import { sumBy } from "es-toolkit/math";
import { diffLines, type LineChange, Lines } from "../../diff/line-diff.js";
import type { Finding } from "../finding.js";
import { MAY_HAVE_NOTE, noteIn } from "./placeholder-notes.js";
import type { Rewrite } from "./rewrite.js";

const WORD = /[\p{L}\p{N}]/u;
/** With fewer characters gone than this, a line was only reworded. */
const LEAST_LOSS = 12;
const MANY_LINES = 3;

/** A note counts only where text has gone. The same words are harmless in an example, or beside text that stays. */
export function findPlaceholders(rewrite: Rewrite): Finding[] {
  const { path, before } = rewrite.file;
  if (before.length === 0 || !MAY_HAVE_NOTE.test(rewrite.text)) return [];
  return changedPassages(rewrite).flatMap(({ beforeStart, beforeEnd, afterStart, afterEnd }): Finding[] => {
    const removed = rewrite.oldLines().slice(beforeStart, beforeEnd);
    const lost = removed.filter((line) => WORD.test(line) && rewrite.isLost(line));
    if (lost.length === 0) return [];
    const written = rewrite.lines().slice(afterStart, afterEnd);
    const had = new Set(removed.map((line) => line.trim()));
    const notes = written.map((line) => (had.has(line.trim()) || !MAY_HAVE_NOTE.test(line) ? undefined : noteIn(line)));
    const lostLength = lengthOf(lost.filter((line) => !noteIn(line)?.sure));
    const newLength = lengthOf(written.filter((line) => rewrite.isNew(line)));
    const besideNotes = Math.max(0, newLength - lengthOf(notes.map((note) => note?.text ?? "")));

    const isMany = lost.length >= MANY_LINES;
    const sureCounts = lostLength - besideNotes >= LEAST_LOSS || (isMany && lostLength >= LEAST_LOSS);
    const anyCounts = isMany && lostLength > 2 * newLength;
    const at = notes.findIndex((note) => note && (anyCounts || (note.sure && sureCounts)));
    if (at < 0) return [];
    const what = lost.length === 1 ? "a line" : `${lost.length} lines`;
    const message = `A note stands in place of ${what} of text. Nothing fills it in: agents would get the note and lose the text. Write the text out in full, or change just a part with fileEdits.`;
    return [{ check: "PLACEHOLDER", path, line: afterStart + at + 1, message }];
  });
}

function lengthOf(lines: readonly string[]): number {
  return sumBy(lines, (line) => line.trim().length);
}

/** The changes, joined wherever nothing but blank lines and punctuation lies between two. */
function changedPassages(rewrite: Rewrite): LineChange[] {
  const passages: LineChange[] = [];
  for (const change of diffLines(new Lines(rewrite.file.before), new Lines(rewrite.file.after))) {
    const last = passages.at(-1);
    const between = rewrite.lines().slice(last?.afterEnd, change.afterStart);
    if (!last || between.some((line) => WORD.test(line))) passages.push(change);
    else Object.assign(last, { beforeEnd: change.beforeEnd, afterEnd: change.afterEnd });
  }
  return passages;
}
