import { isUtf8 } from "node:buffer";
import { LF } from "../../util/bytes.js";
import { KiB } from "../../util/sizes.js";

/** A stretch of a file's text. `lineAt` takes an index into `text`, and gives the file's line, from 1. */
export interface Excerpt {
  text: string;
  lineAt(index: number): number;
}

/** The parts of a file in which two versions differ, with enough around them to judge what is there. */
export interface ChangedText {
  before: Buffer[];
  after: Excerpt[];
}

type Range = [start: number, end: number];

const HEAD_BYTES = 8 * KiB;
/** Longer than any token or URL with a password, so that an edit to a huge line reads only part of it. */
const LINE_REACH = 2 * KiB;
/** Longer than a private key, which is the only thing looked for that spans many lines. */
const KEY_REACH = 16 * KiB;
const ANCHOR_BYTES = 128;
const MOST_SPLITS = 8;
const NOTHING = Buffer.alloc(0);

export function asBuffer(bytes: Uint8Array = NOTHING): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function changedText(beforeBytes: Uint8Array | undefined, afterBytes: Uint8Array | undefined): ChangedText {
  const [before, after] = [asUtf8(asBuffer(beforeBytes)), asUtf8(asBuffer(afterBytes))];
  const changed: ChangedText = { before: [], after: [] };
  for (const [old, now] of differences(before, after, [0, before.length], [0, after.length], MOST_SPLITS)) {
    // The same bytes are added around both sides, so whatever is found in those cancels out.
    const [back, ahead] = nearPrivateKey(after, now) ? [KEY_REACH, KEY_REACH] : restOfLines(after, now);
    changed.before.push(before.subarray(Math.max(0, old[0] - back), old[1] + ahead));
    changed.after.push(excerptOf(after, Math.max(0, now[0] - back), now[1] + ahead));
  }
  return changed;
}

export function excerptOf(bytes: Buffer, start = 0, end = bytes.length): Excerpt {
  const text = bytes.toString("utf8", start, end);
  let firstLine: number | undefined;
  // Counting goes on from the last answer, so that many findings in a long text cost no more than one.
  let [counted, breaks] = [0, 0];
  const lineAt = (index: number) => {
    firstLine ??= 1 + countLineBreaks(bytes.toString("latin1", 0, start));
    if (index < counted) [counted, breaks] = [0, 0];
    breaks += countLineBreaks(text.slice(counted, index));
    counted = index;
    return firstLine + breaks;
  };
  return { text, lineAt };
}

function countLineBreaks(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** Windows PowerShell writes UTF-16 with a byte-order mark. A binary file has no text. */
function asUtf8(bytes: Buffer): Buffer {
  const mark = bytes.length < 2 ? 0 : bytes.readUInt16BE();
  if (mark === 0xfffe || mark === 0xfeff) {
    return Buffer.from(new TextDecoder(mark === 0xfffe ? "utf-16le" : "utf-16be").decode(bytes));
  }
  // A zero byte alone does not make a file binary, or adding one would switch the checks off.
  const head = bytes.subarray(0, HEAD_BYTES);
  const looksBinary = head.includes(0) || head.toString("latin1", 0, 5) === "%PDF-";
  return looksBinary && !isUtf8(bytes) ? NOTHING : bytes;
}

/** Trims what both ranges start and end with, and splits what is left wherever a long stretch is in both. */
function* differences(
  a: Buffer,
  b: Buffer,
  [aStart, aEnd]: Range,
  [bStart, bEnd]: Range,
  splits: number,
): Generator<[Range, Range]> {
  const shorter = Math.min(aEnd - aStart, bEnd - bStart);
  const head = longest(shorter, (from, to) => a.compare(b, bStart + from, bStart + to, aStart + from, aStart + to));
  const tail = longest(shorter - head, (from, to) => a.compare(b, bEnd - to, bEnd - from, aEnd - to, aEnd - from));
  const old: Range = [aStart + head, aEnd - tail];
  const now: Range = [bStart + head, bEnd - tail];
  if (old[0] === old[1] && now[0] === now[1]) return;

  const anchor = splits > 0 ? sharedMiddle(a.subarray(...old), b.subarray(...now)) : undefined;
  if (!anchor) return yield [old, now];
  const [aMiddle, bMiddle] = [old[0] + anchor[0], now[0] + anchor[1]];
  yield* differences(a, b, [old[0], aMiddle], [now[0], bMiddle], splits - 1);
  yield* differences(a, b, [aMiddle, old[1]], [bMiddle, now[1]], splits - 1);
}

/** The greatest length up to `limit` over which `compare` gives 0, found by halving so that the comparing is native. */
function longest(limit: number, compare: (from: number, to: number) => number): number {
  let [same, most] = [0, limit];
  while (same < most) {
    const middle = Math.ceil((same + most) / 2);
    if (compare(same, middle) === 0) same = middle;
    else most = middle - 1;
  }
  return same;
}

/** A place in each, with so much the same on both sides of it that the excerpts before and after cannot overlap. */
function sharedMiddle(a: Buffer, b: Buffer): [inA: number, inB: number] | undefined {
  const around = (bytes: Buffer, at: number) => bytes.subarray(at - KEY_REACH, at + KEY_REACH);
  if (Math.min(a.length, b.length) < 4 * KEY_REACH) return undefined;
  // The very middle may be where an edit is.
  for (const share of [1 / 2, 1 / 3]) {
    const inB = Math.floor(b.length * share);
    const from = Math.max(KEY_REACH, inB - Math.abs(a.length - b.length) - LINE_REACH);
    const inA = a.indexOf(b.subarray(inB, inB + ANCHOR_BYTES), from);
    if (inA >= 0 && around(a, inA).equals(around(b, inB))) return [inA, inB];
  }
  return undefined;
}

function nearPrivateKey(bytes: Buffer, [start, end]: Range): boolean {
  return bytes.subarray(Math.max(0, start - KEY_REACH), end + LINE_REACH).includes("PRIVATE KEY");
}

/** How far the first and last lines of the range go on beyond it. */
function restOfLines(bytes: Buffer, [start, end]: Range): [back: number, ahead: number] {
  const earlier = bytes.subarray(Math.max(0, start - LINE_REACH), start);
  const lineEnd = bytes.subarray(end, end + LINE_REACH).indexOf(LF);
  return [earlier.length - earlier.lastIndexOf(LF) - 1, lineEnd < 0 ? LINE_REACH : lineEnd];
}
