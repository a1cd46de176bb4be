import type { Excerpt } from "../../errors/refusal.js";
import { isBinary } from "../diff/diff.js";
import { type LineChange, Lines, trimChange } from "../diff/line-diff.js";
import { excerptsOf } from "../edits/excerpts.js";
import { changedRegions } from "./changed-regions.js";

export type TextMerge = { merged: Uint8Array } | { conflicts: Excerpt[] };

const CONFLICTS_SHOWN = 10;

/** One side's changed regions, taken in order. */
class Side {
  readonly lines: Lines;
  private readonly regions: LineChange[];
  private taken = 0;
  /** How many lines longer than the base the regions taken so far have made it. */
  growth = 0;
  /** The base line after the last one that those regions really changed. */
  changedUpTo = -1;

  constructor(
    private readonly base: Lines,
    bytes: Uint8Array,
  ) {
    this.lines = new Lines(bytes);
    this.regions = changedRegions(base, this.lines);
  }

  get next(): LineChange | undefined {
    return this.regions[this.taken];
  }

  /** Takes the next region if it overlaps the base before `end`, or changes a line beside one that `other` changed. */
  takeIfMeets(end: number, other: Side): LineChange | undefined {
    const { next } = this;
    if (!next || next.beforeStart > end) return undefined;
    return next.beforeStart < end || this.core(next).beforeStart <= other.changedUpTo ? this.take(next) : undefined;
  }

  take(region: LineChange): LineChange {
    this.taken++;
    this.growth = region.afterEnd - region.beforeEnd;
    this.changedUpTo = this.core(region).beforeEnd;
    return region;
  }

  private core(region: LineChange): LineChange {
    return trimChange(this.base, this.lines, region);
  }
}

/**
 * Merges two changed copies of a text, line by line. `ours` is the incoming change and `theirs` what is stored.
 * Conflicts show the lines as `theirs` has them; binary files have none to show.
 */
export function mergeText(path: string, base: Uint8Array, ours: Uint8Array, theirs: Uint8Array): TextMerge {
  if (equal(ours, base) || equal(ours, theirs)) return { merged: theirs };
  if (equal(theirs, base)) return { merged: ours };
  if ([base, ours, theirs].some(isBinary)) return { conflicts: [] };

  const baseLines = new Lines(base);
  const [our, their] = [new Side(baseLines, ours), new Side(baseLines, theirs)];
  const pieces: Uint8Array[] = [];
  const conflicts: LineChange[] = [];
  let copied = 0;
  for (const { change, byThem } of ourChanges(our, their)) {
    const replacement = our.lines.slice(change.afterStart, change.afterEnd);
    if (!byThem) {
      pieces.push(their.lines.slice(copied, change.beforeStart), replacement);
      copied = change.beforeEnd;
    } else if (!equal(replacement, their.lines.slice(change.beforeStart, change.beforeEnd))) {
      if (conflicts.push(trimChange(their.lines, our.lines, change)) === CONFLICTS_SHOWN) break;
    }
  }
  if (conflicts.length > 0) return { conflicts: excerptsBefore(path, their.lines, conflicts) };
  return { merged: Buffer.concat([...pieces, their.lines.slice(copied, their.lines.count)]) };
}

/** Each stretch that we changed, as a change from their lines to ours, and whether they changed it too. */
function* ourChanges(our: Side, their: Side): Generator<{ change: LineChange; byThem: boolean }> {
  for (let ourNext = our.next; ourNext; ourNext = our.next) {
    const theirNext = their.next;
    const theirsFirst =
      theirNext && (theirNext.beforeStart - ourNext.beforeStart || theirNext.beforeEnd - ourNext.beforeEnd) < 0;
    const { beforeStart: start } = theirsFirst ? theirNext : ourNext;
    const [beforeStart, afterStart] = [start + their.growth, start + our.growth];
    let end = (theirsFirst ? their.take(theirNext) : our.take(ourNext)).beforeEnd;
    for (;;) {
      const joined = our.takeIfMeets(end, their) ?? their.takeIfMeets(end, our);
      if (!joined) break;
      end = Math.max(end, joined.beforeEnd);
    }
    if (our.next === ourNext) continue;
    const change = { beforeStart, beforeEnd: end + their.growth, afterStart, afterEnd: end + our.growth };
    yield { change, byThem: their.next !== theirNext };
  }
}

/** The lines that the changes would replace. Where there are none, the line that stands in their place. */
function excerptsBefore(path: string, lines: Lines, changes: readonly LineChange[]): Excerpt[] {
  const spans = changes.map(({ beforeStart, beforeEnd }) => {
    const first = Math.max(0, Math.min(beforeStart, lines.count - 1));
    return { start: lines.offset(first), end: lines.offset(Math.max(beforeEnd, first + 1)) };
  });
  const { buffer, byteOffset, length } = lines.bytes;
  return excerptsOf(path, Buffer.from(buffer, byteOffset, length), spans);
}

function equal(a: Uint8Array, b: Uint8Array): boolean {
  return a.length === b.length && Buffer.compare(a, b) === 0;
}
