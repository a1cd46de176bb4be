import { randomBytes } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { basename } from "node:path";
import { digestOf } from "../../format/files/files.js";
import { hideSkills } from "./kept-files.js";
import type { SyncState } from "./state.js";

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
