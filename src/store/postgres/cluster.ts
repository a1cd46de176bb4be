import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type pg from "pg";
import { logger } from "../../telemetry/logger.js";
import { setClockBy } from "../../util/clock.js";
import { repeatUntil } from "../chores.js";
import { asUnavailable, type Client, type Cluster, type ClusterEvents } from "../database.js";
import type { Watchdog } from "./watchdog.js";

const RENEW_MS = 2000;
const LEASE_MS = 8000;
/** A node is silent once its last renewal is this old, and is no longer waited for after the second time. */
const SILENT_MS = { from: 3000, until: 300_000 };
const RECONNECT_MS = 500;
const RELISTEN_MS = 5000;

const READ_CLOCK_MS = 2000;

/** This node's place among the others: its lease, and the notifications of their commits. */
export class PostgresCluster extends EventEmitter<ClusterEvents> implements Cluster {
  readonly nodeId = randomUUID().slice(-12);
  readonly channel = "skillwire";
  readonly #left = new AbortController();
  #listener: pg.Client | undefined;
  /** When renewals began to fail, or last did. Other nodes may have been cut off then too. */
  #troubledAt = Number.NEGATIVE_INFINITY;
  #cannotSave = false;
  #writableUntil = 0;

  private constructor(
    private readonly watchdog: Watchdog,
    private readonly client: Client,
  ) {
    super();
  }

  static async join(watchdog: Watchdog, client: Client): Promise<PostgresCluster> {
    const cluster = new PostgresCluster(watchdog, client);
    await cluster.#renewLease();
    await followClock(client, cluster.#left.signal);
    void cluster.#repeat(RENEW_MS, () => cluster.#renewLease());
    void cluster.#repeat(RECONNECT_MS, () => cluster.#listen());
    return cluster;
  }

  /** Renewing the lease is a write, so this says whether the database takes them. */
  get holdsLease(): boolean {
    return performance.now() < this.#writableUntil;
  }

  notificationFor(project: string): string {
    return `${this.nodeId} ${project}`;
  }

  async findDead(nodeIds: readonly string[]): Promise<string[]> {
    if (performance.now() - this.#troubledAt < LEASE_MS) return [];
    const alive = await this.client.$queryRaw<{ id: string }[]>`
      SELECT "id" FROM "Node" WHERE "expiresAt" > now() AT TIME ZONE 'UTC'`.catch(asUnavailable);
    return nodeIds.filter((nodeId) => !alive.some(({ id }) => id === nodeId));
  }

  async findSilent(): Promise<ReadonlyMap<string, number>> {
    const rows = await this.client.$queryRaw<{ id: string; heardAt: number }[]>`
      SELECT "id", "heardAt"
      FROM "Node", LATERAL (SELECT extract(epoch FROM "expiresAt")::float8 * 1000 - ${LEASE_MS} AS "heardAt") AS lease
      WHERE extract(epoch FROM now())::float8 * 1000 - "heardAt" BETWEEN ${SILENT_MS.from} AND ${SILENT_MS.until}`.catch(
      asUnavailable,
    );
    return new Map(rows.map(({ id, heardAt }) => [id, heardAt]));
  }

  noteTrouble(): void {
    this.#cannotSave = true;
  }

  async leave(): Promise<void> {
    this.#left.abort();
    // If the database is away, the lease lapses by itself.
    await Promise.allSettled([this.#listener?.end(), this.client.node.deleteMany({ where: { id: this.nodeId } })]);
  }

  /** Leases use the database's clock, so nodes need not agree on the time. */
  async #renewLease(): Promise<void> {
    // A lease that is short by this much reads to the others as a renewal that is overdue.
    const leaseMs = LEASE_MS - (this.#cannotSave ? SILENT_MS.from : 0);
    this.#cannotSave = false;
    try {
      await this.client.$executeRaw`
        WITH lapsed AS (DELETE FROM "Node" WHERE "id" <> ${this.nodeId} AND "expiresAt" < now() AT TIME ZONE 'UTC' - interval '1 hour')
        INSERT INTO "Node" VALUES (${this.nodeId}, now() AT TIME ZONE 'UTC' + ${leaseMs} * interval '1 millisecond')
        ON CONFLICT ("id") DO UPDATE SET "expiresAt" = excluded."expiresAt"`;
      this.#writableUntil = performance.now() + LEASE_MS;
    } catch (error) {
      this.#troubledAt = performance.now();
      this.#writableUntil = 0;
      throw error;
    }
  }

  /** Resolves when the connection ends. What is missed before the next one is found by polling. */
  async #listen(): Promise<void> {
    const listener = this.watchdog.newClient({ application_name: "skillwire listener" });
    const ended = new AbortController();
    listener.on("end", () => ended.abort());
    listener.on("notification", ({ payload = "" }) => {
      const [nodeId, project] = payload.split(" ");
      if (project && nodeId !== this.nodeId) this.emit("commit", project);
    });
    this.#listener = listener;
    try {
      await listener.connect();
      // Saying it again changes nothing, but shows up a connection that has gone silent.
      do await listener.query(`LISTEN ${this.channel}`);
      while (await sleep(RELISTEN_MS, true, { ref: false, signal: ended.signal }).catch(() => false));
    } finally {
      await listener.end();
    }
  }

  /** Logs the first failure of a run of them, not each one. */
  async #repeat(pauseMs: number, work: () => Promise<void>): Promise<void> {
    let failing = false;
    while (!this.#left.signal.aborted) {
      try {
        await work();
        failing = false;
      } catch (err) {
        if (!failing && !this.#left.signal.aborted) logger.warn({ err }, "lost the database; trying again");
        failing = true;
      }
      await sleep(pauseMs, undefined, { ref: false });
    }
  }
}

/** Sets the store's clock by the database's, and keeps it so. No request ever waits for the time. */
async function followClock(client: Client, stop: AbortSignal): Promise<void> {
  const readTime = async () => {
    const [{ time }] = await client.$queryRaw<[{ time: number }]>`
      SELECT extract(epoch FROM clock_timestamp())::float8 * 1000 AS time`.catch(asUnavailable);
    return time;
  };
  await setClockBy(readTime);
  repeatUntil(stop, READ_CLOCK_MS, () => setClockBy(readTime));
}
