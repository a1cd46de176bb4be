import { setTimeout as pause } from "node:timers/promises";
import type { Sync } from "./step.js";

export const POLL_SECONDS = 3;

/** Yields the names that may have changed on the server since `cursor`, for where no subscription can be had. */
export async function* pollChanges({ remote, state }: Sync, cursor: string, signal: AbortSignal) {
  // Which versions the folder holds is not known here, so the first change has every name looked at.
  let known = new Map([...state.names()].map((name) => [name, ""]));
  for (let seen = cursor; ; ) {
    await pause(POLL_SECONDS * 1000, undefined, { signal });
    const now = await remote.client.cursor();
    if (now === seen) continue;
    const { catalogue } = await remote.catalogue();
    if (signal.aborted) return;
    const versions = new Map([...catalogue].map(([name, { skillId, number }]) => [name, `${skillId}@${number}`]));
    const names = new Set([...known.keys(), ...versions.keys()]);
    yield* [...names].filter((name) => known.get(name) !== versions.get(name));
    [seen, known] = [now, versions];
  }
}
