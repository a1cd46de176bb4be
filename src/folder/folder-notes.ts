import { quote } from "../errors/refusal.js";

const MOST_LISTED = 20;
/** A SKILL.md below one of these is the skill's own material. */
const SAMPLES = /(?:^|\/)(?:assets|evals|examples?|fixtures|references?|samples?|templates?|tests?)\//i;

/** Paths for a sentence: the first few, quoted, and a count of the rest. */
export function listOf(paths: readonly string[]): string {
  const rest = paths.length - MOST_LISTED;
  return paths.slice(0, MOST_LISTED).map(quote).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

/** One note about some paths, or none if there are none. */
export function noteOn(paths: readonly string[], note: (list: string) => string): string[] {
  return paths.length === 0 ? [] : [note(listOf(paths))];
}

/** Says so if a skill's files, given by their paths, include other skills. */
export function noteInnerSkills(paths: readonly string[]): string[] {
  const folders = paths
    .filter((path) => /\/skill\.md$/i.test(path) && !SAMPLES.test(path))
    .map((path) => path.slice(0, path.lastIndexOf("/")));
  return noteOn(
    folders,
    (list) =>
      `It holds other skills, which count as its files: ${list}. To make them skills of their own, import ` +
      `its folder ${quote(folders[0]?.split("/")[0] ?? "")} and any like it, or remove the outer SKILL.md.`,
  );
}
