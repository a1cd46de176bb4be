import { distance } from "fastest-levenshtein";

/** Comparing lines for likeness is quadratic, so it looks at only so many, and only so far along each. */
const COMPARED = { lines: 200, characters: 200 };

/**
 * Whether `edited` looks as if it was made from `older` and not from `current`: it has none of the lines added since,
 * and has a line that was removed since. Where lines were only added, their absence is all there is to go by. That
 * counts only if `distrustDeletion` is set, and not if one of them seems to have been reworded.
 * Given `newer`, only the change from `older` to that text is looked for, as far as `current` still has it.
 */
export function undoesChange(
  older: Buffer,
  current: Buffer,
  edited: Buffer,
  distrustDeletion: boolean,
  newer = current,
): boolean {
  const [then, now, mine] = [linesOf(older), linesOf(current), linesOf(edited)];
  const next = newer === current ? now : linesOf(newer);
  const added = without(now, then).filter((line) => next.has(line));
  const removed = without(then, now).filter((line) => !next.has(line));
  if (added.some((line) => mine.has(line))) return false;
  if (removed.length > 0) return removed.some((line) => mine.has(line));
  if (!distrustDeletion || added.length === 0 || ![...then].some((line) => mine.has(line))) return false;
  const written = sample(without(mine, now));
  return !sample(added).some((a) => written.some((b) => 2 * distance(a, b) < Math.max(a.length, b.length)));
}

function linesOf(bytes: Buffer): Set<string> {
  const lines = bytes.toString().split("\n");
  return new Set(lines.map((line) => line.trimEnd()).filter(Boolean));
}

function without(lines: ReadonlySet<string>, others: ReadonlySet<string>): string[] {
  return [...lines].filter((line) => !others.has(line));
}

function sample(lines: string[]): string[] {
  return lines.slice(0, COMPARED.lines).map((line) => line.slice(0, COMPARED.characters));
}
