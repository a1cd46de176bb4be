// These are apart from the code that opens the store, which loads the driver.

/** The store's name in the data directory. */
export const SQLITE_FILE = "skillwire.db";

/**
 * For every connection that writes. WAL mode defaults to NORMAL, which can lose acknowledged commits at power loss,
 * and on macOS a plain fsync leaves them in the drive's cache.
 */
export const DURABLE_PRAGMAS = ["synchronous = FULL", "fullfsync = ON"];
