/** The store's name in the data directory. It is apart from the code that opens it, which loads the driver. */
export const SQLITE_FILE = "skillwire.db";
