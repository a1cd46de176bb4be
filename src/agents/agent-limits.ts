import { refuse } from "../errors/refusal.js";
import type { Draft } from "../store/draft.js";
import type { Project } from "../store/project.js";
import type { Agent } from "../store/records.js";

// Every node holds all agents and loads in memory. Only growth is refused, so a store that is over a limit can shrink.

const AGENTS_PER_USER = 50_000;
const AGENTS_PER_PROJECT = 100_000;
const LOADS_PER_AGENT = 1000;
const LOADS_PER_PROJECT = 2_000_000;

const FREE_AGENTS = "Delete some with deleteAgent, and give short-lived ones expireAfterSeconds.";

export function requireRoomForAgent(project: Project, draft: Draft, owner: string): void {
  const { agents } = project.view;
  const owned = agents.countOwnedBy(owner) + growth(project, draft, (agent) => Number(agent.owner === owner));
  if (owned >= AGENTS_PER_USER) refuseOver("A user may have", AGENTS_PER_USER, "agents", FREE_AGENTS);
  if (agents.size + growth(project, draft, () => 1) >= AGENTS_PER_PROJECT) {
    refuseOver("A project may have", AGENTS_PER_PROJECT, "agents", FREE_AGENTS);
  }
}

export function requireRoomForLoads(project: Project, draft: Draft, agent: Agent, added: number): void {
  if (added <= 0) return;
  if (agent.loads.length + added > LOADS_PER_AGENT) {
    refuseOver("An agent may have", LOADS_PER_AGENT, "skills loaded", "Unload some first.");
  }
  if (project.view.agents.loadCount + growth(project, draft, ({ loads }) => loads.length) + added > LOADS_PER_PROJECT) {
    const advice = "Unload some, or delete agents that are no longer used.";
    refuseOver("A project's agents together may have", LOADS_PER_PROJECT, "skills loaded", advice);
  }
}

/** What the earlier commands of this transaction have added to a sum over agents. */
function growth({ view }: Project, draft: Draft, measure: (agent: Agent) => number): number {
  let sum = 0;
  for (const [id, after] of draft.agents.changed) {
    const before = view.agents.get(id);
    sum += (after ? measure(after) : 0) - (before ? measure(before) : 0);
  }
  return sum;
}

function refuseOver(who: string, limit: number, what: string, advice: string): never {
  return refuse("LIMIT_EXCEEDED", `${who} ${limit.toLocaleString("en")} ${what} at most. ${advice}`);
}
