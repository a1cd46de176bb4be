import { setImmediate as nextTurn } from "node:timers/promises";
import { ServiceError } from "../errors/service-error.js";
import type { Client, Database } from "./database.js";
import { type Cursor, type Entry, type Head, isSkillEvent, needsVersion, type Step } from "./entries.js";
import type { AgentActivity, LogEntry } from "./generated/sqlite/client.js";
import { sameHead } from "./head.js";
import { isUnknown, OutdatedNodeError } from "./outdated.js";
import { pages, ROWS_PER_PAGE } from "./pages.js";
import { type Activity, versionId } from "./records.js";
import { toActivity, toEntry } from "./rows.js";
import { readVersions } from "./version-rows.js";
import type { View } from "./view.js";

/** Brings a view up to what the database has committed. */
export class Follower {
  constructor(
    private readonly database: Database,
    private readonly project: string,
    private readonly view: View,
    /** Aborted to close the project, once the view can no longer follow the log. */
    private readonly lifetime: AbortController,
  ) {}

  /** Reads the project's head with `readHead`, and takes in everything up to it. */
  async catchUp(readHead: () => Promise<Head | undefined>): Promise<void> {
    // Taken first: this node's own writer may move the view on while the head is being read.
    const from = this.view.head;
    const head = await readHead();
    if (this.lifetime.signal.reason instanceof OutdatedNodeError) throw this.lifetime.signal.reason;
    if (sameHead(head, from)) return;
    if (!head || head.position < from.position || head.activity < from.activity) this.#diverge();

    // A long stretch of the log is taken in a page at a time, so that it is never all in memory.
    for (let reached: Cursor = from; ; await nextTurn()) {
      const end = Math.min(head.position, reached.position + ROWS_PER_PAGE);
      const steps = await this.database.read((client) => this.#readSteps(client, reached, end));
      if (!steps) this.#diverge();
      if (end === head.position) {
        const activity = head.activity > from.activity ? await this.#readActivity(from.activity) : new Map();
        return this.view.advance({ head, steps, activity });
      }
      const { position, nonce } = steps.at(-1)?.entry ?? this.#diverge();
      reached = { position, nonce };
      this.view.advance({ head: { ...reached, activity: this.view.head.activity }, steps, activity: new Map() });
    }
  }

  /** Parses rows of the log. A kind that this version does not know closes the project. */
  toEntries(rows: readonly LogEntry[]): Entry[] {
    const entries = rows.map(toEntry);
    const unknown = entries.find(isUnknown);
    if (!unknown) return entries;
    const error = new OutdatedNodeError(unknown);
    this.lifetime.abort(error);
    throw error;
  }

  /** The log no longer holds what the view was built from, as after a backup is restored. */
  #diverge(): never {
    this.lifetime.abort();
    throw new ServiceError("UNAVAILABLE", "The database went back to an earlier state. Try again.");
  }

  /** Undefined if the log no longer holds `from`. */
  async #readSteps(client: Client, from: Cursor, end: number): Promise<Step[] | undefined> {
    const { project } = this;
    const rows = await client.logEntry.findMany({
      where: { project, position: { gte: from.position, lte: end } },
      orderBy: { position: "asc" },
    });
    if (from.position > 0 && rows[0]?.nonce !== from.nonce) return undefined;

    const entries = this.toEntries(rows).filter(({ position }) => position > from.position);
    for (const { change } of entries) {
      if (change.kind !== "AGENT_LOADED") continue;
      change.loads = change.loads.map(({ skillId, follows }) => ({
        skillId: this.view.skills.sharedId(skillId),
        follows,
      }));
    }
    const refs = entries.map((entry) =>
      isSkillEvent(entry) && needsVersion(entry)
        ? { skillId: entry.change.skillId, number: entry.change.version }
        : undefined,
    );
    const wanted = refs.filter((ref) => ref !== undefined);
    const versions = await readVersions(client, project, wanted);
    return entries.map((entry, index) => {
      const ref = refs[index];
      return { entry, version: ref && versions.get(versionId(ref)) };
    });
  }

  /** A row that is written meanwhile moves to a later revision, so paging in that order misses none. */
  async #readActivity(after: number): Promise<Map<string, Activity>> {
    const readAfter = (last?: AgentActivity) => {
      const range = last
        ? { revision: { gte: last.revision }, NOT: { revision: last.revision, agentId: { lte: last.agentId } } }
        : { revision: { gt: after } };
      return this.database.read((client) =>
        client.agentActivity.findMany({
          where: { project: this.project, ...range },
          orderBy: [{ revision: "asc" }, { agentId: "asc" }],
          take: ROWS_PER_PAGE,
        }),
      );
    };
    const activity = new Map<string, Activity>();
    for await (const rows of pages(readAfter))
      for (const [agentId, record] of toActivity(rows)) activity.set(agentId, record);
    return activity;
  }
}
