import { basename, posix, resolve } from "node:path";
import { Refusal } from "../errors/refusal.js";
import { describeFailure } from "../errors/system-errors.js";
import { digestOf, type FileEntry } from "../format/files/files.js";
import { type Found, findSkills, type Skipped, unlisted } from "./find-skills.js";
import { Checkouts } from "./git/checkouts.js";
import { readSkillFolder, type SkillFolder } from "./read-skill-folder.js";
import type { ReadableTree } from "./readable-tree.js";
import { Tree, type TreeOptions } from "./tree.js";

export interface FoundSkill {
  /** The folder, relative to the directory and with "/"; "." if the directory itself is the skill. */
  source: string;
  folderName: string;
  /** Undefined for a folder at the top of the directory. */
  parentName: string | undefined;
  /**
   * Reads the files only when asked, so that a scan holds one skill at a time. `held` are the paths that the skill has
   * already, which are read even if they would otherwise stay local.
   */
  read(held?: ReadonlySet<string>): Promise<SkillFolder>;
}

export interface Scan {
  /** In the order of `outermostFirst`. */
  skills: FoundSkill[];
  /** Folders that could not be listed ("." for the directory itself) and links that were not followed. */
  skipped: Skipped[];
}

/**
 * Finds the skills in a server's own directory, untracked files and all. A server may have no git, and then goes by
 * the .gitignore files. `withoutGit` does so in any case.
 */
export async function scanDirectory(
  directory: string,
  options: TreeOptions & { withoutGit?: boolean } = {},
): Promise<Scan> {
  try {
    const tree = new Tree(directory, options, options.withoutGit ? undefined : new Checkouts(false));
    return scanOf(tree, await findSkills(tree), basename(resolve(directory)), true);
  } catch (error) {
    return { skills: [], skipped: [{ source: ".", message: unlisted(error, describeFailure(error)) }] };
  }
}

/** Makes what a search found readable. With `add`, files that git does not track yet are read too. */
export function scanOf(tree: ReadableTree, { skills, skipped }: Found, rootName: string, add = false): Scan {
  return {
    skills: skills.map((folder) => ({
      source: folder.source,
      folderName: folder.source === "." ? rootName : posix.basename(folder.source),
      parentName: folder.source.split("/").at(-2),
      read: (held) => readSkillFolder(tree, folder, add, held),
    })),
    skipped,
  };
}

/** There is no `folder` if it could not be read, and `notes` then say why. */
export type Surveyed = FoundSkill & { fingerprint: string; folder?: Omit<SkillFolder, "blobs">; notes: string[] };

/** Reads a skill and lets go of its bytes, since naming needs to know them all first. */
export async function survey(found: FoundSkill): Promise<Surveyed> {
  try {
    const { blobs, ...folder } = await found.read();
    return { ...found, fingerprint: fingerprintOf(folder.files), folder, notes: folder.notes };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { ...found, fingerprint: found.source, notes: [error.message] };
  }
}

export function fingerprintOf(files: readonly FileEntry[]): string {
  return digestOf(JSON.stringify(files.map(({ path, digest, executable }) => [path, digest, executable])));
}
