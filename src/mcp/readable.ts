import { isLoadableBy } from "../agents/catalogue.js";
import { quote, refuse } from "../errors/refusal.js";
import { describeMissingSkill, findSkill, type Reader } from "../skills/find-skill.js";
import { followsOf, isVersionNumber, pointerOf, splitPointer } from "../skills/pointers.js";
import { idsMeantBy } from "../skills/skill-ids.js";
import { requireVersion } from "../skills/versions.js";
import type { Project } from "../store/project.js";
import type { Agent, Skill, Version } from "../store/records.js";
import type { PromiseOrValue } from "../util/promise-or-value.js";
import { agentOf, type Connection } from "./connection.js";

// Which skills, and which version of each, an agent reads: what it has loaded, or would load.

export interface Readable {
  skill: Skill;
  version: Version;
}

/** An admin's agent, too, is offered no one else's private skills. */
export function ownerAsReader({ caller }: Connection): Reader {
  return { project: caller.project, user: caller.user, role: "READER" };
}

function pointerFollowed(agent: Agent, skill: Skill): string {
  return followsOf(agent, agent.loads.find(({ skillId }) => skillId === skill.id) ?? { follows: null });
}

/** Undefined if the agent could not load the skill. */
export function versionRead(
  project: Project,
  agent: Agent,
  skill: Skill | undefined,
): PromiseOrValue<Version | undefined> {
  if (!skill || skill.archived || (skill.owner ?? agent.owner) !== agent.owner) return undefined;
  const pointer = pointerFollowed(agent, skill);
  if (!isVersionNumber(pointer)) return pointerOf(skill, pointer)?.version;
  return project.contents.version({ skillId: skill.id, number: Number(pointer) });
}

/** `number`, or an "@" in the id, asks for another version than the agent's own. */
export async function requireReadable(connection: Connection, input: string, number?: number): Promise<Readable> {
  const { caller } = connection;
  const agent = agentOf(connection);
  const { id, follows } = splitPointer(input);
  const skill = findSkill(caller, id);
  if (!skill)
    refuse(
      "NOT_FOUND",
      describeMissingSkill(caller, id, (other) => isLoadableBy(agent, other)),
    );
  if (skill.archived) refuse("ARCHIVED", `${skill.id} is archived. It can be read once someone restores it.`);

  const pointer = number?.toString() ?? follows ?? pointerFollowed(agent, skill);
  const version = isVersionNumber(pointer)
    ? await requireVersion(caller.project, skill, Number(pointer))
    : pointerOf(skill, pointer)?.version;
  if (version) return { skill, version };
  return refuse(
    "NOT_FOUND",
    `${skill.id} has no label ${quote(pointer)}. Ask a maintainer to label a version, or read ${skill.id}@latest, which may be unreviewed.`,
  );
}

/** A page of skills by id. The cursor is the last id, so it stays good on any node while skills come and go. */
export async function readablePage(
  connection: Connection,
  cursor: string | undefined,
  size: number,
): Promise<{ page: Readable[]; nextCursor?: string }> {
  const { project, user } = connection.caller;
  if (cursor !== undefined && idsMeantBy(cursor, user)[0] !== cursor) refuseCursor();
  const agent = agentOf(connection);
  const page: Readable[] = [];
  const { skills } = project.view;
  for (const skill of skills.sorted(skills.placeOf(cursor ?? ""))) {
    const version = skill.id > (cursor ?? "") && versionRead(project, agent, skill);
    if (!version) continue;
    const last = page[size - 1];
    if (last) return { page, nextCursor: last.skill.id };
    page.push({ skill, version: (await version) as Version });
  }
  return { page };
}

export function refuseCursor(): never {
  return refuse("INVALID_INPUT", "That cursor is not from this list. Pass the one from the page before, or none.");
}
