import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { SKILL_MD } from "../../format/files/files.js";
import type { SyncState } from "./state.js";

/** Some hosts search every subfolder for skills, so no file that sync keeps is named SKILL.md. */
const KEPT = ".kept";

export function isSkillMd(path: string): boolean {
  return basename(path).toLowerCase() === SKILL_MD.toLowerCase();
}

/** Copies files of a skill's folder into a new folder, and gives that. With no files, it makes none. */
export function keepCopies(state: SyncState, name: string, files: readonly { path: string }[]): string | undefined {
  if (files.length === 0) return undefined;
  const folder = mkdtempSync(state.path("kept", `${name.slice(0, 48).toWellFormed()}-`));
  try {
    for (const { path } of files) {
      const copy = join(folder, isSkillMd(path) ? path + KEPT : path);
      mkdirSync(dirname(copy), { recursive: true });
      copyFileSync(join(state.folderOf(name), path), copy);
    }
  } catch (error) {
    rmSync(folder, { recursive: true });
    throw error;
  }
  return folder;
}

export function hideSkills(folder: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) hideSkills(path);
    else if (isSkillMd(path)) renameSync(path, path + KEPT);
  }
}
