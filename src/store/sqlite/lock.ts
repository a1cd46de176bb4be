import { join } from "node:path";
import { lockFile } from "../../util/lock-file.js";
import { explainSqliteError } from "./failures.js";

/** Keeps every other process off the data directory until the result is closed. */
export function lockDirectory(directory: string, ifTaken: string) {
  const file = join(directory, "lock");
  return lockFile(file, ifTaken, (error) =>
    error.code === "SQLITE_NOTADB"
      ? new Error(`${file} is not Skillwire's lock, which is empty. Move it away.`)
      : explainSqliteError(error, file),
  );
}
