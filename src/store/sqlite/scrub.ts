// A worker thread, since rewriting the file takes as long as the store is large.
import { workerData } from "node:worker_threads";
import Sqlite from "better-sqlite3";
import { DURABLE_PRAGMAS } from "./file.js";

/** How long to wait for another program's lock. It is short, because all writes are held up meanwhile. */
const WAIT_MS = 5000;

const database = new Sqlite(workerData as string, { timeout: WAIT_MS });
try {
  for (const pragma of DURABLE_PRAGMAS) database.pragma(pragma);
  // Deleted rows linger in free pages and in the write-ahead log. These two leave neither.
  database.exec("VACUUM");
  if (database.pragma("wal_checkpoint(TRUNCATE)", { simple: true }) !== 0)
    throw new Sqlite.SqliteError("The store is being read by another program.", "SQLITE_BUSY");
} catch (error) {
  // The driver's errors are not native ones, and would lose their message on the way out of the thread.
  const { message, code } = error as NodeJS.ErrnoException;
  throw Object.assign(new Error(message), { code });
} finally {
  database.close();
}
