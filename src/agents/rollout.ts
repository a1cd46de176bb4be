import { loadOf } from "../skills/pointers.js";
import type { Project } from "../store/project.js";
import type { Skill } from "../store/records.js";
import { follow, isApplied } from "./following.js";
import { presenceOf } from "./presence.js";

export interface Counts {
  skillId: string;
  loaded: number;
  online: number;
  applied: number;
}

export interface Rollout extends Counts {
  /** Newest first. */
  versions: (Counts & { number: number })[];
}

const counted = new WeakMap<Skill, { revision: number; rollout: Rollout }>();

export function rolloutOf(project: Project, skill: Skill): Rollout {
  const { revision, agents } = project.view;
  const known = counted.get(skill);
  if (known?.revision === revision) return known.rollout;

  const presence = presenceOf(project);
  const none = { skillId: skill.id, loaded: 0, online: 0, applied: 0 };
  const total = { ...none };
  const byVersion = new Map<number, Counts & { number: number }>();
  for (const agentId of agents.followersOf(skill.id)) {
    const agent = agents.get(agentId);
    const load = agent && loadOf(agent, skill.id);
    const followed = load && follow(agent, load, skill);
    if (!followed) continue;
    const { number } = followed;
    const own = byVersion.get(number) ?? { ...none, number };
    byVersion.set(number, own);
    const online = presence.isOnline(agentId);
    for (const counts of [total, own]) {
      counts.loaded += 1;
      counts.online += Number(online);
      counts.applied += Number(online && isApplied(project, followed));
    }
  }
  const rollout = { ...total, versions: [...byVersion.values()].sort((a, b) => b.number - a.number) };
  counted.set(skill, { revision, rollout });
  return rollout;
}
