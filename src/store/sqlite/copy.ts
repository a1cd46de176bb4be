import { once } from "node:events";
import { statSync } from "node:fs";
import { type FileHandle, open, rm, writeFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";

/** Where SQLite's header says which journal a file uses. A store uses the write-ahead log, and a backup does not. */
const JOURNAL_OFFSET = 18;
const ROLLBACK_JOURNAL = 1;

/** A consistent copy of the store. It has no name on disk, so closing it frees its space. One call at a time. */
export async function openCopy(file: string): Promise<FileHandle> {
  const copy = copyOf(file);
  try {
    await writeFile(copy, "", { mode: 0o600 });
    await once(new Worker(new URL("./copy-worker.js", import.meta.url), { workerData: { file, copy } }), "exit");
    return await open(copy, "r");
  } finally {
    await removeCopy(file);
  }
}

/** A copy that a crash left behind would still hold text that is redacted later. */
export async function removeCopy(file: string): Promise<void> {
  for (const path of [copyOf(file), `${copyOf(file)}-journal`]) await rm(path, { force: true });
}

function copyOf(file: string): string {
  return `${file}.copy`;
}

/** SQLite applies whatever log it finds beside a file, which would corrupt a backup that was copied over a store. */
export async function refuseForeignLog(file: string): Promise<void> {
  const log = `${file}-wal`;
  if (!statSync(log, { throwIfNoEntry: false })?.size) return;
  const handle = await open(file);
  const { buffer } = await handle.read(Buffer.alloc(1), 0, 1, JOURNAL_OFFSET).finally(() => handle.close());
  if (buffer[0] !== ROLLBACK_JOURNAL) return;
  throw new Error(`${file} is a backup, but ${log} belongs to the store that it replaced. Move that log away.`);
}
