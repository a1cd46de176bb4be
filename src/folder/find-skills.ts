// Browsers load this file too, so it needs nothing of Node.

import { Refusal } from "../errors/refusal.js";
import { SKILL_MD } from "../format/files/paths.js";
import { ANY_PATH, GITIGNORE } from "./git/ignore-rules.js";
import { causeOf, type ReadableTree, rulesOf } from "./readable-tree.js";
import { isOnlyPath, STAND_IN_BYTES } from "./stand-ins.js";

export type TreeEntry = { name: string; linked: boolean; linkText?: string } & Resolved;

export type Resolved =
  | { kind: "file" | "folder"; realPath: string }
  /** `unread` marks what may stand for content, and so must never be taken as deleted. */
  | { kind: "left out"; reason: string; unread?: boolean };

export interface Folder {
  /** Relative to the tree's root and with "/"; "." for the root itself. */
  source: string;
  realPath: string;
  /** Where the last link on the way here led. */
  via?: string | undefined;
  /** The nearest .gitignore above, short of any link. */
  gitignore?: Gitignore | undefined;
}

export interface Gitignore {
  /** Its folder's source and a "/", or "" at the root. */
  prefix: string;
  realPath: string;
  outer: Gitignore | undefined;
}

export interface Skipped {
  source: string;
  message: string;
  /** Set where a rule was applied, and nothing went wrong. */
  byRule?: boolean;
}

export const ONLY_A_PATH = "it holds only a path, as when git checks a link out as a file";

const IGNORED = "Skipped, since git would ignore it. To import skills from it, name the folder itself.";

export type Found = { skills: Folder[]; skipped: Skipped[] };

/** Finds the outermost folders that hold a SKILL.md, at and below `from`, in the order of `outermostFirst`. */
export async function findSkills(tree: ReadableTree<Uint8Array>, from = tree.root): Promise<Found> {
  const found = await search(tree, from, false);
  // A .gitignore of "*" may list exceptions. If it hides every skill, it singles none out as private, and is
  // disregarded.
  const isAllHidden = found.skills.length === 0 && found.skipped.some(({ message }) => message === IGNORED);
  return isAllHidden ? search(tree, from, true) : found;
}

async function search(tree: ReadableTree<Uint8Array>, from: string, pastCatchAll: boolean): Promise<Found> {
  const skills: Folder[] = [];
  const skipped: Skipped[] = [];
  const folders: Folder[] = [{ source: ".", realPath: from }];
  const links: Folder[] = [];
  const searched = new Set<string>();
  const ownSkillMds = new Map<string, string>();
  const linkedSkillMds = new Map<Folder, string>();
  const hollow: Skipped[] = [];
  const notFollowed = (source: string, reason: string) =>
    skipped.push({ source, message: `Not followed: ${reason}.`, byRule: true });

  const skipIgnored = (source: string) => skipped.push({ source, message: IGNORED, byRule: true });

  /** Whether the search ends at this folder. */
  async function take(folder: Folder, skillMd: TreeEntry): Promise<boolean> {
    let reason: string | undefined;
    if (skillMd.kind === "left out") reason = skillMd.unread ? skillMd.reason : undefined;
    else if (await holdsOnlyPath(tree, skillMd.realPath).catch(() => false)) reason = ONLY_A_PATH;
    else if (skillMd.linked) linkedSkillMds.set(folder, skillMd.realPath);
    else ownSkillMds.set(skillMd.realPath, folder.source);
    if (reason) hollow.push({ source: folder.source, message: `Its SKILL.md was not read: ${reason}.` });
    else skills.push(folder);
    // A repository's root often links to the SKILL.md of a skill below it.
    return !reason || folder.source !== ".";
  }

  async function visit(folder: Folder, queue: Folder[]): Promise<unknown> {
    const { source, realPath, via } = folder;
    if (searched.has(realPath)) return notFollowed(source, "it leads to a folder that is scanned already");
    const entries = await tree.list(realPath);
    const skillMd = entries.find(isSkillMd);
    const isNamed = realPath === (via ?? from);
    if (skillMd && !isNamed && (await isIgnored(tree, folder, skillMd, pastCatchAll))) return skipIgnored(source);
    if (skillMd && (await take(folder, skillMd))) return;
    const prefix = sourcePrefixOf(folder);
    const own = entries.find(({ name, linked }) => name === GITIGNORE && !linked);
    const gitignore =
      own?.kind === "file" ? { prefix, realPath: own.realPath, outer: folder.gitignore } : folder.gitignore;
    for (const entry of entries) {
      const path = prefix + entry.name;
      if (entry.kind === "left out") {
        if (entry.unread && entry !== skillMd) notFollowed(path, entry.reason);
      } else if (entry.kind === "folder") {
        if (await isIgnored(tree, { ...folder, gitignore }, entry, pastCatchAll)) skipIgnored(path);
        else if (entry.linked) links.push({ source: path, realPath: entry.realPath, via: entry.realPath });
        else queue.push({ source: path, realPath: entry.realPath, via, gitignore });
      }
    }
    return searched.add(realPath);
  }

  // Links go last, so that a folder is searched under its own path. Both lists grow as they are walked.
  for (const queue of [folders, links]) {
    for (const folder of queue) {
      await visit(folder, queue).catch((error) =>
        skipped.push({ source: folder.source, message: unlisted(error, causeOf(tree, error)) }),
      );
    }
  }

  // A folder that only points at its namesake would compete with the real skill for the name.
  const real = skills.filter((folder) => {
    const original = ownSkillMds.get(linkedSkillMds.get(folder) ?? "");
    if (original === undefined || lastName(original) !== lastName(folder.source)) return true;
    notFollowed(folder.source, `its SKILL.md links to that of ${JSON.stringify(original)}, which is imported instead`);
    return false;
  });
  const names = new Set(real.map(({ source }) => lastName(source)));
  for (const one of hollow) {
    const isStandIn = one.source === "." ? real.length > 0 : names.has(lastName(one.source));
    skipped.push({ ...one, byRule: isStandIn });
  }
  return { skills: real.sort(outermostFirst), skipped: skipped.sort(outermostFirst) };
}

