import { setImmediate } from "node:timers/promises";
import { type Problem, quote, Refusal, refuse } from "../../errors/refusal.js";
import { MiB } from "../../util/sizes.js";
import { checkFileCount, checkFiles, checkSizes, checkSkillSize } from "../files/check-files.js";
import { decodeContent, type FileInput } from "../files/file-input.js";
import { byPath, describeFile, type FileEntry, type FileSet, type ReadBytes, SKILL_MD } from "../files/files.js";
import { refuseMissingFile } from "../files/missing-file.js";
import { findFile, parsePath } from "../files/paths.js";
import { limits } from "../limits.js";
import { EditAllowance } from "./edit-allowance.js";
import { applyEdits, type Edit } from "./edits.js";

export type { FileInput };

export interface Changes {
  fileEdits?: readonly { path: string; edits: readonly Edit[] }[] | null;
  fileChanges?: readonly FileInput[] | null;
  deleteFiles?: readonly string[] | null;
}

/** All that a call asks of one path. */
interface Request {
  /** The base's file at this path. */
  file?: FileEntry;
  edits?: Edit[];
  inputs: FileInput[];
  deleted: boolean;
}

/** Guessing at a mistyped path reads every path, so only a call's first problems get a guess. */
const PROBLEMS_WITH_GUESSES = 5;

/** The files that `changes` make of `base`, which is in path order. Refuses with the first failure in each file. */
export async function applyChanges(base: readonly FileEntry[], changes: Changes, read: ReadBytes): Promise<FileSet> {
  checkCounts(changes);
  const problems: Problem[] = [];
  const requests = groupByPath(base, changes, problems);

  const files = base.slice();
  const blobs = new Map<string, Buffer>();
  let pathsChanged = base.length === 0;
  let written = 0;
  const allowance = new EditAllowance();
  for (const [path, request] of requests) {
    const { file, inputs } = request;
    try {
      const bytes = await fulfil(path, request, problems.length < PROBLEMS_WITH_GUESSES ? base : [], read, allowance);
      if (file && !bytes) files.splice(files.indexOf(file), 1);
      if (!file || !bytes) pathsChanged = true;
      if (!bytes) continue;
      const entry = describeFile(path, bytes, inputs[0]?.executable ?? file?.executable ?? false);
      files[file ? files.indexOf(file) : files.length] = entry;
      if (entry.digest !== file?.digest) blobs.set(entry.digest, bytes);
      written += bytes.length;
      // Other requests get a turn between large files.
      if (bytes.length > MiB) await setImmediate();
    } catch (error) {
      problems.push(...problemsOf(error));
    }
    checkSkillSize(written);
    if (allowance.exceeded) break;
  }
  if (problems.length > 0) throw new Refusal(problems);

  // The base's paths have been checked, and checking thousands again would dwarf a small edit.
  if (pathsChanged) checkFiles(files.sort(byPath));
  else checkSizes(files);
  return { files, blobs };
}

function checkCounts({ fileEdits, fileChanges, deleteFiles }: Changes): void {
  const edits = fileEdits?.reduce((sum, entry) => sum + Math.max(1, entry.edits.length), 0) ?? 0;
  if (edits > limits.editsPerCall) {
    const message = `${edits} edits is over the limit of ${limits.editsPerCall} in a call. Send them in several calls.`;
    refuse("LIMIT_EXCEEDED", message);
  }
  checkFileCount(Math.max(fileChanges?.length ?? 0, deleteFiles?.length ?? 0));
}

function problemsOf(error: unknown): readonly Problem[] {
  if (error instanceof Refusal) return error.problems;
  throw error;
}

function groupByPath(base: readonly FileEntry[], changes: Changes, problems: Problem[]): Map<string, Request> {
  const requests = new Map<string, Request>();
  const requestFor = (input: string, lookUp: (path: string) => FileEntry | undefined): Request => {
    const request: Request = { inputs: [], deleted: false };
    try {
      const typed = parsePath(input);
      request.file = lookUp(typed);
      const path = request.file?.path ?? typed;
      const earlier = requests.get(path);
      if (earlier) return earlier;
      requests.set(path, request);
    } catch (error) {
      problems.push(...problemsOf(error));
    }
    return request;
  };
  const inAnyForm = (path: string) => findFile(base, path);
  // A whole file under another Unicode form is a new file, so that it conflicts rather than overwrites.
  const exactly = (path: string) => base.find((file) => file.path === path);

  for (const { path, edits } of changes.fileEdits ?? []) {
    const request = requestFor(path, inAnyForm);
    request.edits = [...(request.edits ?? []), ...edits];
  }
  for (const input of changes.fileChanges ?? []) requestFor(input.path, exactly).inputs.push(input);
  for (const path of changes.deleteFiles ?? []) requestFor(path, inAnyForm).deleted = true;
  return requests;
}

/** The path's new bytes, or null if it is deleted. */
async function fulfil(
  path: string,
  { file, edits, inputs, deleted }: Request,
  candidates: readonly FileEntry[],
  read: ReadBytes,
  allowance: EditAllowance,
): Promise<Buffer | null> {
  const [input, repeated] = inputs;
  const fields = [edits && "fileEdits", input && "fileChanges", deleted && "deleteFiles"].filter(Boolean);
  if (repeated || fields.length > 1) {
    const how = fields.length > 1 ? `in ${fields.join(" and ")}` : "twice";
    refuse("PATH_CONFLICT", `${quote(path)} is named ${how}. Keep one change for each path.`, { path });
  }
  if (input) return decodeContent(path, input);
  if (deleted && path === SKILL_MD) {
    refuse("SKILL_MD_REQUIRED", "SKILL.md cannot be deleted. To retire the skill, archive it.", { path });
  }
  if (!file) {
    refuseMissingFile(path, candidates, edits ? "To create it, use fileChanges." : "Leave it out of deleteFiles.");
  }
  return edits ? applyEdits(path, await read(file), edits, allowance) : null;
}
