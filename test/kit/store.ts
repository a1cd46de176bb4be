import { join } from "node:path";
import { onCleanup, temporaryFolder } from "./cleanup.js";
import { createDatabase, dropDatabase } from "./postgres-cluster.js";

/** The flags that put a server on a new, empty store, in the database that this Jest project is named after. */
export async function newStore() {
  if (globalThis.JEST_PROJECT === "postgres") return ["--database-url", await newDatabase()];
  return ["--data", join(temporaryFolder(), "data")];
}

/** The URL of an empty PostgreSQL database, which is dropped at cleanup. Only for the postgres project. */
export async function newDatabase() {
  const serverUrl = process.env.TEST_DATABASE_URL;
  if (!serverUrl) throw new Error("Name this file postgres-*.test.ts, so that it runs in the postgres project.");
  const url = await createDatabase(serverUrl);
  onCleanup(() => dropDatabase(serverUrl, url));
  return url;
}