export function isSkillMd({ name, kind }: TreeEntry): boolean {
  return kind !== "folder" && name.toLowerCase() === SKILL_MD.toLowerCase();
}

export function sourcePrefixOf({ source }: Folder): string {
  return source === "." ? "" : `${source}/`;
}

function lastName(source: string): string {
  return source.slice(source.lastIndexOf("/") + 1).toLowerCase();
}

const RETIRED_WORD =
  "(?:archived?|archives|attic|backups?|bak|deprecated|disabled|legacy|obsolete|old|retired|trash|unused)";
/** The word may have marks, a date or "skills" around it, as in "_old", "backup-2024" and "skills.bak". */
const RETIRED = new RegExp(
  `^[\\W\\d_]*(?:z+[\\W_]+)?(?:skills[\\W_]+)?${RETIRED_WORD}(?:[\\W_]+skills)?[\\W\\d_]*$`,
  "i",
);

/**
 * Whether a skill lies in a hidden or plainly retired folder. A hidden folder with `skills` below it is where an agent
 * host keeps its live ones, and a skill's own folder may well be called "backup".
 */
export function isRetired(source: string): boolean {
  if (source === ".") return false;
  const names = source.split("/");
  return (
    names.slice(0, -1).some((name) => RETIRED.test(name)) ||
    names.slice(names.lastIndexOf("skills") + 1).some((name) => name.startsWith("."))
  );
}

/** Live before retired, then shallowest first, then by path: of two folders with one name, the first keeps it. */
export function outermostFirst(a: { source: string }, b: { source: string }): number {
  return (
    Number(isRetired(a.source)) - Number(isRetired(b.source)) ||
    a.source.split("/").length - b.source.split("/").length ||
    (a.source < b.source ? -1 : 1)
  );
}

/** A single top folder is named for the download, as in "tidy-main" or "tidy (1)", so sources start below it. */
export async function searchZip(tree: ReadableTree<Uint8Array>, zipName: string) {
  const [first, ...others] = (await tree.list(tree.root)).filter(({ kind }) => kind !== "left out");
  const top = first?.kind === "folder" && others.length === 0 ? first : undefined;
  const found = await findSkills(tree, top?.realPath);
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

async function isIgnored(tree: ReadableTree<Uint8Array>, folder: Folder, entry: TreeEntry, pastCatchAll: boolean) {
  if (tree.ignores) return tree.ignores(folder, entry, pastCatchAll);
  const rules = await rulesOf(tree, folder.gitignore);
  const path = sourcePrefixOf(folder) + entry.name + (entry.kind === "folder" ? "/" : "");
  return (pastCatchAll ? rules.sparing(ANY_PATH) : rules).ignores(path);
}

/** A SKILL.md that cannot be read is reported with its skill, so a caller takes a failure as false. */
async function holdsOnlyPath(tree: ReadableTree<Uint8Array>, realPath: string): Promise<boolean> {
  return (await tree.measure(realPath)).size <= STAND_IN_BYTES && isOnlyPath(await tree.read(realPath));
}
