import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { explainSqliteError } from "./failures.js";

/**
 * Keeps every other process off the data directory until it is closed. The operating system drops SQLite's file lock
 * when the process dies, so a crash leaves nothing to clean up.
 */
export function lockDirectory(directory: string, ifTaken: string): Sqlite.Database {
  const file = join(directory, "lock");
  let lock: Sqlite.Database | undefined;
  try {
    lock = new Sqlite(file, { timeout: 0 });
    return lock.exec("BEGIN EXCLUSIVE");
  } catch (error) {
    lock?.close();
    const code = error instanceof Sqlite.SqliteError && error.code;
    if (code === "SQLITE_BUSY") throw new Error(ifTaken);
    if (code === "SQLITE_NOTADB") throw new Error(`${file} is not Skillwire's lock, which is empty. Move it away.`);
    throw explainSqliteError(error, file);
  }
}
