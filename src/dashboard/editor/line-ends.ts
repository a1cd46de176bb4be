import { countBy } from "es-toolkit/array";
import { diffLines, Lines } from "../../format/diff/line-diff.js";

const BOM = "\uFEFF";
const LINE_END = /\r\n?|\n/g;

/** What the editor shows: no byte-order mark, and every line end as LF. */
export function plainText(exact: string): string {
  return exact.slice(exact.startsWith(BOM) ? 1 : 0).replace(LINE_END, "\n");
}

export function linesOf(text: string): Lines {
  return new Lines(new TextEncoder().encode(text));
}

/**
 * The edited text as `original` would have it. A line that is kept or moved keeps its own end, a changed one takes
 * that of the line it replaces, and a new one takes the commonest.
 */
export function exactText(edited: string, original: string): string {
  const bom = original.startsWith(BOM) ? BOM : "";
  if (!original.includes("\r")) return bom + edited;
  const ends = original.match(LINE_END) ?? [];
  const counts = Object.entries(countBy(ends, (end) => end));
  const [commonest] = counts.reduce((most, next) => (next[1] > most[1] ? next : most));
  if (counts.length === 1) return bom + edited.replaceAll("\n", commonest);

  const plain = plainText(original);
  const [oldLines, newLines] = [plain.split("\n"), edited.split("\n")];
  const endByText = new Map(oldLines.map((line, at) => [line, ends[at]]));
  const newEnds: (string | undefined)[] = [];
  let old = 0;
  for (const { beforeEnd, afterStart, afterEnd } of diffLines(linesOf(plain), linesOf(edited))) {
    while (newEnds.length < afterStart) newEnds.push(ends[old++]);
    for (const line of newLines.slice(afterStart, afterEnd)) {
      const replaced = old < beforeEnd ? old++ : -1;
      newEnds.push(oldLines[replaced] === line ? ends[replaced] : (endByText.get(line) ?? ends[replaced]));
    }
    old = beforeEnd;
  }
  while (newEnds.length < newLines.length) newEnds.push(ends[old++]);

  let previous = "";
  const ended = newLines.slice(0, -1).map((line, at) => {
    const end = newEnds[at] ?? commonest;
    // A lone CR and then a bare LF would read as one line end.
    previous = previous === "\r" && line + end === "\n" ? "\r\n" : end;
    return line + previous;
  });
  return bom + ended.join("") + newLines.at(-1);
}
