const RESTORE = "Restore it from a backup, or choose another --data.";
const MAKE_WRITABLE = "Check the owner and permissions of the file and of its folder, or choose another --data.";

/** By SQLite's primary result code: https://sqlite.org/rescode.html */
const FAILURES: Record<string, string> = {
  NOTADB: `it is not a SQLite database. ${RESTORE}`,
  CORRUPT: `it is damaged. ${RESTORE}`,
  CANTOPEN: `it cannot be opened. ${MAKE_WRITABLE}`,
  PERM: `it cannot be opened. ${MAKE_WRITABLE}`,
  READONLY: `it is read-only. ${MAKE_WRITABLE}`,
  FULL: "the disk is full. Free some space, and try again.",
  IOERR: "the disk failed a read or a write. Check that it has space and is sound, and try again.",
  BUSY: "another program has locked it. Close that program, and try again.",
};

/** SQLite's errors name no file and give no advice, so this adds both. Any other error is returned as it is. */
export function explainSqliteError(error: unknown, file: string): unknown {
  const failure = sqliteFailureIn(error);
  if (!failure) return error;
  const reason = FAILURES[failure.code] ?? `${failure.message}. Check that it is a Skillwire store.`;
  return new Error(`Cannot use ${file}: ${reason}`);
}

/** Prisma keeps the driver's error under `meta`, and the store wraps Prisma's in turn. */
function sqliteFailureIn(error: unknown): { code: string; message: string } | undefined {
  if (!error) return undefined;
  const { code, originalCode, message, originalMessage, cause, meta } = error as {
    [key in "code" | "originalCode" | "message" | "originalMessage" | "cause"]?: unknown;
  } & { meta?: { driverAdapterError?: unknown } };
  const primary = /^SQLITE_([A-Z]+)/.exec(String(originalCode ?? code))?.[1];
  if (primary) return { code: primary, message: String(originalMessage ?? message) };
  return sqliteFailureIn(meta?.driverAdapterError ?? cause);
}
