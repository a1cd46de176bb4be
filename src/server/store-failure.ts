import { join } from "node:path";
import { explainError, isSystemError } from "../errors/system-errors.js";
import { explainSqliteError } from "../store/sqlite/failures.js";
import { SQLITE_FILE } from "../store/sqlite/file.js";

/** For the commands that open a store themselves: the error in words, if it came from either database. */
export function explainStoreFailure(error: unknown, data: string): unknown {
  if (!(error instanceof Error)) return error;
  if (error.message.includes("Could not locate the bindings file")) {
    return new Error("SQLite's driver was installed without its build script. Run: npm rebuild better-sqlite3");
  }
  if (error.message.includes("PostgreSQL") && isSystemError(error.cause)) {
    return new Error(`Could not connect to PostgreSQL. ${explainError(error.cause)}`);
  }
  return explainSqliteError(error, join(data, SQLITE_FILE));
}
