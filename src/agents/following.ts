import { followsOf, isVersionNumber, pointerOf } from "../skills/pointers.js";
import type { Table } from "../store/apply-step.js";
import type { Project } from "../store/project.js";
import type { Agent, Load, Skill, Version } from "../store/records.js";

/** A load, worked out against the skill as it now stands. */
export interface Followed {
  readonly agentId: string;
  readonly skill: Skill;
  readonly follows: string;
  readonly number: number;
  /** Undefined for an older version followed by number, which the view does not hold. */
  readonly version: Version | undefined;
  /** The log position at which that version came to be the one followed. */
  readonly movePosition: number;
  /** The log position that the agent must acknowledge for this to count as applied. */
  readonly since: number;
}

/** Undefined while the load puts nothing in memory: the skill is archived, or lacks the label. */
export function follow(agent: Agent, load: Load, skill: Skill | undefined): Followed | undefined {
  if (!skill || skill.archived) return undefined;
  const follows = followsOf(agent, load);
  const pointer = isVersionNumber(follows) ? { version: undefined, movePosition: 0 } : pointerOf(skill, follows);
  if (!pointer) return undefined;
  const number = pointer.version?.number ?? Number(follows);
  const version = number === skill.latest.number ? skill.latest : pointer.version;
  const movePosition = Math.max(pointer.movePosition, skill.restorePosition);
  return {
    agentId: agent.id,
    skill,
    follows,
    number,
    version,
    movePosition,
    since: Math.max(movePosition, choicePosition(agent, load)),
  };
}

/** The log position at which the agent last chose what a load follows. */
export function choicePosition(agent: Agent, load: Load): number {
  return Math.max(load.loadPosition, load.follows === null ? agent.labelPosition : 0);
}

/** What is in an agent's memory, in load order. */
export function followedBy(agent: Agent, skills: Table<Skill>): Followed[] {
  return agent.loads.map((load) => follow(agent, load, skills.get(load.skillId))).filter((one) => one !== undefined);
}

export function versionFollowed(project: Project, { skill, number, version }: Followed): Version | Promise<Version> {
  return version ?? project.contents.version({ skillId: skill.id, number });
}

export function isApplied({ view }: Project, { agentId, since }: Followed): boolean {
  return (view.activity.get(agentId)?.acknowledged ?? 0) >= since;
}
