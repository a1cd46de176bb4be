import { quote, refuse } from "../errors/refusal.js";
import { byPrecedence, foldName, idsOfName, isName, parseName } from "../format/names.js";

export type SkillScope = "BUILTIN" | "PROJECT" | "USER";

export function scopeOf(skillId: string): SkillScope {
  if (skillId.startsWith("project/")) return "PROJECT";
  return skillId.startsWith("user/") ? "USER" : "BUILTIN";
}

export function nameOf(skillId: string): string {
  return skillId.slice(skillId.lastIndexOf("/") + 1);
}

/** The ids that `user` could mean by `input`, in order of preference. None if it cannot be an id. */
export function idsMeantBy(input: string, user: string): string[] {
  const segments = input.split("/", 4).map(foldName);
  if (!segments.every(isName)) return [];
  const [first = "", second] = segments;
  if (segments.length === 1) return byPrecedence(idsOfName(first, user));
  if (segments.length === 2 && first === "user") return [`user/${user}/${second}`];
  const complete =
    first === "user" ? segments.length === 3 : segments.length === 2 && /^(project|builtin)$/.test(first);
  return complete ? [segments.join("/")] : [];
}

/** A change must name its scope, or it could land on another skill than the one meant. */
export function parseScopedId(input: string, user: string): string {
  const [id, alternative] = idsMeantBy(input, user);
  if (alternative) refuse("INVALID_INPUT", `Give the skill's scope too: ${id} or ${alternative}.`);
  if (id) return id;
  parseName(nameOf(input), "skill name");
  return refuse("INVALID_INPUT", `${quote(input)} is not a skill id. Write project/NAME or user/NAME.`);
}
