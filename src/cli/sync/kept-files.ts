import { randomBytes } from "node:crypto";
import {
  copyFileSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { digestOf, SKILL_MD } from "../../format/files/files.js";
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

function hideSkills(folder: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) hideSkills(path);
    else if (isSkillMd(path)) renameSync(path, path + KEPT);
  }
}

/**
 * Takes something out of a skill's folder without deleting it, since a program that has it open may yet write to it.
 * Its new name starts with the digest that it should have.
 */
export function setAside(
  state: SyncState,
  name: string,
  path: string,
  digest = "sha256:unknown",
  knownAs = path,
): void {
  if (!lstatSync(path, { throwIfNoEntry: false })) return;
  const hint = `${name.slice(0, 24)}-${basename(knownAs).slice(-24)}`.toWellFormed();
  const label = `${digest.slice("sha256:".length)}-${hint}.${randomBytes(4).toString("hex")}`;
  renameSync(path, state.path("replaced", label));
}

/** Deletes what was set aside at least `ageMs` ago and has not changed. Gives the paths where the rest is now kept. */
export function* sweepReplaced(state: SyncState, ageMs: number): Generator<string> {
  for (const label of readdirSync(state.path("replaced"))) {
    const path = state.path("replaced", label);
    const stats = lstatSync(path);
    if (ageMs > 0 && Date.now() - stats.ctimeMs < ageMs) continue;
    const [hex, ...hint] = label.split("-");
    const holdsNothingNew = stats.isDirectory()
      ? readdirSync(path).length === 0
      : stats.isFile() && digestOf(readFileSync(path)) === `sha256:${hex}`;
    if (holdsNothingNew) {
      rmSync(path, { recursive: true });
      continue;
    }
    if (stats.isDirectory()) hideSkills(path);
    const target = state.path("kept", hint.join("-"));
    renameSync(path, target);
    yield target;
  }
}
