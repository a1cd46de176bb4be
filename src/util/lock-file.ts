import Sqlite from "better-sqlite3";

/**
 * Keeps every other process from locking the file until the result is closed. The operating system drops SQLite's file
 * lock when the process dies, so a crash leaves nothing to clean up. `explain` words any failure but a taken lock.
 */
export function lockFile(
  file: string,
  ifTaken: string,
  explain: (error: Error & { code: string }) => unknown,
): Sqlite.Database {
  let lock: Sqlite.Database | undefined;
  try {
    lock = new Sqlite(file, { timeout: 0 });
    // A journal on disk would need space, which a full disk lacks.
    return lock.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
  } catch (error) {
    lock?.close();
    if (!(error instanceof Sqlite.SqliteError)) throw error;
    throw error.code === "SQLITE_BUSY" ? new Error(ifTaken) : explain(error);
  }
}
