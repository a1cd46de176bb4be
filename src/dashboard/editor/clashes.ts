import { diffLines, type LineChange, type Lines } from "../../format/diff/line-diff.js";
import { changedRegions } from "../../format/merge/changed-regions.js";
import { linesOf } from "./line-ends.js";

/** Lines that both sides changed. `line` is where they are in theirs, from 1. */
export interface Clash {
  line: number;
  mine: string;
  theirs: string;
}

export type Piece = string | Clash;

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const textOf = (lines: Lines, start: number, end: number) => decoder.decode(lines.slice(start, end));

/** The merged text in order: what one side alone changed is taken, and the rest is left to choose. */
export function mergePieces(base: string, mine: string, theirs: string): Piece[] {
  const baseLines = linesOf(base);
  const [my, their] = [sideOf(mine), sideOf(theirs)];
  const regions = [my, their]
    .flatMap((side) => changedRegions(baseLines, side.lines).map((region) => ({ ...region, side })))
    .sort((a, b) => a.beforeStart - b.beforeStart);

  const pieces: Piece[] = [];
  let end = 0;
  for (let at = 0, first = regions[0]; first; first = regions[at]) {
    const start = first.beforeStart;
    pieces.push(textOf(baseLines, end, start));
    const [myStart, theirStart] = [start + my.growth, start + their.growth];
    const sides = new Set();
    end = start;
    for (let next = regions[at]; next && next.beforeStart <= end; next = regions[++at]) {
      end = Math.max(end, next.beforeEnd);
      next.side.growth = next.afterEnd - next.beforeEnd;
      sides.add(next.side);
    }
    const clash = {
      line: theirStart + 1,
      mine: textOf(my.lines, myStart, end + my.growth),
      theirs: textOf(their.lines, theirStart, end + their.growth),
    };
    if (sides.size === 2 && clash.mine !== clash.theirs) pieces.push(clash);
    else pieces.push(sides.has(my) ? clash.mine : clash.theirs);
  }
  return [...pieces, textOf(baseLines, end, baseLines.count)];
}

function sideOf(text: string) {
  return { lines: linesOf(text), growth: 0 };
}

/** With no common base, nobody can say who changed what, so every difference is left to choose. */
export function differingPieces(mine: string, theirs: string): Piece[] {
  const [myLines, theirLines] = [linesOf(mine), linesOf(theirs)];
  let done = 0;
  const piecesOf = ({ beforeStart, beforeEnd, afterStart, afterEnd }: LineChange): Piece[] => {
    const common = textOf(theirLines, done, beforeStart);
    done = beforeEnd;
    const clash = { mine: textOf(myLines, afterStart, afterEnd), theirs: textOf(theirLines, beforeStart, beforeEnd) };
    return [common, { line: beforeStart + 1, ...clash }];
  };
  return [...diffLines(theirLines, myLines).flatMap(piecesOf), textOf(theirLines, done, theirLines.count)];
}

export type Choice = "mine" | "theirs" | "both";

export function joinPieces(pieces: readonly Piece[], choiceAt: (index: number) => Choice): string {
  const chosen = pieces.map((piece, index) => {
    if (typeof piece === "string") return piece;
    const choice = choiceAt(index);
    if (choice !== "both") return piece[choice];
    const unended = piece.mine !== "" && /[^\r\n]/.test(piece.theirs.slice(-1));
    const lineEnd = /\r\n?|\n/.exec(`${pieces[0]}${piece.theirs}${piece.mine}`)?.[0] ?? "\n";
    return piece.theirs + (unended ? lineEnd : "") + piece.mine.replace(/^\uFEFF/, "");
  });
  return chosen.join("");
}
