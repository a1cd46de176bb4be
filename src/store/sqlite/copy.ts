import { once } from "node:events";
import { type FileHandle, open, rm, writeFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";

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
