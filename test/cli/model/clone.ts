import { join } from "node:path";
import type { Caller } from "../../kit/caller.js";
import { Repository } from "../../kit/repository.js";
import { writeFiles } from "../../kit/samples.js";
import { type Cells, changed, IGNORED, only, pathOf, pathsOf, readFolder, SECRET, writeFolder } from "./cells.js";
import type { Origin } from "./origin.js";
import type { World } from "./world.js";

export interface Person {
  name: string;
  caller: Caller;
  /** Git checks their files out with CRLF. */
  crlf: boolean;
}

/** A laptop's working copy of a repository of skills. */
export class Clone {
  readonly #repository = new Repository();
  readonly #tried: Record<string, Cells> = {};
  #commit: number;

  constructor(
    private readonly world: World,
    private readonly person: Person,
    readonly origin: Origin,
  ) {
    this.#repository.git(["clone", `--config=core.autocrlf=${person.crlf}`, origin.repository.folder, "."]);
    this.#repository.git(["remote", "set-url", "origin", `git@example.com:team/${origin.name}.git`]);
    this.#commit = origin.head;
    for (const folder of origin.folders) {
      writeFiles(this.#path(folder), Object.fromEntries(IGNORED.map((path) => [path, SECRET])));
    }
  }

  edit(folder: string) {
    const before = readFolder(this.#path(folder));
    const after = this.world.edited(before, this.person.name);
    writeFolder(this.#path(folder), after);
    this.#tell(`edits ${folder}`, before, after);
  }

  discard() {
    this.#repository.git(["reset", "--hard"]);
    this.#repository.git(["clean", "--force"]);
    this.#tell("discards all changes");
  }

  /** Git refuses to pull over a local change, so the user then stays behind. */
  pull() {
    const { commits, head, folders, repository } = this.origin;
    const paths = (from: Cells, to: Cells) => changed(from, to).map(pathOf);
    const isBlocked = folders.some((folder) => {
      const committed = commits[this.#commit].skills[folder];
      const incoming = paths(committed, commits[head].skills[folder]);
      return paths(committed, readFolder(this.#path(folder))).some((path) => incoming.includes(path));
    });
    if (isBlocked || this.#commit === head) return;
    this.#repository.git(["pull", "--ff-only", repository.folder, "main"]);
    this.#commit = head;
    this.#tell(`pulls commit ${head}`);
  }

  commitAndPush() {
    this.pull();
    if (this.#commit !== this.origin.head) return;
    this.#repository.commit({}, this.origin.nextDate);
    this.origin.repository.git(["pull", "--ff-only", this.#repository.folder, "main"]);
    this.origin.noteCommit(`gets a push from ${this.person.name}`);
    this.#commit = this.origin.head;
  }

  import(add: boolean) {
    const { origin, person, world } = this;
    const meant = (folder: string) => {
      const known = pathsOf({ ...origin.commits[this.#commit].skills[folder], ...world.skills[origin.names[folder]] });
      return only(readFolder(this.#path(folder)), (cell) => add || known.includes(pathOf(cell)));
    };
    const skills = Object.fromEntries(origin.folders.map((folder) => [folder, meant(folder)]));
    const copy = { who: person.name, folder: this.#repository.folder, commit: this.#commit, tried: this.#tried };
    return origin.import(person.caller, { ...copy, skills }, add ? ["--add"] : []);
  }

  #tell(what: string, before?: Cells, after?: Cells) {
    this.world.tell(`${this.person.name}, in ${this.origin.name}: ${what}`, before, after);
  }

  #path(folder: string) {
    return join(this.#repository.folder, "skills", folder);
  }
}
