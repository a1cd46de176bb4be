import { copyBytes, LF } from "../../util/bytes.js";
import type { LineChange, Lines } from "./line-diff.js";

const CONTEXT = 3;
const NO_NEWLINE = "\n\\ No newline at end of file\n";

/** Whether the file is executable on each side. Undefined on a side where it does not exist. */
export interface Modes {
  before?: boolean;
  after?: boolean;
}

/** A unified diff in git's dialect, the only one that can express an empty file or a mode. */
export function formatPatch(path: string, modes: Modes, before: Lines, after: Lines, changes: LineChange[]): string {
  const [oldName, newName] = [nameOf(`a/${path}`), nameOf(`b/${path}`)];
  const modeLines = describeModes(modes);
  const header = `diff --git ${oldName} ${newName}\n${modeLines}`;
  if (changes.length === 0) return modeLines && header;
  const from = modes.before === undefined ? "/dev/null" : oldName;
  const to = modes.after === undefined ? "/dev/null" : newName;
  const hunks = groupIntoHunks(changes).map((hunk) => formatHunk(before, after, hunk));
  return `${header}--- ${from}\n+++ ${to}\n${hunks.join("")}`;
}

/** Paths hold no control characters, so JSON's quoting is git's. */
function nameOf(path: string): string {
  return /[ "]/.test(path) ? JSON.stringify(path) : path;
}

function describeModes({ before, after }: Modes): string {
  const mode = (executable?: boolean) => (executable ? "100755" : "100644");
  if (before === after) return "";
  if (before === undefined) return `new file mode ${mode(after)}\n`;
  if (after === undefined) return `deleted file mode ${mode(before)}\n`;
  return `old mode ${mode(before)}\nnew mode ${mode(after)}\n`;
}

/** Changes whose context touches, and the lines they span together. */
interface Hunk extends LineChange {
  changes: LineChange[];
}

function groupIntoHunks(changes: readonly LineChange[]): Hunk[] {
  const hunks: Hunk[] = [];
  for (const change of changes) {
    const last = hunks.at(-1);
    if (last && change.beforeStart - last.beforeEnd <= 2 * CONTEXT) {
      last.changes.push(change);
      last.beforeEnd = change.beforeEnd;
      last.afterEnd = change.afterEnd;
    } else hunks.push({ ...change, changes: [change] });
  }
  return hunks;
}

function formatHunk(before: Lines, after: Lines, hunk: Hunk): string {
  const lead = Math.min(CONTEXT, hunk.beforeStart);
  const trail = Math.min(CONTEXT, before.count - hunk.beforeEnd);
  const range = (start: number, end: number) => {
    const count = lead + end - start + trail;
    return `${start - lead + Number(count > 0)},${count}`;
  };
  let text = `@@ -${range(hunk.beforeStart, hunk.beforeEnd)} +${range(hunk.afterStart, hunk.afterEnd)} @@\n`;
  let line = hunk.beforeStart - lead;
  for (const change of hunk.changes) {
    text += markLines(" ", before, line, change.beforeStart);
    text += markLines("-", before, change.beforeStart, change.beforeEnd);
    text += markLines("+", after, change.afterStart, change.afterEnd);
    line = change.beforeEnd;
  }
  return text + markLines(" ", before, line, line + trail);
}

function markLines(mark: string, lines: Lines, start: number, end: number): string {
  if (start === end) return "";
  const marked = Buffer.allocUnsafe(lines.offset(end) - lines.offset(start) + end - start);
  for (let line = start, at = 0; line < end; line++) {
    marked[at] = mark.charCodeAt(0);
    at = copyBytes(lines.bytes, lines.offset(line), lines.offset(line + 1), marked, at + 1);
  }
  return marked.toString() + (marked.at(-1) === LF ? "" : NO_NEWLINE);
}
