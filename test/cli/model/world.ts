import type { Random } from "../../faults/random.js";
import { type Caller, put } from "../../kit/caller.js";
import { type Cells, cellsOf, changed, newFile, only, parseAll, pathOf, pathsOf, render } from "./cells.js";

/** What one seed's actors share: its choices, its project, and the story so far. */
export class World {
  readonly story: string[] = [];
  /** Each state that each skill has had on the server, by name, oldest first. */
  readonly #history = new Map<string, Cells[]>();
  #markers = 0;

  constructor(
    readonly random: Random,
    readonly admin: Caller,
    readonly command,
    /** How often each outcome has come, to show that the seeds reach them. */
    readonly counts: Record<string, number>,
  ) {}

  get names() {
    return [...this.#history.keys()].sort();
  }

  /** The server's skills when it was last looked at. */
  get skills(): Record<string, Cells> {
    return Object.fromEntries([...this.#history].map(([name, states]) => [name, states.at(-1)]));
  }

  oneIn(odds: number) {
    return this.random.below(odds) === 0;
  }

  tell(what: string, before: Cells = {}, after: Cells = {}) {
    const changes = changed(before, after).map((cell) => `${cell} ${before[cell] ?? "-"}>${after[cell] ?? "-"}`);
    this.story.push([what, ...changes].join("  "));
  }

  count(what: string) {
    this.counts[what] = (this.counts[what] ?? 0) + 1;
  }

  marker(author: string) {
    return `${author}-${++this.#markers}`;
  }

  /** Rewrites one cell, or now and then adds a file. */
  edited(cells: Cells, author: string): Cells {
    const marker = () => this.marker(author);
    if (this.oneIn(6)) return { ...cells, ...newFile(`${marker()}.md`, marker) };
    return { ...cells, [this.random.pick(cellsOf(cells))]: marker() };
  }

  /** Like `edited`, but may delete a file. */
  editedOrCut(cells: Cells, author: string): Cells {
    const path = this.random.pick(pathsOf(cells));
    return path !== "SKILL.md" && this.oneIn(5) ? only(cells, (c) => pathOf(c) !== path) : this.edited(cells, author);
  }

  /** Someone saves through the API: an edit, or a return to the version before. */
  async save(name: string) {
    const [before, earlier] = this.#history.get(name).toReversed();
    const after = earlier && this.oneIn(5) ? earlier : this.editedOrCut(before, "server");
    const paths = [...new Set(changed(before, after).map(pathOf))];
    const kept = paths.filter((path) => pathsOf(after).includes(path));
    const { fileChanges } = put(Object.fromEntries(kept.map((path) => [path, render(path, after)])));
    const deleteFiles = paths.filter((path) => !kept.includes(path));
    await this.admin.update(`project/${name}`, { fileChanges, deleteFiles, allow: ["STALE", "SHRUNK"] });
    this.tell(`server saves ${name}`);
    expect((await this.look())[name]).toEqual(after);
  }

  async run(caller: Caller, who: string, [name, folder, ...flags]: string[]) {
    const before = this.skills;
    this.tell([who, name, ...flags].join(" "));
    const { code, results } = await this.command(caller, [name, folder, ...flags]);
    for (const { name: skill, source, outcome } of results) {
      this.count(`${name} ${outcome}`);
      if (outcome !== "UNCHANGED") this.tell(`    ${skill ?? source}: ${outcome}`);
    }
    return { code, results, before, after: await this.look() };
  }

  async look() {
    const { skills } = await this.admin.query("{ skills { nodes { id latest { files { path text } } } } }");
    for (const { id, latest } of skills.nodes.filter(({ id }) => id.startsWith("project/"))) {
      const name = id.slice("project/".length);
      const files = Object.fromEntries(latest.files.map(({ path, text }) => [path, text]));
      expect(Object.keys(files).filter((path) => !path.endsWith(".md"))).toEqual([".gitignore"]);
      const [states, now] = [this.#history.get(name) ?? [], parseAll(files)];
      if (changed(states.at(-1) ?? {}, now).length === 0) continue;
      if (states.length > 0) this.tell(`    server's ${name}:`, states.at(-1), now);
      this.#history.set(name, [...states, now]);
    }
    return this.skills;
  }
}

/** One of the model's rules. */
export function must(holds: unknown, otherwise: string) {
  if (!holds) throw new Error(otherwise);
}
