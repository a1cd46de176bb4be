import { LATEST, pointerOf } from "../skills/pointers.js";
import type { Project } from "../store/project.js";
import type { Agent, Skill } from "../store/records.js";
import { contentCache } from "../util/content-cache.js";
import { Block } from "./block.js";
import { writeCatalogue } from "./catalogue-text.js";
import { shelvesOf } from "./shelves.js";

/** Spares fitting a catalogue again while someone holds it. Its parts have a cache, and a budget, of their own. */
const catalogues = contentCache<WeakRef<Block>>(4, () => 0);

/** The `skills` block. Agents that would read the same text share one copy. */
export function catalogueBlock(project: Project, agent: Agent): Block {
  const { skillsDirectory } = project.view.settings;
  const shelves = shelvesOf(project).of(agent);
  const [builtin, own, shared] = shelves;
  const key = `${builtin.serial} ${own.serial} ${shared.serial} ${agent.skillsLimit} ${skillsDirectory}`;
  const known = catalogues.get(key)?.deref();
  if (known) return known;
  const block = new Block("skills", writeCatalogue(shelves, skillsDirectory, agent.skillsLimit), agent.skillsLimit);
  catalogues.set(key, new WeakRef(block));
  return block;
}

/** Whether the agent can load the skill without an `@`. */
export function isLoadableBy(agent: Agent, skill: Skill): boolean {
  if (skill.archived || (skill.owner !== null && skill.owner !== agent.owner)) return false;
  return pointerOf(skill, agent.defaultLabel ?? LATEST) !== undefined;
}
