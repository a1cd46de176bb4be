import { distance } from "fastest-levenshtein";
import type { Skill } from "../store/records.js";
import type { SkillTable } from "../store/view-tables.js";
import { nameOf } from "./skill-ids.js";

const SUGGESTIONS = 3;
/** How many skills of one scope are compared with a name, however many the scope has. */
const COMPARED = 256;
/** How many different next characters are tried at each place: more than English names use. */
const BRANCHES = 48;

/** The ids whose names are most like `name`, best first, among the offered skills whose ids start with a prefix. */
export function similarSkills(
  skills: SkillTable,
  prefixes: readonly string[],
  name: string,
  isOffered: (skill: Skill) => unknown,
): string[] {
  const widestGap = Math.max(2, name.length / 3);
  const gaps = new Map<string, number>();
  for (const skill of prefixes.flatMap((prefix) => candidates(skills, prefix, name))) {
    const gap = gapBetween(name, nameOf(skill.id));
    if (gap <= widestGap && isOffered(skill)) gaps.set(skill.id, gap);
  }
  return [...gaps]
    .sort(([, a], [, b]) => a - b)
    .slice(0, SUGGESTIONS)
    .map(([id]) => id);
}

/** All of a small scope. Of a large one, the names that start most alike, and those that are one typo away. */
function candidates(skills: SkillTable, prefix: string, name: string): Skill[] {
  const [start, end] = [skills.placeOf(prefix), skills.endOf(prefix)];
  if (end - start <= COMPARED) return skills.sorted(start, end);
  const first = Math.max(start, Math.min(skills.placeOf(prefix + name) - COMPARED / 2, end - COMPARED));
  const slips = [...oneSlipAway(skills, prefix, name)].flatMap((id) => skills.get(id) ?? []);
  return [...slips, ...skills.sorted(first, first + COMPARED)];
}

/** Ids with one character dropped, swapped, added or replaced. Only characters that some id has there are tried. */
function* oneSlipAway(skills: SkillTable, prefix: string, name: string): Generator<string> {
  for (let index = 0; index < name.length; index++) {
    const before = prefix + name.slice(0, index);
    const [start, end] = [skills.placeOf(before), skills.endOf(before)];
    // So few start this way that they are all among the name's neighbours.
    if (end - start <= COMPARED / 2) return;
    const after = name.slice(index + 1);
    yield before + after;
    yield before + after.charAt(0) + name.charAt(index) + after.slice(1);
    for (let place = start, tried = 0; place < end && tried < BRANCHES; tried++) {
      const branch = (skills.at(place) as Skill).id.slice(0, before.length + 1);
      yield branch + after;
      yield branch + name.slice(index);
      place = branch === before ? place + 1 : skills.endOf(branch);
    }
  }
}

function gapBetween(wanted: string, name: string): number {
  const edits = distance(wanted, name);
  return wanted.length >= 3 && name.includes(wanted) ? Math.min(edits, 2) : edits;
}
