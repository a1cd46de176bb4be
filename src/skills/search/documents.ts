import type { Audience } from "../../access/audience.js";
import { LATEST, type Pointers, pointerOf } from "../pointers.js";
import { type SkillScope, scopeOf } from "../skill-ids.js";

/** What decides who may find one version of a skill. */
export interface Traits extends Pointers {
  readonly archived: boolean;
  readonly position: number;
}

export interface Document {
  readonly traits: Traits;
  readonly description: string;
  readonly skillMd: Uint8Array;
}

export interface SearchFilter {
  readonly scope?: SkillScope | null | undefined;
  readonly archived: boolean;
  /** Search the versions that carry this label instead of the latest. */
  readonly label?: string | null | undefined;
}

export function isFindable(traits: Traits, audience: Audience, { scope, archived, label }: SearchFilter): boolean {
  if (traits.archived !== archived || !audience.seesSkill(traits)) return false;
  if (scope && scopeOf(traits.id) !== scope) return false;
  return pointerOf(traits, label ?? LATEST)?.version.position === traits.position;
}
