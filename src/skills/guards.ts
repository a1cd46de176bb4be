import { type Caller, hasRole } from "../access/caller.js";
import { refuse } from "../errors/refusal.js";
import type { Table } from "../store/apply-step.js";
import type { Skill } from "../store/records.js";
import { requireSkill } from "./find-skill.js";
import { nameOf, scopeOf } from "./skill-ids.js";

export function isEditable(caller: Caller, { id, locked, archived }: Skill): boolean {
  return hasRole(caller, "EDITOR") && scopeOf(id) !== "BUILTIN" && !locked && !archived;
}

export function checkNotBuiltin(skillId: string): void {
  if (scopeOf(skillId) !== "BUILTIN") return;
  refuse(
    "READ_ONLY",
    `Built-in skills are read-only. Make your own copy first, with createSkill(skillId: "project/${nameOf(skillId)}", extends: "${skillId}"), and change that.`,
  );
}

export function checkNotArchived({ id, archived }: Skill): void {
  if (archived) refuse("ARCHIVED", `${id} is archived. Restore it first, with restoreSkill.`);
}

/** The skill, if it can take a new version from this caller now. */
export function requireEditable(
  caller: Caller,
  skillId: string,
  skills: Table<Skill>,
  expectedVersion: number | null | undefined,
): Skill {
  const skill = requireSkill(caller, skillId, skills);
  checkNotArchived(skill);
  if (skill.locked)
    refuse("LOCKED", `${skill.id} is locked. Ask a maintainer to unlock it, or extend it and change your copy.`);
  checkExpectedVersion(skill, expectedVersion);
  return skill;
}

export function checkExpectedVersion({ id, latest }: Skill, expected: number | null | undefined): void {
  if (expected == null || expected === latest.number) return;
  refuse(
    "VERSION_CONFLICT",
    `${id} is at version ${latest.number}, not ${expected}. Read it again, and retry with expectedVersion ${latest.number} if your change still fits.`,
    { latestVersion: latest.number },
  );
}
