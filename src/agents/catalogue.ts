import type { Project } from "../store/project.js";
import type { Agent } from "../store/records.js";
import { contentCache } from "../util/content-cache.js";
import { Block } from "./block.js";
import { writeCatalogue } from "./catalogue-text.js";
import { outlookOf } from "./outlook.js";
import { shelvesFor } from "./shelves.js";

/** Finished catalogues, for as long as someone holds them. Their text is counted in the cache of parts, not here. */
const catalogues = contentCache<WeakRef<Block>>(4, () => 0);

/** The `skills` block. Agents that would read the same text share one copy. */
export function catalogueBlock(project: Project, agent: Agent): Block {
  const { skillsDirectory } = project.view.settings;
  const shelves = shelvesFor(project, outlookOf(agent));
  const [builtin, own, shared] = shelves;
  const key = `${builtin.serial} ${own.serial} ${shared.serial} ${agent.skillsLimit} ${skillsDirectory}`;
  const known = catalogues.get(key)?.deref();
  if (known) return known;
  const block = new Block("skills", writeCatalogue(shelves, skillsDirectory, agent.skillsLimit), agent.skillsLimit);
  catalogues.set(key, new WeakRef(block));
  return block;
}
