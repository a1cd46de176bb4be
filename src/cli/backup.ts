import { randomUUID } from "node:crypto";
import { existsSync, linkSync, lstatSync, renameSync, rmSync } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { droppedToken, foreignReply } from "../client/proxy-replies.js";
import { fetchFailure } from "../errors/connection-failures.js";
import { explainError, isSystemError } from "../errors/system-errors.js";
import { type ApiOptions, resolveServer, type Server } from "./shared/connect.js";
import { report } from "./shared/output.js";
import { progress } from "./shared/progress.js";

/** The statuses with which the endpoint explains itself in a line of text. */
const REFUSALS = new Set([400, 401, 403, 500, 503]);

export async function backup(file: string, options: ApiOptions & { force?: boolean }): Promise<void> {
  const server = resolveServer(options);
  const folder = dirname(file);
  const existing = lstatSync(file, { throwIfNoEntry: false });
  if (existing && !existing.isFile()) throw new Error(`${file} is not a file. Name the file to write.`);
  if (existing && !options.force) throw alreadyExists(file);
  if (existsSync(`${file}-wal`))
    throw new Error(`${file}-wal exists, so that name belongs to a database that is or was in use. Choose another.`);
  if (!existsSync(folder)) throw new Error(`There is no folder ${folder}.`);

  const bytes = await save(server, file, options.force ?? false).catch((error) => {
    throw isSystemError(error) ? new Error(explainError(error, file)) : error;
  });
  report(options, { file, bytes }, `Backed up to ${file} (${bytes.toLocaleString("en")} bytes).`);
}

/** The file gets its name only once it is whole. Returns its size. */
async function save(server: Server, file: string, force: boolean): Promise<number> {
  const folder = resolve(dirname(file));
  const partial = join(folder, `.skillwire-${randomUUID()}.partial`);
  process.once("exit", () => existsSync(partial) && rmSync(partial));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => process.exit(1));
  const handle = await open(partial, "wx", 0o600);
  const bytes = await download(server, handle).finally(() => handle.close());
  if (force) renameSync(partial, file);
  else nameOnce(partial, file);
  const directory = await open(folder, "r");
  // Windows cannot sync a folder.
  await directory.sync().catch(() => {});
  await directory.close();
  return bytes;
}

async function download({ url, token }: Server, target: FileHandle): Promise<number> {
  const request = { method: "POST", headers: { authorization: `Bearer ${token()}` }, redirect: "manual" } as const;
  const response = await fetch(`${url}/backup`, request).catch((error) => {
    const { reason, advice } = fetchFailure(error);
    throw new Error(`Cannot reach ${url}: ${reason}. ${advice}`);
  });
  const type = response.headers.get("content-type") ?? "";
  if (REFUSALS.has(response.status) && type.startsWith("text/plain")) {
    const text = await response.text();
    throw droppedToken(new URL(url), response.status, text) ?? new Error(text.trim().slice(0, 500));
  }
  if (!response.ok || !response.body || type !== "application/vnd.sqlite3")
    throw foreignReply(new URL(`${url}/backup`), response);

  const bar = progress("Backing up", Number(response.headers.get("content-length")));
  try {
    for await (const chunk of response.body) {
      await target.writeFile(chunk);
      bar.advance(chunk.length);
    }
  } catch (error) {
    // The disk's own errors are the caller's to explain. Those of the connection come wrapped by fetch.
    if (isSystemError(error)) throw error;
    throw new Error(`The backup was cut short (${fetchFailure(error).reason}), so nothing was written. Try again.`);
  } finally {
    bar.done();
  }
  await target.sync();
  return (await target.stat()).size;
}

/** Unlike a rename, a link fails if the name was taken meanwhile. Some disks, such as exFAT ones, have no links. */
function nameOnce(partial: string, file: string): void {
  try {
    linkSync(partial, file);
  } catch {
    if (existsSync(file)) throw alreadyExists(file);
    renameSync(partial, file);
  }
}

function alreadyExists(file: string): Error {
  return new Error(`${file} already exists. Choose another name, or replace it with --force.`);
}
