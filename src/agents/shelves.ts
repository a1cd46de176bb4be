import { LATEST, pointerOf } from "../skills/pointers.js";
import { scopeOf } from "../skills/skill-ids.js";
import { isSkillEvent } from "../store/entries.js";
import { perProject } from "../store/project.js";
import type { Agent, Skill } from "../store/records.js";
import { SortedTable } from "../util/sorted-table.js";
import { countCodePoints } from "../util/text.js";

const BULLET = "\n- ";

/** A skill as a catalogue lists it. */
export class Listing {
  readonly idCharacters: number;
  #summary: string | undefined;

  constructor(
    readonly id: string,
    readonly description: string,
  ) {
    this.idCharacters = BULLET.length + countCodePoints(id);
  }

  get idLine(): string {
    return BULLET + this.id;
  }

  /** The description on one line, so that it cannot pass for another entry. */
  get summary(): string {
    this.#summary ??= this.description.replace(/\s+/g, " ").trim();
    return this.#summary;
  }
}

let serials = 0;

/** The skills of one scope, or of one user, that carry one label. Catalogues are put together from shelves. */
export class Shelf extends SortedTable<Listing> {
  /** Changes with what is listed. No two shelves share one. */
  serial = ++serials;
  idCharacters = 0;

  override set(id: string, listing: Listing): this {
    const before = this.get(id);
    if (before?.description === listing.description) return this;
    this.serial = ++serials;
    if (!before) this.idCharacters += listing.idCharacters;
    return super.set(id, listing);
  }

  override delete(id: string): boolean {
    this.serial = ++serials;
    this.idCharacters -= this.get(id)?.idCharacters ?? 0;
    return super.delete(id);
  }
}

const EMPTY = new Shelf();

/** A project's shelves. A change to a skill touches only its own listings. */
class Shelves {
  /** By owner, or by scope in capitals, which no user's name has. Then by label. */
  readonly #shelves = new Map<string, Map<string, Shelf>>();
  /** The skills that have labels, as they were last shelved. */
  readonly #labeled = new Map<string, Skill>();

  /** What an agent can load without an `@`. The project's many skills come last, so they are the first left out. */
  of({ owner, defaultLabel }: Agent): [builtin: Shelf, own: Shelf, project: Shelf] {
    const label = defaultLabel ?? LATEST;
    return [this.#find("BUILTIN", LATEST), this.#find(owner, label), this.#find("PROJECT", label)];
  }

  shelve(skill: Skill): void {
    const { id } = skill;
    const holder = skill.owner ?? scopeOf(id);
    const byLabel = this.#shelves.get(holder) ?? new Map<string, Shelf>();
    this.#shelves.set(holder, byLabel);
    for (const label of [LATEST, ...skill.labels.keys(), ...(this.#labeled.get(id)?.labels.keys() ?? [])]) {
      const shelf = byLabel.get(label) ?? new Shelf();
      const version = skill.archived ? undefined : pointerOf(skill, label)?.version;
      if (version) shelf.set(id, new Listing(id, version.description));
      else if (shelf.has(id)) shelf.delete(id);
      if (shelf.size > 0) byLabel.set(label, shelf);
      else byLabel.delete(label);
    }
    if (skill.labels.size > 0) this.#labeled.set(id, skill);
    else this.#labeled.delete(id);
  }

  #find(holder: string, label: string): Shelf {
    return this.#shelves.get(holder)?.get(label) ?? EMPTY;
  }
}

export const shelvesOf = perProject(({ view }) => {
  const shelves = new Shelves();
  for (const skill of view.skills.sorted()) shelves.shelve(skill);
  // Ahead of the other listeners, so that none of them can read a stale catalogue.
  view.prependListener("entries", (entries) => {
    for (const { change } of entries.filter(isSkillEvent)) shelves.shelve(view.skills.get(change.skillId) as Skill);
  });
  return shelves;
});
