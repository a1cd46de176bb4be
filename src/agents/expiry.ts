import { SERVICE } from "../access/caller.js";
import type { State } from "../store/apply-step.js";
import type { Project } from "../store/project.js";
import { presenceOf } from "./presence.js";

const SWEEP_MS = 500;
/** A longer wait between two sweeps means that this node was frozen, asleep or waiting for the database. */
const LONGEST_STEP_MS = 2 * SWEEP_MS;
/** It takes this long to learn that another node is in trouble, so every term on a shared database is this much longer. */
const NOTICE_MS = 4000;
/** A silent node may be dead and not just cut off, so the agents that it may be serving get only this much more time. */
const SILENCE_EXCUSED_MS = 300_000;

/** How long an agent has stayed away since one sighting. */
interface Absence {
  readonly seenAt: number;
  countedMs: number;
  excusedMs: number;
}

/**
 * Deletes short-lived agents once they have been offline and unseen for their whole term. A term is never the
 * difference of two dates. It is added up sweep by sweep, from the time in which a call would have been noticed, so
 * neither an outage nor a wrong clock shortens it.
 */
class Expiry {
  #absences = new Map<string, Absence>();
  #sweptAt = performance.now();

  constructor(private readonly project: Project) {}

  async sweep(): Promise<void> {
    const { database, saveHealth, view } = this.project;
    const stepMs = performance.now() - this.#sweptAt;
    this.#sweptAt += stepMs;
    if (saveHealth.isFailing) return this.#trySaving();

    const continuing = this.#updateAbsences();
    if (continuing.length === 0) return;
    const silent = (await database.cluster?.findSilent()) ?? new Map<string, number>();
    if (stepMs > LONGEST_STEP_MS || this.#isHeldUp() || saveHealth.isTroubled) return;

    // An agent that has been seen since a node fell silent has found another.
    const cutOffUntil = Math.max(...silent.values()) + NOTICE_MS;
    for (const absence of continuing) {
      if (absence.seenAt <= cutOffUntil && absence.excusedMs < SILENCE_EXCUSED_MS) absence.excusedMs += stepMs;
      else absence.countedMs += stepMs;
    }
    const expired = [...this.#absences.keys()].filter((agentId) => this.#hasExpired(agentId, view));
    if (expired.length > 0) await this.#delete(expired);
  }

  /** Returns the absences that had begun by the sweep before. */
  #updateAbsences(): Absence[] {
    const presence = presenceOf(this.project);
    const before = this.#absences;
    const continuing: Absence[] = [];
    this.#absences = new Map();
    for (const agentId of this.project.view.agents.expiring) {
      if (presence.isOnline(agentId)) continue;
      // Without a sighting it was just registered on some node, which has still to write one.
      const seenAt = presence.lastSeenAt(agentId)?.getTime() ?? 0;
      const known = before.get(agentId);
      const absence = known?.seenAt === seenAt ? known : { seenAt, countedMs: 0, excusedMs: 0 };
      if (absence === known) continuing.push(absence);
      this.#absences.set(agentId, absence);
    }
    return continuing;
  }

  #hasExpired(agentId: string, { agents }: Pick<State, "agents">): boolean {
    const absence = this.#absences.get(agentId);
    const term = agents.get(agentId)?.expireAfterSeconds;
    if (!absence || !term || absence.countedMs < term * 1000 + (this.project.database.cluster ? NOTICE_MS : 0))
      return false;
    const presence = presenceOf(this.project);
    return !presence.isOnline(agentId) && (presence.lastSeenAt(agentId)?.getTime() ?? 0) === absence.seenAt;
  }

  #isHeldUp(): boolean {
    return performance.now() - this.#sweptAt > LONGEST_STEP_MS;
  }

  async #delete(agentIds: string[]): Promise<void> {
    await this.project.write((draft) => {
      // Whatever kept this write waiting has kept the agents' own calls waiting too. A later sweep tries again.
      if (this.#isHeldUp()) return;
      for (const agentId of agentIds) {
        const busy = draft.agents.changed.has(agentId) || draft.activity.changed.has(agentId);
        const agent = draft.agents.get(agentId);
        if (agent && !busy && this.#hasExpired(agentId, draft))
          draft.record(SERVICE, { kind: "AGENT_DELETED", agentId, owner: agent.owner });
      }
    });
  }

  /** Only a write shows that a full disk has room again, and an idle project makes none. This one is no sighting. */
  async #trySaving(): Promise<void> {
    const [agentId] = this.project.view.agents.expiring;
    if (agentId === undefined) return;
    await this.project.write((draft) => {
      if (draft.agents.get(agentId)) draft.noteActivity(agentId, {});
    });
  }
}

export function startExpiry(project: Project): void {
  const { database, saveHealth, view } = project;
  const expiry = new Expiry(project);
  project.every(SWEEP_MS, () => expiry.sweep());
  // Apart from the sweep, which may itself be waiting for a write.
  project.every(SWEEP_MS, () => {
    if (saveHealth.isTroubled && view.agents.expiring.size > 0) database.cluster?.noteTrouble();
  });
}
