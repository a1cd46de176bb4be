import { diffLines, type Lines } from "../../format/diff/line-diff.js";
import { mergeLines } from "../../format/merge/merge-lines.js";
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

/**
 * The server's merge as text, in order, with a clash to choose from in place of each conflict. With no common base,
 * nobody can say who changed what, so every difference is a clash.
 */
export function piecesOf(base: string | null | undefined, mine: string, theirs: string): Piece[] {
  const [my, their] = [linesOf(mine), linesOf(theirs)];
  const changes =
    base == null
      ? diffLines(their, my).map((change) => ({ change, conflict: true }))
      : mergeLines(linesOf(base), my, their);
  const pieces: Piece[] = [];
  let copied = 0;
  for (const { change, conflict } of changes) {
    const { beforeStart, beforeEnd, afterStart, afterEnd } = change;
    const clash = {
      line: beforeStart + 1,
      mine: textOf(my, afterStart, afterEnd),
      theirs: textOf(their, beforeStart, beforeEnd),
    };
    pieces.push(textOf(their, copied, beforeStart), conflict ? clash : clash.mine);
    copied = beforeEnd;
  }
  return [...pieces, textOf(their, copied, their.count)];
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
