import { randomUUID } from "node:crypto";
import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { spawnServer } from "../server-process.js";

/** Runs after the last test file. Last in, first out. */
export function onTeardown(cleanup) {
  globalThis.teardowns ??= [];
  globalThis.teardowns.push(cleanup);
}

/** Starts the server that test files share on this database. Jest's workers learn of it from their environment. */
export async function shareServer(database, flags = []) {
  // An empty folder, which also holds the SQLite store.
  const cwd = mkdtempSync(join(tmpdir(), "skillwire-test-"));
  onTeardown(() => rm(cwd, { recursive: true, force: true }));
  const token = `root-${randomUUID()}`;
  const { child, announced, closed } = spawnServer(["--port", "0", ...flags], {
    cwd,
    env: { SKILLWIRE_ADMIN_TOKEN: token },
  });
  const url = await announced;
  // A crash fails every later file, and only this says why.
  closed.then((report) => child.killed || console.error(report));
  onTeardown(() => {
    child.kill("SIGKILL");
    return closed;
  });
  process.env[`TEST_SERVER_${database}`] = JSON.stringify({ url, token });
}
