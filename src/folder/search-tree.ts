// Browsers load this file too, so it needs nothing of Node.
import { Refusal } from "../errors/refusal.js";
import { type Folder, findSkills, type Skipped, type TreeEntry } from "./find-skills.js";
import { ANY_PATH } from "./git/ignore-rules.js";
import { causeOf, type ReadableTree, rulesOf } from "./readable-tree.js";
import { isOnlyPath, STAND_IN_BYTES } from "./stand-ins.js";

/** Finds the skills at and below `from`, telling each real SKILL.md from one that stands for a link. */
export function searchTree(tree: ReadableTree<Uint8Array>, from = tree.root) {
  return findSkills(tree, {
    from,
    ignores: (...question) => tree.ignores?.(...question) ?? isIgnoredByFiles(tree, ...question),
    unlisted: (error) => unlisted(error, causeOf(tree, error)),
    // A SKILL.md that cannot be read is reported with its skill.
    isOnlyPath: (realPath) => holdsOnlyPath(tree, realPath).catch(() => false),
  });
}

/** A single top folder is named for the download, as in "tidy-main" or "tidy (1)", so sources start below it. */
export async function searchZip(tree: ReadableTree<Uint8Array>, zipName: string) {
  const [first, ...others] = (await tree.list(tree.root)).filter(({ kind }) => kind !== "left out");
  const top = first?.kind === "folder" && others.length === 0 ? first : undefined;
  const found = await searchTree(tree, top?.realPath);
  const rootName = top?.name ?? zipName;
  return { ...found, rootName, root: top && found.skills[0]?.source !== "." ? `${zipName}/${rootName}` : rootName };
}

export function whyNoSkills(skipped: readonly Skipped[]): string {
  const cause = skipped.find(({ byRule }) => !byRule) ?? skipped[0];
  return cause ? `${cause.source}: ${cause.message}` : "A skill is a folder with a SKILL.md.";
}

export function unlisted(error: unknown, cause: string): string {
  return error instanceof Refusal ? error.message : `The folder could not be read: ${cause}.`;
}

async function isIgnoredByFiles(
  tree: ReadableTree<Uint8Array>,
  { source, gitignore }: Folder,
  { name, kind }: TreeEntry,
  pastCatchAll: boolean,
): Promise<boolean> {
  const rules = await rulesOf(tree, gitignore);
  const path = `${source === "." ? "" : `${source}/`}${name}${kind === "folder" ? "/" : ""}`;
  return (pastCatchAll ? rules.sparing(ANY_PATH) : rules).ignores(path);
}

async function holdsOnlyPath(tree: ReadableTree<Uint8Array>, realPath: string): Promise<boolean> {
  return (await tree.measure(realPath)).size <= STAND_IN_BYTES && isOnlyPath(await tree.read(realPath));
}
