import { type LineChange, type Lines, trimChange } from "../diff/line-diff.js";
import { changedRegions } from "./changed-regions.js";

/**
 * The changes that bring our work into their text, in order: `before` counts their lines, and `after` ours. Regions of
 * the two sides that overlap or touch form one change, which is a conflict unless both sides wrote the same there.
 * The dashboard's editor runs this too, so it uses nothing of Node. With a letter for each line:
 *
 *     base    a b c d e f g
 *     ours    A b c D e F g
 *     theirs  a b c D e f G
 *
 * Only we changed `a`, so their `a` becomes `A`. Both made `d` into `D`, which leaves nothing to do. Our `F` touches
 * their `G`, so their `f G` against our `F g` is a conflict.
 */
export function* mergeLines(
  base: Lines,
  ours: Lines,
  theirs: Lines,
): Generator<{ change: LineChange; conflict: boolean }> {
  const [our, their] = [new Side(base, ours), new Side(base, theirs)];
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
    const [byUs, byThem] = [our.next !== ourNext, their.next !== theirNext];
    const change = { beforeStart, beforeEnd: end + their.growth, afterStart, afterEnd: end + our.growth };
    if (byUs && !(byThem && isEmpty(trimChange(theirs, ours, change)))) yield { change, conflict: byThem };
  }
}

function isEmpty({ beforeStart, beforeEnd, afterStart, afterEnd }: LineChange): boolean {
  return beforeStart === beforeEnd && afterStart === afterEnd;
}

/** One side's changed regions, taken in order. */
class Side {
  private readonly regions: LineChange[];
  private taken = 0;
  /** How many lines longer than the base the regions taken so far have made it. */
  growth = 0;
  /** Where the last region's core ends in the base. */
  changedUpTo = -1;

  constructor(
    private readonly base: Lines,
    private readonly lines: Lines,
  ) {
    this.regions = changedRegions(base, lines);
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

  /** A region without the unchanged lines at its edges. */
  private core(region: LineChange): LineChange {
    return trimChange(this.base, this.lines, region);
  }
}
