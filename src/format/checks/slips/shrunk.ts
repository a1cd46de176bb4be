import { sumBy } from "es-toolkit/math";
import { isBinary } from "../../diff/diff.js";
import { Lines } from "../../diff/line-diff.js";
import type { Finding } from "../finding.js";
import { firstChangedLine } from "./rewrite.js";

const FEWEST_LINES = 20;
/** Text is looked for in pieces of this many letters: a few words, which seldom recur by chance. */
const PIECE = 24;
const MULTIPLIER = 0x01000193;

interface Replaced {
  path: string;
  before: Uint8Array;
  after: Uint8Array;
}

/** The files of 20 lines or more that keep under half of their size. With none, the rest of the skill need not be read. */
export function halvedPaths(files: readonly Replaced[]): string[] {
  return files
    .filter(({ before, after }) => !isBinary(before) && !isBinary(after) && new Lines(before).count >= FEWEST_LINES)
    .filter(({ before, after }) => 2 * lettersOf(after).length < lettersOf(before).length)
    .map(({ path }) => path);
}

/** For the files that `halvedPaths` named. `others` are the skill's other files, as the save leaves them. */
export function findShrunk(halved: readonly Replaced[], others: readonly Uint8Array[]): Finding[] {
  const files = halved.map((file) => {
    const [old, kept, pieces] = [lettersOf(file.before), lettersOf(file.after), [] as number[]];
    forEachPiece(old, (hash, start) => start % PIECE === 0 && pieces.push(hash));
    return { ...file, old, kept, pieces };
  });
  const elsewhere = others.filter((bytes) => !isBinary(bytes)).map(lettersOf);
  const room = sumBy(elsewhere, ({ length }) => length);
  const there = piecesIn(
    elsewhere,
    files.flatMap(({ pieces }) => pieces),
  );

  return files.flatMap(({ old, kept, pieces, ...file }) => {
    const here = piecesIn([kept], pieces);
    const moved = pieces.filter((hash) => there.has(hash));
    const lengthOf = ({ length }: number[]) => Math.min(PIECE * length, room);
    // In repetitive text a piece is in both places, and then the first sum leaves out much of what moved.
    const surviving = Math.max(kept.length + lengthOf(moved.filter((hash) => !here.has(hash))), lengthOf(moved));
    return 2 * surviving < old.length ? [describeLoss(file, 1 - surviving / old.length)] : [];
  });
}

function describeLoss({ path, before, after }: Replaced, share: number): Finding {
  const old = new Lines(before);
  const message = `This drops ${Math.round(100 * share)}% of a file of ${old.count} lines, and that text is nowhere else in the skill. fileChanges replaces the whole file, so send all of it, or change just a part with fileEdits.`;
  return { check: "SHRUNK", path, line: firstChangedLine(old, new Lines(after)), message };
}

/**
 * The letters and digits alone, so that wrapping and markup count for nothing. A Cyrillic or Arabic letter keeps one of
 * its two bytes, and a Chinese character all three, which makes a translation about as long as its original.
 */
function lettersOf(bytes: Uint8Array): Uint8Array {
  const letters = new Uint8Array(bytes.length);
  let length = 0;
  for (const byte of bytes) {
    const lower = byte | 0x20;
    if (lower >= 0x61 && lower <= 0x7a) letters[length++] = lower;
    else if ((byte >= 0x30 && byte <= 0x39) || (byte >= 0x80 && byte < 0xc0) || byte >= 0xe0) letters[length++] = byte;
  }
  return letters.subarray(0, length);
}

function piecesIn(texts: readonly Uint8Array[], pieces: readonly number[]): Set<number> {
  const [wanted, found] = [new Set(pieces), new Set<number>()];
  for (const text of texts) forEachPiece(text, (hash) => wanted.has(hash) && found.add(hash));
  return found;
}

/** Gives a rolling hash of the piece that starts at each letter. */
function forEachPiece(letters: Uint8Array, visit: (hash: number, start: number) => unknown): void {
  let leaving = 1;
  for (let power = 0; power < PIECE; power++) leaving = Math.imul(leaving, MULTIPLIER);
  for (let at = 0, hash = 0; at < letters.length; at++) {
    const left = at < PIECE ? 0 : Math.imul(letters[at - PIECE] ?? 0, leaving);
    hash = (Math.imul(hash, MULTIPLIER) + (letters[at] ?? 0) - left) | 0;
    if (at >= PIECE - 1) visit(hash, at - PIECE + 1);
  }
}
