import { Lines } from "../../diff/line-diff.js";

const BLANK = 0;
/** Stands for the line before the first, and for the one after the last. */
export const EDGE = 1;
const SPACE = 0x20;

function pairOf(first: number, second: number): number {
  return (Math.imul(first, 0x9e3779b1) + Math.imul(second ^ (second >>> 15), 0x85ebca6b)) >>> 0;
}

/** The keys of each two lines that follow one another. */
export function pairsOf(keys: readonly number[]): number[] {
  return keys.slice(1).map((key, index) => pairOf(keys[index] ?? EDGE, key));
}

/**
 * How often a text has each line, and each two lines in a row. Both are known by a hash, their key. Blank lines and
 * white space at a line's end are left out, since models do not copy those faithfully.
 */
export class LineTally {
  readonly lines: Lines;
  readonly #keys: Uint32Array;
  readonly #sorted: Uint32Array;

  constructor(bytes: Uint8Array) {
    this.lines = new Lines(bytes);
    this.#keys = new Uint32Array(this.lines.count).map((_, line) => this.#hash(line));
    const all = new Uint32Array(2 * this.lines.count + 1);
    let [length, last] = [0, EDGE];
    for (const key of this.#keys) {
      if (key === BLANK) continue;
      all[length++] = key;
      all[length++] = pairOf(last, key);
      last = key;
    }
    all[length++] = pairOf(last, EDGE);
    this.#sorted = all.subarray(0, length).sort();
  }

  count(key: number): number {
    return this.#countBelow(key + 1) - this.#countBelow(key);
  }

  key(line: number): number {
    return this.#keys[line] ?? EDGE;
  }

  text(line: number): string {
    return Buffer.from(this.lines.slice(line, line + 1))
      .toString()
      .trimEnd();
  }

  /** The numbers of the lines in a range that are not blank. */
  filled(start = 0, end = this.lines.count): number[] {
    const lines: number[] = [];
    for (let line = start; line < end; line++) if (this.key(line) !== BLANK) lines.push(line);
    return lines;
  }

  /** The first line that is not blank, going from this one in a direction. It may lie beyond the text. */
  nearestFilled(line: number, step: 1 | -1): number {
    let at = line;
    while (this.key(at) === BLANK) at += step;
    return at;
  }

  /** How many lines and pairs only one of the two texts has. */
  distanceTo(other: LineTally): number {
    const [ours, theirs] = [this.#sorted, other.#sorted];
    let shared = 0;
    for (let a = 0, b = 0; a < ours.length && b < theirs.length; ) {
      const order = (ours[a] ?? 0) - (theirs[b] ?? 0);
      if (order === 0) shared++;
      if (order <= 0) a++;
      if (order >= 0) b++;
    }
    return ours.length + theirs.length - 2 * shared;
  }

  #countBelow(key: number): number {
    let [low, high] = [0, this.#sorted.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#sorted[middle] ?? 0) < key) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  #hash(line: number): number {
    const { bytes } = this.lines;
    const start = this.lines.offset(line);
    let end = this.lines.offset(line + 1);
    while (end > start && (bytes[end - 1] ?? 0) <= SPACE) end--;
    let hash = 0x811c9dc5;
    for (let at = start; at < end; at++) hash = Math.imul(hash ^ (bytes[at] ?? 0), 0x01000193);
    return end === start ? BLANK : hash >>> 0;
  }
}
