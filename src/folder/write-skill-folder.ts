import { randomUUID } from "node:crypto";
import { closeSync, lstatSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { quote, refuse } from "../errors/refusal.js";
import { checkNewNames, checkPathConflicts, parsePath } from "../format/files/paths.js";
import { shareEventLoop } from "../util/share-event-loop.js";

export interface FileBytes {
  path: string;
  bytes: Uint8Array;
  executable: boolean;
}

/**
 * Writes files into `folder`, which is made if need be. A file or link in a file's place is replaced, and other files
 * stay. A bad path, or a link in a folder's place, is refused before anything is written. If a file cannot be written,
 * what was written is taken back.
 */
export async function writeSkillFolder(folder: string, files: readonly FileBytes[]): Promise<void> {
  const subfolders = checkDestination(folder, files);
  const made: string[] = [];
  const replacements: [staged: string, target: string][] = [];
  // Other skills may be going into the same parent, so a failure here must not remove it.
  mkdirSync(dirname(resolve(folder)), { recursive: true });
  try {
    for (const subfolder of subfolders) if (mkdirSync(subfolder, { recursive: true })) made.push(subfolder);
    for (const { path, bytes, executable } of files) {
      await shareEventLoop();
      const target = join(folder, path);
      const isTaken = lstatSync(target, { throwIfNoEntry: false });
      const written = isTaken ? join(dirname(target), `.skillwire-${randomUUID()}`) : target;
      const descriptor = openSync(written, "wx", executable ? 0o777 : 0o666);
      made.push(written);
      try {
        writeFileSync(descriptor, bytes);
      } finally {
        closeSync(descriptor);
      }
      if (isTaken) replacements.push([written, target]);
    }
    // Nothing is replaced until all is on disk. Renaming replaces a link, where opening would follow it.
    for (const [staged, target] of replacements) renameSync(staged, target);
  } catch (error) {
    for (const path of made) rmSync(path, { recursive: true, force: true });
    throw error;
  }
}

/** Refuses files that would not land inside `folder`. Returns the folders that they need, outermost first. */
export function checkDestination(folder: string, files: readonly { path: string }[]): string[] {
  checkPlainPaths(files);
  const folders = new Set([resolve(folder)]);
  for (const { path } of files) {
    for (const { index } of path.matchAll(/\//g)) folders.add(resolve(folder, path.slice(0, index)));
  }
  for (const needed of folders) {
    if (lstatSync(needed, { throwIfNoEntry: false })?.isDirectory() === false) {
      refuse("PATH_CONFLICT", `${needed} is a link or a file, where a folder is needed. Move it away.`);
    }
  }
  for (const { path } of files) {
    if (lstatSync(join(folder, path), { throwIfNoEntry: false })?.isDirectory()) {
      refuse("PATH_CONFLICT", `${join(folder, path)} is a folder, where a file is needed. Move it away.`);
    }
  }
  return [...folders];
}

/** Paths from a server get no more trust than those sent to one. */
export function checkPlainPaths(files: readonly { path: string }[]): void {
  for (const { path } of files) {
    if (parsePath(path) !== path) refuse("INVALID_PATH", `The path ${quote(path)} is not in its plain form.`);
  }
  checkNewNames(files);
  checkPathConflicts(files.map(({ path }) => path));
}
