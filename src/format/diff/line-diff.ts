import library from "@jest/diff-sequences";
import { LF } from "../../util/bytes.js";

// The package's types describe its CommonJS entry; its ESM entry exports the function itself.
const diffSequences = library as unknown as typeof library.default;

/** A text cut into lines, each with its line end. It keeps offsets, since millions of strings would take gigabytes. */
export class Lines {
  readonly count: number;
  private readonly starts: Uint32Array;

  constructor(readonly bytes: Uint8Array) {
    let count = Number(bytes.length > 0);
    for (let at = 0; at < bytes.length - 1; at++) if (bytes[at] === LF) count++;
    const starts = new Uint32Array(count + 1);
    for (let at = 0, line = 1; at < bytes.length - 1; at++) if (bytes[at] === LF) starts[line++] = at + 1;
    starts[count] = bytes.length;
    this.count = count;
    this.starts = starts;
  }

  /** Where a line (from 0) starts. `offset(count)` is the end of the text. */
  offset(line: number): number {
    return this.starts[line] ?? this.bytes.length;
  }

  length(line: number): number {
    return this.offset(line + 1) - this.offset(line);
  }

  /** How many bytes two lines start with in common. Zero if their lengths differ, as they cannot be equal. */
  sameBytes(line: number, other: Lines, otherLine: number): number {
    const length = this.length(line);
    if (length !== other.length(otherLine)) return 0;
    const from = this.offset(line);
    const to = other.offset(otherLine);
    let same = 0;
    while (same < length && this.bytes[from + same] === other.bytes[to + same]) same++;
    return same;
  }

  slice(start: number, end: number): Uint8Array {
    return this.bytes.subarray(this.offset(start), this.offset(end));
  }
}

/** Lines `beforeStart` up to `beforeEnd` became lines `afterStart` up to `afterEnd`. From 0, ends excluded. */
export interface LineChange {
  beforeStart: number;
  beforeEnd: number;
  afterStart: number;
  afterEnd: number;
}

/** Comparing this many bytes counts as much as starting on a pair of lines. */
const BYTES_PER_COMPARISON = 16;

/** The comparisons that it takes to read through both texts once. */
export function costOfReading(before: Lines, after: Lines): number {
  return before.count + after.count + (before.bytes.length + after.bytes.length) / BYTES_PER_COMPARISON;
}

/** Small texts get a few milliseconds; the largest get enough to place some thousands of changed lines. */
function defaultBudget(before: Lines, after: Lines): number {
  return Math.min(100_000 + 50 * costOfReading(before, after), 40_000_000);
}

/** Whether a line of the first text is the same as a line of the second. */
export type SameLine = (beforeLine: number, afterLine: number) => boolean;

class BudgetSpent extends Error {}

/** Runs a search that compares lines. Undefined if it needs more than `budget` comparisons. */
export function withinBudget<Found>(
  before: Lines,
  after: Lines,
  budget: number,
  search: (sameLine: SameLine) => Found,
): Found | undefined {
  let spent = 0;
  try {
    return search((beforeLine, afterLine) => {
      if (spent > budget) throw new BudgetSpent();
      const same = before.sameBytes(beforeLine, after, afterLine);
      spent += 1 + same / BYTES_PER_COMPARISON;
      return same === before.length(beforeLine);
    });
  } catch (error) {
    if (error instanceof BudgetSpent) return undefined;
    throw error;
  }
}

/** The change without the lines that both texts have at its start, and then at its end. */
export function trimChange(before: Lines, after: Lines, change: LineChange): LineChange {
  let { beforeStart, beforeEnd, afterStart, afterEnd } = change;
  const sameLine: SameLine = (beforeLine, afterLine) =>
    beforeStart < beforeEnd &&
    afterStart < afterEnd &&
    before.sameBytes(beforeLine, after, afterLine) === before.length(beforeLine);
  for (; sameLine(beforeStart, afterStart); beforeStart++) afterStart++;
  for (; sameLine(beforeEnd - 1, afterEnd - 1); beforeEnd--) afterEnd--;
  return { beforeStart, beforeEnd, afterStart, afterEnd };
}

export function wholeChange(before: Lines, after: Lines): LineChange {
  return { beforeStart: 0, beforeEnd: before.count, afterStart: 0, afterEnd: after.count };
}

/**
 * The fewest changes that turn one text into the other, in order, with a common line between any two.
 * `budget` counts comparisons. Past it, all between the common start and the common end is one change.
 */
export function diffLines(before: Lines, after: Lines, budget = defaultBudget(before, after)): LineChange[] {
  const middle = trimChange(before, after, wholeChange(before, after));
  const head = middle.beforeStart;

  const changes: LineChange[] = [];
  let [beforeStart, afterStart] = [head, head];
  const keep = (length: number, beforeEnd: number, afterEnd: number) => {
    if (beforeStart < beforeEnd || afterStart < afterEnd)
      changes.push({ beforeStart, beforeEnd, afterStart, afterEnd });
    [beforeStart, afterStart] = [beforeEnd + length, afterEnd + length];
  };
  const search = (sameLine: SameLine) => {
    diffSequences(
      middle.beforeEnd - head,
      middle.afterEnd - head,
      (beforeLine, afterLine) => sameLine(head + beforeLine, head + afterLine),
      (length, beforeLine, afterLine) => keep(length, head + beforeLine, head + afterLine),
    );
    keep(0, middle.beforeEnd, middle.afterEnd);
    return changes;
  };
  return withinBudget(before, after, budget, search) ?? [middle];
}
