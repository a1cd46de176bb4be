import { basename, posix, resolve } from "node:path";
import type { FileSet } from "../format/files.js";
import { findSkills, type Skipped } from "./find-skills.js";
import { type ReadableTree, readSkillFolder } from "./read-skill-folder.js";
import { describeFailure } from "./system-errors.js";
import { Tree } from "./tree.js";

export interface FoundSkill {
  /** The folder, relative to the directory and with "/"; "." if the directory itself is the skill. */
  source: string;
  folderName: string;
  /** Undefined for a folder at the top of the directory. */
  parentName: string | undefined;
  /** Reads the files only when asked, so that a scan holds one skill at a time. `notes` say what was left out. */
  read(): Promise<FileSet & { notes: string[] }>;
}

export interface Scan {
  /** Shallowest first, then by path, so that of two folders with one name the outer keeps it. */
  skills: FoundSkill[];
  /** Folders that could not be listed ("." for the directory itself) and links that were not followed. */
  skipped: Skipped[];
}

/** Finds the outermost folders that hold a SKILL.md. `exclude` takes absolute paths, such as the data directory. */
export async function scanDirectory(directory: string, options: { exclude?: readonly string[] } = {}): Promise<Scan> {
  try {
    return await scanTree(new Tree(directory, options.exclude ?? []), basename(resolve(directory)));
  } catch (error) {
    return { skills: [], skipped: [{ source: ".", message: unlisted(error) }] };
  }
}

export async function scanTree(tree: ReadableTree, rootName: string): Promise<Scan> {
  const { skills, skipped } = await findSkills(tree, unlisted);
  return {
    skills: skills.map(({ source, realPath }) => ({
      source,
      folderName: source === "." ? rootName : posix.basename(source),
      parentName: source.split("/").at(-2),
      read: () => readSkillFolder(tree, realPath),
    })),
    skipped,
  };
}

function unlisted(error: unknown): string {
  return `The folder could not be read: ${describeFailure(error)}.`;
}
