import { setImmediate as nextTurn } from "node:timers/promises";
import { ServiceError } from "../errors/service-error.js";
import type { Database } from "./database.js";
import { type Entry, SUBJECT_OF_KIND } from "./entries.js";
import { toEntry } from "./rows.js";

const ENTRIES_PER_QUERY = 10_000;

/** A newer Skillwire wrote to the project. Skipping its entry could ignore a restriction, so this node must stop. */
export class OutdatedNodeError extends ServiceError {
  constructor({ change }: Entry) {
    super(
      "UNAVAILABLE",
      `A newer Skillwire has changed this project (${change.kind}). To serve it, upgrade this node.`,
    );
  }
}

export function isUnknown({ change }: Entry): boolean {
  return !Object.hasOwn(SUBJECT_OF_KIND, change.kind);
}

/** A view is loaded from the tables and not from the log, so opening a project has to search the log as well. */
export async function requireKnownLog(database: Database, project: string, end: number): Promise<void> {
  // The database passes over the entries that start with a known kind, which is far quicker than parsing them here.
  const NOT = Object.keys(SUBJECT_OF_KIND).map((kind) => ({ change: { startsWith: `{"kind":"${kind}"` } }));
  for (let after = 0; after < end; after += ENTRIES_PER_QUERY) {
    const where = { project, position: { gt: after, lte: after + ENTRIES_PER_QUERY }, NOT };
    const rows = await database.read((client) => client.logEntry.findMany({ where }));
    const unknown = rows.map(toEntry).find(isUnknown);
    if (unknown) throw new OutdatedNodeError(unknown);
    await nextTurn();
  }
}
