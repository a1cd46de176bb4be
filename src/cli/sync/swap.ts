import * as fs from "node:fs";
import { dirname, join, sep } from "node:path";
import { digestOf, SKILL_MD } from "../../format/files/files.js";
import { isName } from "../../format/names.js";
import { setAside } from "./kept-files.js";
import { type Change, changesBetween, type ListedFile, parentsOf, wrongBytes } from "./listed-version.js";
import { atPath, type NewBase, type SyncState } from "./state.js";

/*
 * Node cannot exchange two folders in one step. So a skill's folder is moved out of sight, checked for late edits,
 * changed by renames alone, and moved back. It stays the same folder: what sync does not manage never leaves it, and
 * shells and editors that are inside it stay there. Every step can be taken again after a kill, and taken back
 * if a later one fails.
 */

interface Plan {
  name: string;
  steps: Change[];
  base: NewBase;
}

/** A name that is too long, or that runs through a file, is no more there than one that is missing. */
function statOf(path: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (["ENAMETOOLONG", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

const digestOnDisk = (file: ListedFile | undefined) => file?.digestOnDisk ?? file?.digest;

/**
 * False, with nothing changed, if a file that would be replaced is no longer as it was read. A failure changes nothing.
 * `from` is the folder as it was read, or undefined if there was none. `blobs` has the files that change, by digest.
 */
export function swapFolder(
  state: SyncState,
  name: string,
  from: readonly ListedFile[] | undefined,
  to: readonly ListedFile[],
  blobs: ReadonlyMap<string, Uint8Array>,
  base: NewBase,
): boolean {
  finishSwap(state);
  const steps = changesBetween(from ?? [], to).sort(
    (a, b) => Number(a.path === SKILL_MD) - Number(b.path === SKILL_MD),
  );
  if (from && steps.length === 0) {
    state.setBase(name, base);
    return true;
  }
  const work = (file: string) => state.path("work", file);
  const [plan, folder] = [{ name, steps, base }, state.folderOf(name)];
  try {
    for (const [index, { path, after }] of steps.entries()) {
      if (!after) continue;
      const bytes = blobs.get(after.digest);
      if (!bytes) throw wrongBytes(path);
      const options = { mode: after.executable ? 0o777 : 0o666, flag: "wx", flush: !!from };
      atPath(join(folder, path), () => fs.writeFileSync(work(`${index}`), bytes, options));
    }
    if (!from) return createFolder(state, plan);

    atPath(folder, () => fs.writeFileSync(work("plan"), JSON.stringify(plan), { flush: true }));
    if (!isAsRead(folder, steps)) return false;
    state.beforeMoving?.(name);
    atPath(folder, () => fs.renameSync(folder, work("folder")));
    if (!isAsRead(work("folder"), steps)) return false;
    atPath(folder, () => fs.writeFileSync(work("checked"), ""));
    applyOrUndo(state, plan);
    return true;
  } finally {
    finishSwap(state);
  }
}

/** Completes a swap that passed its check, undoes any other, and clears the staged files. */
export function finishSwap(state: SyncState): void {
  const work = (file: string) => state.path("work", file);
  if (statOf(work("folder"))?.isDirectory()) {
    const plan: Plan = JSON.parse(fs.readFileSync(work("plan"), "utf8"));
    if (!isName(plan.name) || !plan.steps.every(({ path }) => staysInside(work("folder"), path))) {
      throw new Error(
        `${work("plan")} leads outside its skill's folder, so sync did not write it. Move ${work("")} away.`,
      );
    }
    try {
      if (statOf(work("checked"))) applyOrUndo(state, plan);
    } catch (error) {
      // If the failure lasts, it is reported when this skill's turn comes.
      if (statOf(work("checked"))) throw error;
    }
    if (statOf(work("undoing"))) undo(state, plan);
    for (const [index, { path, before }] of plan.steps.entries()) {
      setAside(state, plan.name, work(`old-${index}`), digestOnDisk(before), path);
    }
    if (plan.base.files.length > 0 || !removeIfEmpty(work("folder"))) {
      while (!moveIfFree(work("folder"), state.folderOf(plan.name))) {
        setAside(state, plan.name, state.folderOf(plan.name));
      }
    }
  }
  for (const file of fs.readdirSync(work(""))) fs.rmSync(work(file), { recursive: true });
}

/** On a failure it leaves the mark that has `finishSwap` undo the steps. Renaming the mark needs no free space. */
function applyOrUndo(state: SyncState, plan: Plan): void {
  const work = (file: string) => state.path("work", file);
  try {
    if (!statOf(work("deleted"))) deleteFiles(state, work("folder"), plan);
    // From here on, a deleted path may be in use again, as a folder or in another letter case.
    if (plan.steps.some(({ after }) => !after)) fs.writeFileSync(work("deleted"), "");
    placeFiles(state, work("folder"), plan);
    state.setBase(plan.name, plan.base);
  } catch (error) {
    fs.renameSync(work("checked"), work("undoing"));
    throw error;
  }
  fs.rmSync(work("checked"));
}

function undo(state: SyncState, { steps }: Plan): void {
  const work = (file: string) => state.path("work", file);
  for (const [index, { path, before, after }] of steps.entries()) {
    const [staged, target] = [work(`${index}`), join(work("folder"), path)];
    // A new file stays if the one that it replaced is not here to go back.
    if (!after || (before && !statOf(work(`old-${index}`)))) continue;
    if (!statOf(staged) && statOf(target)?.isFile()) fs.renameSync(target, staged);
    for (const parent of parentsOf(path).reverse()) removeIfEmpty(join(work("folder"), parent));
  }
  for (const [index, { path }] of steps.entries()) {
    const [old, target] = [work(`old-${index}`), join(work("folder"), path)];
    if (!statOf(old) || statOf(target)) continue;
    fs.mkdirSync(dirname(target), { recursive: true });
    fs.renameSync(old, target);
  }
}

/** A plan on disk may have come with a cloned repository or an unpacked archive. */
function staysInside(folder: string, path: string): boolean {
  const parents = parentsOf(path.replaceAll(sep, "/")).map((parent) => join(folder, parent));
  const obstacle = parents.find((parent) => !statOf(parent)?.isDirectory());
  return !path.split(/[/\\]/).includes("..") && !(obstacle && statOf(obstacle)?.isSymbolicLink());
}

function createFolder(state: SyncState, plan: Plan): boolean {
  const [staged, target] = [state.path("work", "new"), state.folderOf(plan.name)];
  if (statOf(target)) return false;
  const previous = state.baseOf(plan.name);
  fs.mkdirSync(staged);
  // The base goes first: with no folder it means a local delete, which the next run makes good.
  state.setBase(plan.name, plan.base);
  let created = false;
  try {
    placeFiles(state, staged, plan);
    created = moveIfFree(staged, target);
  } finally {
    if (!created) state.setBase(plan.name, previous);
  }
  return created;
}

/** Throws if the folder could not take the change, which is better known before any of it is made. */
function isAsRead(folder: string, steps: readonly Change[]): boolean {
  if (!statOf(folder)?.isDirectory()) return false;
  fs.accessSync(folder, fs.constants.W_OK);
  const deleted = new Set(steps.flatMap(({ path, after }) => (after ? [] : path.toLowerCase())));
  return steps.every(({ path, before }) => {
    for (const parent of parentsOf(path)) {
      const stats = statOf(join(folder, parent));
      if (!stats?.isDirectory()) return !before && (!stats || deleted.has(parent.toLowerCase()));
      fs.accessSync(join(folder, parent), fs.constants.W_OK);
    }
    const stats = statOf(join(folder, path));
    if (!before) return !stats || stats.isDirectory() || deleted.has(path.toLowerCase());
    return stats?.isFile() && digestOf(fs.readFileSync(join(folder, path))) === digestOnDisk(before);
  });
}

function deleteFiles(state: SyncState, folder: string, { name, steps }: Plan): void {
  for (const [index, { path, after }] of steps.entries()) {
    if (after) continue;
    atPath(join(state.folderOf(name), path), () => {
      takeOut(state, join(folder, path), index);
      for (const parent of parentsOf(path).reverse()) removeIfEmpty(join(folder, parent));
    });
  }
}

function placeFiles(state: SyncState, folder: string, { name, steps }: Plan): void {
  for (const [index, { path, after }] of steps.entries()) {
    const [staged, target] = [state.path("work", `${index}`), join(folder, path)];
    if (!after || !statOf(staged)) continue;
    atPath(join(state.folderOf(name), path), () => {
      if (path.includes("/")) fs.mkdirSync(dirname(target), { recursive: true });
      takeOut(state, target, index);
      fs.renameSync(staged, target);
    });
  }
}

/** What a step replaces waits beside the plan until the whole swap has worked. */
function takeOut(state: SyncState, path: string, step: number): void {
  if (statOf(path)) fs.renameSync(path, state.path("work", `old-${step}`));
}

function removeIfEmpty(folder: string): boolean {
  if (!statOf(folder)?.isDirectory() || fs.readdirSync(folder).length > 0) return false;
  fs.rmdirSync(folder);
  return true;
}

function moveIfFree(folder: string, target: string): boolean {
  try {
    fs.renameSync(folder, target);
    return true;
  } catch (error) {
    if (statOf(target)) return false;
    throw error;
  }
}
