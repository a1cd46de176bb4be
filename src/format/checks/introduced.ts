import type { ChangedText } from "./changed-text.js";

/** Something found in a text. Two with the same `identity` are the same thing, wherever they are. */
export interface Sighting {
  index: number;
  identity: string;
  /** What it is, in words that repeat none of it. */
  what: string;
}

export type Detector = (text: string) => Iterable<Sighting>;

export interface Introduced {
  path: string;
  line: number;
  what: string;
}

/** The most that one check reports of one save. */
export const MOST_REPORTED = 20;

/**
 * What the files hold more often after a save than before it. All files are counted together, so what moves from one to
 * another is not new, while a copy is.
 */
export function introduced(files: readonly ({ path: string } & ChangedText)[], detect: Detector): Introduced[] {
  const found = new Map<string, Introduced>();
  let held: Map<string, number> | undefined;
  for (const { path, after } of files) {
    for (const { text, lineAt } of after) {
      for (const { index, identity, what } of detect(text)) {
        // Nearly every save has nothing to find, and then the old text is never read.
        held ??= countSightings(files, detect);
        const count = held.get(identity) ?? 0;
        if (count > 0) {
          held.set(identity, count - 1);
          continue;
        }
        const line = lineAt(index);
        found.set(`${line} ${what} ${path}`, { path, line, what });
        if (found.size === MOST_REPORTED) return [...found.values()];
      }
    }
  }
  return [...found.values()];
}

function countSightings(files: readonly ChangedText[], detect: Detector): Map<string, number> {
  const counts = new Map<string, number>();
  for (const bytes of files.flatMap(({ before }) => before)) {
    for (const { identity } of detect(bytes.toString())) counts.set(identity, (counts.get(identity) ?? 0) + 1);
  }
  return counts;
}
