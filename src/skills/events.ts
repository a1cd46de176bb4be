import type { Caller } from "../access/caller.js";
import type { SkillEvent } from "../store/entries.js";
import { findSkill } from "./find-skill.js";

/** The visible events before a cursor, newest first. A skill that the caller cannot see has none. */
export async function pastEvents(
  caller: Caller,
  query: { skillId: string | undefined; before: string | undefined; limit: number },
): Promise<SkillEvent[]> {
  const { log, view } = caller.project;
  const upTo = query.before === undefined ? view.head.position : (await log.positionOf(query.before)) - 1;
  const skill = query.skillId === undefined ? undefined : findSkill(caller, query.skillId);
  if (query.skillId !== undefined && !skill) return [];
  const filter = { skillIds: skill && new Set([skill.id]), audience: caller.audience };
  return log.events(filter, { after: 0, upTo, order: "desc", limit: query.limit });
}
