import type { Caller } from "../access/caller.js";
import { quote, refuse } from "../errors/refusal.js";
import { foldName } from "../format/names.js";
import { findSkill } from "../skills/find-skill.js";
import type { Table } from "../store/apply-step.js";
import type { Project } from "../store/project.js";
import type { Agent } from "../store/records.js";
import { presenceOf } from "./presence.js";

export function findAgent(caller: Caller, input: string, agents?: Table<Agent>): Agent | undefined {
  const agent = (agents ?? caller.project.view.agents).get(foldName(input));
  return agent && caller.audience.seesOwnedBy(agent.owner) ? agent : undefined;
}

/** The agent as it is now. Undefined if it was deleted, even if another user has taken its id. */
export function agentNow({ view }: Project, { id, owner }: Agent): Agent | undefined {
  const agent = view.agents.get(id);
  return agent?.owner === owner ? agent : undefined;
}

/** How many agents a list has to walk, seen or not. */
export const countAgents = ({ view }: Project): number => view.agents.size;

export function requireAgent(caller: Caller, input: string, agents?: Table<Agent>): Agent {
  return (
    findAgent(caller, input, agents) ??
    refuse("NOT_FOUND", `You have no agent ${quote(input)}. Create it first, with registerAgent.`)
  );
}

export function listAgents(
  caller: Caller,
  filter: { skillId: string | undefined; online: boolean | undefined },
): Agent[] {
  const { agents } = caller.project.view;
  const presence = presenceOf(caller.project);
  const skill = filter.skillId === undefined ? undefined : findSkill(caller, filter.skillId);
  if (filter.skillId !== undefined && (!skill || skill.archived)) return [];
  return agents
    .sorted()
    .filter(
      (agent) => caller.audience.seesOwnedBy(agent.owner) && (!skill || agents.followersOf(skill.id).has(agent.id)),
    )
    .filter(({ id }) => filter.online === undefined || presence.isOnline(id) === filter.online);
}
