import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import {
  createReadStream,
  createWriteStream,
  existsSync,
  lstatSync,
  mkdirSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { PassThrough } from "node:stream";
import { pipeline } from "node:stream/promises";
import { ZipFile } from "yazl";
import { Refusal } from "../../errors/refusal.js";
import { explainError, isSystemError } from "../../errors/system-errors.js";
import { checkPlainPaths, type FileBytes } from "../../folder/write-skill-folder.js";
import type { Outcome } from "../shared/outcomes.js";
import type { Chosen } from "./choose-skills.js";

/** The same skills make the same zip, whenever and wherever they are exported. */
const UNDATED = { mtime: new Date(1980, 0, 1), forceDosTimestamp: true };

type Download = (skill: Chosen) => Promise<FileBytes[]>;

/** Writes beside the zip and then renames, so a failure leaves no half of one. */
export async function exportZip(
  target: string,
  skills: readonly Chosen[],
  download: Download,
  force: boolean,
): Promise<Outcome[]> {
  const isFolder = /[/\\]$/.test(target) || statSync(target, { throwIfNoEntry: false })?.isDirectory();
  const path = isFolder ? join(target, "skills.zip") : target;
  mkdirSync(dirname(path), { recursive: true });
  const staged = join(dirname(path), `.skillwire-${randomUUID()}`);
  try {
    const zip = new ZipFile();
    const written = pipeline(zip.outputStream, createWriteStream(staged, { flags: "wx" }));
    const [, refusals] = await Promise.all([written, fill(zip, skills, download)]);
    const skipped = [...refusals].map(([skillId, message]) => ({
      skillId,
      path,
      outcome: "SKIPPED",
      message,
      failed: true,
    }));
    const packed = skills.filter(({ id }) => !refusals.has(id));
    if (packed.length === 0) return skipped;

    const existing = lstatSync(path, { throwIfNoEntry: false });
    const same = existing?.isFile() && (await digestOfFile(path)) === (await digestOfFile(staged));
    if (existing && !same && !force) throw new Error(`${path} already exists, and differs. --force overwrites it.`);
    if (!same) renameSync(staged, path);
    const outcome = same ? "UNCHANGED" : "WRITTEN";
    return [...packed.map(({ id }) => ({ skillId: id, path, outcome, message: null, failed: false })), ...skipped];
  } catch (error) {
    throw isSystemError(error) ? new Error(explainError(error, path)) : error;
  } finally {
    if (existsSync(staged)) rmSync(staged);
  }
}

/** Returns why each skill that was left out could not be packed, by id. */
async function fill(zip: ZipFile, skills: readonly Chosen[], download: Download): Promise<Map<string, string>> {
  const refusals = new Map<string, string>();
  let packed: Promise<unknown> | undefined;
  for (const skill of skills) {
    // The zip takes one file at a time, so waiting for the skill before holds memory to two skills.
    const [files] = await Promise.all([download(skill), packed]);
    try {
      checkPlainPaths(files);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refusals.set(skill.id, error.message);
      continue;
    }
    let last: PassThrough | undefined;
    for (const { path, bytes, executable } of files) {
      last = new PassThrough().end(bytes);
      zip.addReadStream(last, `${skill.name}/${path}`, { ...UNDATED, mode: executable ? 0o100755 : 0o100644 });
    }
    packed = last && once(last, "end");
  }
  zip.end();
  return refusals;
}

async function digestOfFile(path: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest("hex");
}
