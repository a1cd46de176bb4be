import { constants } from "node:fs";
import { checkFileCount, checkFileSize, checkFiles, checkSkillSize } from "../format/check-files.js";
import { byPath, describeFile, type FileEntry, type FileSet, SKILL_MD } from "../format/files.js";
import { limits } from "../format/limits.js";
import { parsePath } from "../format/paths.js";
import { quote, Refusal, refuse } from "../format/refusal.js";
import { checkSkillMd } from "../format/skill-md.js";
import type { Listable } from "./find-skills.js";
import { shareEventLoop } from "./share-event-loop.js";
import { describeFailure } from "./system-errors.js";
import { contains } from "./tree.js";

export interface ReadableTree extends Listable {
  hasMoved?(realPath: string): boolean;
  measure(realPath: string): { size: number; mode: number };
  read(realPath: string): Buffer | Promise<Buffer>;
}

interface Located {
  path: string;
  realPath: string;
}

/** Links can make a few folders look like millions. */
const MAX_FOLDERS = 2 * limits.skillFiles;

/** Reads a whole skill or refuses it: importing it without a file that could not be read would delete that file. */
export async function readSkillFolder(tree: ReadableTree, folder: string): Promise<FileSet & { notes: string[] }> {
  if (await orRefuse(".", () => tree.hasMoved?.(folder))) {
    refuse("INVALID_INPUT", "The folder was replaced by a link during the scan. Scan again.");
  }
  const { located, notes } = await locateFiles(tree, folder);
  if (!located.some(({ path }) => path === SKILL_MD)) {
    refuse("SKILL_MD_REQUIRED", [`There is no ${SKILL_MD} to read.`, ...notes].join(" "), { path: SKILL_MD });
  }

  const measured = [];
  for (const file of located) {
    const { size, mode } = await orRefuse(file.path, () => tree.measure(file.realPath));
    checkFileSize(file.path, size);
    measured.push({ ...file, size, executable: (mode & constants.S_IXUSR) !== 0 });
  }
  checkSkillSize(measured.reduce((total, { size }) => total + size, 0));

  const files: FileEntry[] = [];
  const blobs = new Map<string, Buffer>();
  for (const { path, realPath, executable } of measured) {
    const bytes = await orRefuse(path, () => tree.read(realPath));
    if (path === SKILL_MD) checkSkillMd(bytes);
    const file = describeFile(path, bytes, executable);
    files.push(file);
    blobs.set(file.digest, bytes);
  }
  checkFiles(files.sort(byPath));
  return { files, blobs, notes };
}

async function locateFiles(tree: Listable, root: string): Promise<{ located: Located[]; notes: string[] }> {
  const located: Located[] = [];
  const notes: string[] = [];
  let folders = 0;

  async function walk(folder: string, prefix: string, trail: readonly string[]): Promise<void> {
    if (++folders > MAX_FOLDERS) {
      refuse("LIMIT_EXCEEDED", `The skill is over the limit of ${MAX_FOLDERS} folders. Leave some out.`);
    }
    for (const entry of await orRefuse(prefix || ".", () => tree.list(folder))) {
      const path = prefix + entry.name;
      if (entry.kind === "left out") {
        notes.push(`Left out ${quote(path)}: ${entry.reason}.`);
      } else if (entry.kind === "file") {
        checkFileCount(located.push({ path: parsePath(path), realPath: entry.realPath }));
      } else if (entry.linked && trail.some((passed) => contains(entry.realPath, passed))) {
        notes.push(`Left out ${quote(path)}: it links to a folder that holds it.`);
      } else {
        await walk(entry.realPath, `${path}/`, [...trail, entry.realPath]);
      }
    }
  }

  await walk(root, "", [root]);
  return { located, notes };
}

async function orRefuse<T>(path: string, read: () => T | Promise<T>): Promise<T> {
  await shareEventLoop();
  try {
    return await read();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    return refuse("INVALID_INPUT", `${quote(path)} could not be read: ${describeFailure(error)}.`, { path });
  }
}
