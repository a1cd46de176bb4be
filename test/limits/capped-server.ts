import { join } from "node:path";
import type { Caller } from "../kit/caller.js";
import { temporaryFolder } from "../kit/cleanup.js";
import { useServer } from "../kit/server.js";

export const KiB = 1024;
export const MiB = 1024 * KiB;

export const CAPPED_HEAP = { NODE_OPTIONS: "--max-old-space-size=1024" };

/** For a server on SQLite with a heap of 1 GB. */
export function cappedOptions() {
  return { store: ["--data", join(temporaryFolder(), "data")], env: CAPPED_HEAP };
}

/** Such a server for the whole test file. It must still answer after every test. */
export function useCappedServer() {
  const server = useServer(cappedOptions());
  afterEach(() => server.root.cursor());
  return server;
}

/** Matches the errors, thrown or returned, of a call that is past the limit with this name. */
export function overLimit(name: string, { thrown = false } = {}) {
  const code = "LIMIT_EXCEEDED";
  return [{ message: expect.stringContaining(name), ...(thrown ? { extensions: { code } } : { code }) }];
}

/** The mutation's `userErrors`. If there are any, it must have changed nothing. */
export async function refusalOf(caller: Caller, name: string, input: object) {
  const before = await caller.cursor();
  const errors = await caller.refusal(name, input, "code message");
  if (errors.length > 0) expect(await caller.cursor()).toBe(before);
  return errors;
}

/** The selection, this many times over, each under an alias of its own. */
export function aliased(count: number, selection: string) {
  return Array.from({ length: count }, (_, index) => `a${index}: ${selection}`).join(" ");
}
