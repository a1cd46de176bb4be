import { type Memory, readMemory } from "../agents/memory.js";
import { type Outlook, outlookOf } from "../agents/outlook.js";
import type { Cursor } from "../store/entries.js";
import { type Project, perProject } from "../store/project.js";
import type { Agent } from "../store/records.js";
import { type PromiseOrValue, whenReady } from "../util/promise-or-value.js";
import { MemoryUpdate } from "./memory-update.js";

/** A round lasts until the log moves. This bounds one that lasts while many different agents come and go. */
const SHAPES_PER_ROUND = 10_000;

interface Shared {
  readonly memory: PromiseOrValue<Memory>;
  /** By the key of the memory that they start from. */
  readonly updates: Map<string | undefined, MemoryUpdate>;
}

/** The memories at one position of the log. Agents that follow the same things get the very same update. */
class MemoryRound {
  readonly #byShape = new Map<string, Shared>();
  #cursor: Cursor;

  constructor(private readonly project: Project) {
    const { view } = project;
    this.#cursor = view.head;
    view.on("entries", () => {
      this.#cursor = view.head;
      this.#byShape.clear();
    });
  }

  updateFor(agent: Agent, before: Memory | undefined): PromiseOrValue<MemoryUpdate> {
    const { skills, changedAt } = this.project.view;
    const cursor = this.#cursor;
    // An owner without private skills reads what every other such owner does.
    const shape = shapeOf(agent, skills.owners.has(agent.owner) ? outlookOf(agent) : outlookOf(agent).shared);
    const { memory, updates } = this.#byShape.get(shape) ?? this.#add(shape, agent);
    return (
      updates.get(before?.key) ??
      whenReady(memory, (after) => {
        const update = updates.get(before?.key) ?? new MemoryUpdate(cursor, changedAt, before, after);
        updates.set(before?.key, update);
        return update;
      })
    );
  }

  #add(shape: string, agent: Agent): Shared {
    if (this.#byShape.size >= SHAPES_PER_ROUND) this.#byShape.clear();
    const shared = { memory: readMemory(this.project, agent), updates: new Map() };
    this.#byShape.set(shape, shared);
    if (shared.memory instanceof Promise) shared.memory.catch(() => this.#byShape.delete(shape));
    return shared;
  }
}

export const roundOf = perProject((project) => new MemoryRound(project));

const shapes = new WeakMap<Agent, { outlook: Outlook; shape: string }>();

/** All that an agent's memory depends on, as a key. */
function shapeOf(agent: Agent, outlook: Outlook): string {
  const known = shapes.get(agent);
  if (known?.outlook === outlook) return known.shape;
  const loads = agent.loads.map(({ skillId, follows }) => [skillId, follows]);
  const shape = outlook.key + JSON.stringify([agent.skillsLimit, agent.loadedSkillsLimit, loads]);
  shapes.set(agent, { outlook, shape });
  return shape;
}
