import type { Finding } from "../finding.js";
import type { Rewrite } from "./rewrite.js";

/** `cat -n` writes a tab, agents' viewers an arrow or a bar, and `grep -n` a colon. A blank line may be a number alone. */
const NUMBERED = /^( {0,8})L?(\d{1,7})( ?[→|│:]|\t| {2}|(?=\s*$))/;
export const MAY_HAVE_LINE_NUMBER = /^ {0,8}L?\d{1,7}(?: ?[→|│:]|\t| {2})/m;

/** What no list has after its numbers. */
const STRUCTURE = /^\s*(?:---\s*$|#{1,6} \S|#!|```)/;
const TABLE_FILE = /\.(?:tsv|csv|psv|tab|dat)$/i;
const LONG_RUN = 3;

interface Numbered {
  index: number;
  number: number;
  padded: boolean;
  mark: string;
  rest: string;
}

export function findLineNumbers(rewrite: Rewrite): Finding[] {
  if (!MAY_HAVE_LINE_NUMBER.test(rewrite.text)) return [];
  for (const run of numberedRuns(rewrite)) {
    if (!isFromViewer(rewrite, run)) continue;
    const message =
      "Lines start with a viewer's line numbers, which are no part of the file. Send the text without them.";
    return [{ check: "GARBLED", path: rewrite.file.path, line: run[0].index + 1, message }];
  }
  return [];
}

type Run = [Numbered, ...Numbered[]];

/** New lines that follow one another, with numbers that do too. */
function* numberedRuns(rewrite: Rewrite): Generator<Run> {
  let run: Run | undefined;
  for (const [index, line] of rewrite.lines().entries()) {
    const match = NUMBERED.exec(line);
    if (!match || !rewrite.isNew(line)) continue;
    const { 0: prefix, 1: padding, 2: digits, 3: mark = "" } = match;
    const next = { index, number: Number(digits), padded: padding !== "", mark, rest: line.slice(prefix.length) };
    if (run && index === run[0].index + run.length && next.number === run[0].number + run.length) run.push(next);
    else if (mark) {
      if (run) yield run;
      run = [next];
    }
  }
  if (run) yield run;
}

/** Lists, tables and examples also count upwards, so the numbers alone are never enough. */
function isFromViewer(rewrite: Rewrite, run: Run): boolean {
  const [{ index, number, padded, mark, rest }] = run;
  const filled = run.filter(({ rest }) => rest.trim() !== "");
  const isArrow = mark === "→";
  // Only a viewer pads a number before a tab, or leaves no space on either side of an arrow.
  const isViewersMark = (padded && (isArrow || mark === "\t")) || (isArrow && /^[^\s\d]/.test(rest));
  if (TABLE_FILE.test(rewrite.file.path) && !isViewersMark) return false;

  const isLong = run.length >= LONG_RUN;
  const isInPlace = number === index + 1;
  const isListMark = mark.endsWith(":") || mark === "  ";
  const wereLines = 2 * filled.filter(({ rest }) => rewrite.isLost(rest)).length >= Math.max(1, filled.length);
  if (wereLines && (isViewersMark || (isInPlace && (isLong || number > 1)) || (!isListMark && number > 1))) return true;
  if (rewrite.fenced()[index]) return false;

  const isTable = filled.every(({ rest }) => rest.includes(mark.trim() || mark));
  if (isViewersMark) return !isTable && (isLong || padded || isInPlace);
  if (isInPlace && number > 1 && !isListMark && !isTable && rewrite.file.before.length > 0) return true;
  const hasBlanks = filled.length > 1 && run.slice(0, -1).some(({ rest }) => rest.trim() === "");
  const hasStructure = run.some(({ rest }) => STRUCTURE.test(rest));
  return isLong && (hasStructure || (hasBlanks && (isInPlace || !isListMark)));
}
