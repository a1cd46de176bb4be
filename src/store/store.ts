import { LRUCache } from "lru-cache";
import { logger } from "../telemetry/logger.js";
import { inBackground, repeatUntil } from "./chores.js";
import type { Database } from "./database.js";
import { scrubIfDue } from "./erase.js";
import { readHeads, sameHead } from "./head.js";
import { insert } from "./insert.js";
import { loadView } from "./load-view.js";
import { OutdatedNodeError, requireKnownLog } from "./outdated.js";
import { Project } from "./project.js";

/** Notifications are lost while disconnected and do not pass PgBouncer, so heads are polled as well. */
const POLL_MS = 250;
/** A long transaction can hold up a scrub, and the node that began one can die. */
const SCRUB_RETRY_MS = 300_000;

/** The projects in one database, each opened when it is first used. */
export class Store {
  readonly #open = new Map<string, Project>();
  readonly #opening = new Map<string, Promise<Project>>();
  /** The projects that this node is too old to serve. */
  readonly #refused = new Map<string, OutdatedNodeError>();
  /** By a token's hash. Revoked tokens stay here, since the project's view decides whether one is valid. */
  readonly #tokenProjects = new LRUCache<string, string>({ max: 50_000 });
  readonly #closed = new AbortController();

  constructor(readonly database: Database) {
    if (!database.cluster) return;
    database.cluster.on("commit", (name) => inBackground(() => this.#open.get(name)?.current()));
    repeatUntil(this.#closed.signal, POLL_MS, () => this.#poll());
    repeatUntil(this.#closed.signal, SCRUB_RETRY_MS, () => scrubIfDue(database, [...this.#refused.keys()]));
  }

  /** Opens a project, first creating it empty if there is none. */
  async ensure(name: string): Promise<Project> {
    await this.database.write((client) => insert(client, "Project", [{ name }], "skip"));
    return this.open(name);
  }

  /** The project, with every write that was acknowledged before this call. */
  async open(name: string): Promise<Project> {
    const project = this.#open.get(name) ?? (await this.#loadOnce(name));
    await project.current();
    return project;
  }

  async projectOfToken(hash: string): Promise<string | undefined> {
    const known = this.#tokenProjects.get(hash);
    if (known) return known;
    const row = await this.database.read((client) =>
      client.token.findUnique({ where: { hash }, select: { project: true } }),
    );
    if (row) this.#tokenProjects.set(hash, row.project);
    return row?.project;
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await Promise.allSettled(this.#opening.values());
    await Promise.all([...this.#open.values()].map((project) => project.close()));
    await this.database.close();
  }

  #loadOnce(name: string): Promise<Project> {
    if (this.#refused.has(name)) throw this.#refused.get(name);
    const opening = this.#opening.get(name) ?? this.#load(name);
    this.#opening.set(name, opening);
    return opening;
  }

  async #load(name: string): Promise<Project> {
    try {
      const view = await this.database.snapshot((client) => loadView(client, name));
      await requireKnownLog(this.database, name, view.head.position);
      const project = new Project(this.database, name, view);
      this.#open.set(name, project);
      project.closed.addEventListener("abort", () => {
        this.#open.delete(name);
        this.#refuseIfOutdated(name, project.closed.reason);
        // After a restore, a token's project may be gone.
        this.#tokenProjects.clear();
      });
      return project;
    } catch (error) {
      this.#refuseIfOutdated(name, error);
      throw error;
    } finally {
      this.#opening.delete(name);
    }
  }

  #refuseIfOutdated(project: string, reason: unknown): void {
    if (!(reason instanceof OutdatedNodeError)) return;
    this.#refused.set(project, reason);
    logger.error({ project }, reason.message);
  }

  async #poll(): Promise<void> {
    const heads = await this.database.read((client) => readHeads(client, [...this.#open.keys()]));
    for (const project of this.#open.values()) {
      if (!sameHead(heads.get(project.name), project.view.head)) void inBackground(() => project.current());
    }
  }
}
