import type { Block } from "../agents/block.js";
import { type Memory, readMemory } from "../agents/memory.js";
import { type Outlook, outlookOf } from "../agents/outlook.js";
import type { Cursor } from "../store/entries.js";
import { type Project, perProject } from "../store/project.js";
import type { Agent, Version } from "../store/records.js";
import { type PromiseOrValue, whenReady } from "../util/promise-or-value.js";
import type { Shareable } from "./feed.js";

export interface BlockUpdate {
  readonly block: Block;
  readonly before: Block | undefined;
}

let serials = 0;

/** The step from the memory that a subscription last had to the present one. */
export class MemoryUpdate implements Shareable {
  readonly shareKey = ++serials;
  readonly blocks: readonly BlockUpdate[];

  constructor(
    readonly cursor: Cursor,
    readonly changedAt: Date | undefined,
    private readonly before: Memory | undefined,
    readonly after: Memory,
  ) {
    this.blocks = after.blocks
      .map((block, index) => ({ block, before: before?.blocks[index] }))
      .filter(({ block, before }) => !before || !block.readsLike(before));
  }

  get initial(): boolean {
    return this.before === undefined;
  }

  get versions(): Version[] {
    const had = new Set(this.before?.versions.map(({ position }) => position));
    return this.after.versions.filter(({ position }) => !had.has(position));
  }

  get unloaded(): string[] {
    const kept = new Set(this.after.versions.map(({ skillId }) => skillId));
    return (this.before?.versions ?? []).map(({ skillId }) => skillId).filter((skillId) => !kept.has(skillId));
  }
}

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
