import PQueue from "p-queue";
import { SkillwireError } from "../../client/skillwire-error.js";
import { explainError } from "../../errors/system-errors.js";
import { progress } from "../shared/progress.js";
import { sweepReplaced } from "./kept-files.js";
import type { ListedVersion } from "./listed-version.js";
import { Reconciliation, type Sync } from "./reconcile.js";
import { checkSelection } from "./selection.js";

export const AT_ONCE = 8;

/** Throws what concerns the server as a whole. One folder's trouble is reported, and stops no other. */
export async function syncName(sync: Sync, name: string, listed?: ListedVersion): Promise<void> {
  try {
    await new Reconciliation(sync, name).run(listed);
  } catch (error) {
    if (error instanceof SkillwireError && error.code !== "LIMIT_EXCEEDED") throw error;
    sync.remote.forgetPast();
    sync.report.add(name, { outcome: "failed", message: explainError(error) });
  }
}

/** Goes through every skill and every synced folder, and gives their names. */
export async function syncAll(sync: Sync): Promise<Set<string>> {
  const { catalogue, offers } = await sync.remote.catalogue();
  checkSelection(sync.remote.selection, sync.state.selection, offers);
  sync.state.remember(sync.remote.selection);
  const names = new Set([...catalogue.keys(), ...sync.state.names()]);
  const bar = progress("Syncing", names.size);
  const queue = new PQueue({ concurrency: AT_ONCE });
  try {
    await queue.addAll(
      [...names].map((name) => () => syncName(sync, name, catalogue.get(name)).then(() => bar.advance())),
    );
  } finally {
    queue.clear();
    await queue.onIdle();
    bar.done();
  }
  return names;
}

/** It never throws, since it runs from timers and on the way out. What it could not clear waits for the next time. */
export function sweep({ state, report }: Pick<Sync, "state" | "report">, ageMs = 0): void {
  try {
    for (const path of sweepReplaced(state, ageMs)) {
      const message = `This was written to, or stood in the way, while its folder was being updated. It is kept in ${path}.`;
      report.add(".", { outcome: "rescued", message });
    }
  } catch (error) {
    report.add(".", { outcome: "failed", message: explainError(error) });
  }
}
