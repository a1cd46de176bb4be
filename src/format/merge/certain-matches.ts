import type { SameLine } from "../diff/line-diff.js";

/** The first `x` lines of one text and the first `y` of the other, which are `edits` insertions and deletions apart. */
interface Point {
  x: number;
  y: number;
  edits: number;
}

// Looking up a global is far slower inside a vm context, such as the one Jest runs code in.
const { abs, max, min } = Math;

/** Bounds the search's memory, at four bytes a cell. */
const MOST_CELLS = 16_000_000;

/**
 * How far into the first text each diagonal (x - y) gets with each number of edits. Filled in the order of Wu, Manber,
 * Myers and Miller's O(NP) comparison, in which a long insertion or deletion costs only its length.
 */
class Reach {
  private readonly rows: Int32Array[] = [];
  /** The diagonal on which both texts end. */
  private readonly goal: number;

  constructor(
    private readonly width: number,
    private readonly height: number,
    private readonly same: SameLine,
  ) {
    this.goal = width - height;
  }

  /** The fewest edits between the whole texts, or undefined if finding them takes too much memory. */
  fill(): number | undefined {
    const { goal, rows } = this;
    for (let detours = 0, cells = 0; ; detours++) {
      const edits = abs(goal) + 2 * detours;
      cells += edits + 1;
      if (cells > MOST_CELLS) return undefined;
      const row = new Int32Array(edits + 1);
      rows.push(row);
      const lowest = min(0, goal) - detours;
      for (let k = lowest; k < goal; k++) row[k - lowest] = this.advance(k, edits - (goal - k));
      for (let k = lowest + edits; k >= goal; k--) row[k - lowest] = this.advance(k, edits - (k - goal));
      if (this.furthest(goal, edits) >= this.width) return edits;
    }
  }

  /** Moves a point one step back along a shortest path. True if the step was over a matching pair of lines. */
  stepBack(point: Point, prefer: "deletion" | "insertion"): boolean {
    const { x, y, edits } = point;
    const canDelete = x > 0 && this.furthest(x - y - 1, edits - 1) >= x - 1;
    const canInsert = y > 0 && this.furthest(x - y + 1, edits - 1) >= x;
    const preferred = prefer === "deletion" ? canDelete : canInsert;
    // Where no edit leads here, a match must, and comparing the lines again is not needed.
    const matched = !preferred && (!(canDelete || canInsert) || (x > 0 && y > 0 && this.same(x - 1, y - 1)));
    const deleted = !matched && canDelete && (prefer === "deletion" || !canInsert);
    if (matched || deleted) point.x--;
    if (!deleted) point.y--;
    if (!matched) point.edits--;
    return matched;
  }

  private advance(diagonal: number, edits: number): number {
    let x = max(this.furthest(diagonal - 1, edits - 1) + 1, this.furthest(diagonal + 1, edits - 1));
    while (x < this.width && x - diagonal < this.height && this.same(x, x - diagonal)) x++;
    return x;
  }

  private furthest(diagonal: number, edits: number): number {
    if (edits < abs(diagonal)) return -1;
    const detours = (edits + abs(diagonal - this.goal) - abs(this.goal)) >> 1;
    return this.rows[detours]?.[diagonal - min(0, this.goal) + detours] ?? -1;
  }
}

/**
 * Visits, last to first, the pairs of lines that one shortest diff matches, and says whether every other shortest diff
 * matches them too. Diff libraries give one diff and cannot tell. All shortest paths lie between the one that prefers
 * deletions and the one that prefers insertions, so what those two share is certain. False if memory ran out.
 * From `a x x` to `a x`, the match of `a` is certain and that of `x` is not, since either `x` may be the one kept.
 */
export function visitMatches(
  width: number,
  height: number,
  same: SameLine,
  visit: (x: number, y: number, certain: boolean) => void,
): boolean {
  const reach = new Reach(width, height, same);
  const edits = reach.fill();
  if (edits === undefined) return false;

  const low = { x: width, y: height, edits };
  const high = { ...low };
  while (low.x > 0 && low.y > 0) {
    if (high.x + high.y > low.x + low.y) reach.stepBack(high, "insertion");
    else {
      const together = low.x === high.x && low.y === high.y;
      const certain = together && reach.stepBack(high, "insertion");
      if (reach.stepBack(low, "deletion")) visit(low.x, low.y, certain);
    }
  }
  return true;
}
