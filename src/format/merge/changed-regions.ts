import {
  costOfReading,
  type LineChange,
  type Lines,
  trimChange,
  wholeChange,
  withinBudget,
} from "../diff/line-diff.js";
import { sharedLines } from "../diff/shared-lines.js";
import { visitMatches } from "./certain-matches.js";

/** Bounds memory, since each region is an object and a file can have millions of lines. */
const MOST_REGIONS = 100_000;
const SPARE_COMPARISONS = 30_000_000;

/**
 * The stretches that changed, in order, each wide enough to hold its change wherever a diff might place it: a line
 * dropped from a run of like lines could have been any of them, so from `a x x x b` to `a x x b` the region is all
 * three `x`. Texts too costly to align are one region.
 */
export function changedRegions(before: Lines, after: Lines): LineChange[] {
  const beforeLines = sharedLines(before, after);
  const afterLines = sharedLines(after, before);
  const regions: LineChange[] = [];
  let [beforeEnd, afterEnd, matchesInside] = [before.count, after.count, 0];
  const closeRegion = (beforeStart: number, afterStart: number) => {
    if ((beforeStart < beforeEnd || afterStart < afterEnd) && regions.length <= MOST_REGIONS) {
      regions.push(narrow(before, after, { beforeStart, beforeEnd, afterStart, afterEnd }, matchesInside));
    }
    beforeEnd = beforeStart - 1;
    afterEnd = afterStart - 1;
    matchesInside = 0;
  };

  const budget = SPARE_COMPARISONS + 2 * costOfReading(before, after);
  const aligned = withinBudget(before, after, budget, (sameLine) =>
    visitMatches(
      beforeLines.length,
      afterLines.length,
      (x, y) => sameLine(beforeLines[x] ?? 0, afterLines[y] ?? 0),
      (x, y, certain) => {
        if (certain) closeRegion((beforeLines[x] ?? 0) + 1, (afterLines[y] ?? 0) + 1);
        else matchesInside++;
      },
    ),
  );
  closeRegion(0, 0);
  return aligned && regions.length <= MOST_REGIONS ? regions.reverse() : [wholeChange(before, after)];
}

/** A single replacement shows its own place even among like lines: from `x x x` to `x y x`, only the middle changed. */
function narrow(before: Lines, after: Lines, region: LineChange, matchesInside: number): LineChange {
  const core = trimChange(before, after, region);
  const trimmed = core.beforeStart - region.beforeStart + (region.beforeEnd - core.beforeEnd);
  const isReplacement = core.beforeStart < core.beforeEnd && core.afterStart < core.afterEnd;
  return isReplacement && trimmed === matchesInside ? core : region;
}
