import { join } from "node:path";
import type { Caller } from "../../kit/caller.js";
import { Repository } from "../../kit/repository.js";
import { writeFiles } from "../../kit/samples.js";
import { type Cells, cellsOf, changed, IGNORE_RULES, newFile, only, readFolder, writeFolder } from "./cells.js";
import { must, type World } from "./world.js";

/** A checkout that is imported. */
export interface Copy {
  who: string;
  folder: string;
  /** Its place among the origin's commits. */
  commit: number;
  /** By folder, what an import of it is meant to send. */
  skills: Record<string, Cells>;
  /** By folder, the changes that it has imported without committing them. A CI job has none. */
  tried: Record<string, Cells>;
}

/** A repository of skills, its CI jobs, and the rules that every import of it must keep. */
export class Origin {
  readonly repository: Repository;
  readonly commits: { id: string; skills: Record<string, Cells> }[] = [];
  /** The skill that each folder has become. */
  readonly names: Record<string, string> = {};
  /** By folder: the committed text that was last imported without a conflict. */
  readonly #imported: Record<string, Cells> = {};
  /** The folders whose last import had changes that were not committed. */
  readonly #tried = new Set<string>();
  #newestImported = 0;

  constructor(
    private readonly world: World,
    readonly name: string,
    readonly folders: string[],
  ) {
    this.repository = new Repository(name);
    this.repository.git(["init", "--initial-branch=main"]);
    this.repository.git(["remote", "add", "origin", this.remote]);
    writeFiles(this.repository.folder, IGNORE_RULES.ofRepository);
    const marker = () => world.marker(name);
    for (const folder of folders) {
      writeFiles(this.#path(folder), IGNORE_RULES.ofSkill);
      writeFolder(this.#path(folder), { ...newFile("SKILL.md", marker), ...newFile("notes.md", marker) });
    }
    this.repository.commit({}, this.nextDate);
    this.noteCommit("starts");
  }

  get remote() {
    return `https://example.com/team/${this.name}.git`;
  }

  get head() {
    return this.commits.length - 1;
  }

  get nextDate() {
    return new Date(Date.UTC(2024, 0, 1, 0, this.commits.length)).toISOString();
  }

  commitEdit(folder: string) {
    this.#commit(folder, this.world.editedOrCut(this.commits[this.head].skills[folder], this.name), "commits");
  }

  /** Brings the server's text into git, which is also how a team settles a conflict. */
  commitExport(folder: string) {
    if (this.names[folder]) this.#commit(folder, this.world.skills[this.names[folder]], "commits an export");
  }

  revert() {
    const { commits, head } = this;
    if (head === 0 || this.folders.every((f) => !changed(commits[head - 1].skills[f], commits[head].skills[f]).length))
      return;
    this.repository.git(["revert", "--no-edit", "HEAD"], { GIT_COMMITTER_DATE: this.nextDate });
    this.noteCommit("reverts");
  }

  noteCommit(what: string) {
    const skills = Object.fromEntries(this.folders.map((folder) => [folder, readFolder(this.#path(folder))]));
    const last = this.commits.at(-1)?.skills ?? skills;
    this.commits.push({ id: this.repository.git(["rev-parse", "HEAD"]), skills });
    this.world.tell(`${this.name} ${what}: commit ${this.head}`);
    for (const folder of this.folders) {
      if (changed(last[folder], skills[folder]).length) this.world.tell(`    ${folder}:`, last[folder], skills[folder]);
    }
  }

  job(commit = this.head, flags: string[] = []) {
    const { id, skills } = this.commits[commit];
    const folder = this.repository.job(id, { remote: this.remote });
    return this.import(this.world.admin, { who: "CI", folder, commit, skills, tried: {} }, ["--prune", ...flags]);
  }

  async import(caller: Caller, copy: Copy, flags: string[]) {
    const who = `${copy.who}, in ${this.name} at commit ${copy.commit}:`;
    const args = ["import", join(copy.folder, "skills"), ...flags];
    const { code, results, before, after } = await this.world.run(caller, who, args);
    const isOld = copy.commit < this.#newestImported;
    this.#newestImported = Math.max(this.#newestImported, copy.commit);
    expect(results.map(({ source }) => source).sort()).toEqual(this.folders.toSorted());
    expect(code).toBe(results.some(({ outcome }) => outcome === "CONFLICT") ? 1 : 0);

    const expected = { ...before };
    for (const { source: folder, outcome, skillId } of results) {
      const name = this.names[folder];
      if (outcome === "CONFLICT") {
        const isAnothers = !name && folder in before && !flags.includes("--prefix");
        must(isOld || isAnothers || this.#mayClash(copy, folder, before[name]), `${folder} conflicts with nothing.`);
        continue;
      }
      if (isOld) continue;
      if (name) expected[name] = this.#merged(copy, folder, before[name]);
      else {
        this.names[folder] = skillId.slice("project/".length);
        must(!(this.names[folder] in before), `${folder} took another origin's skill.`);
        expected[this.names[folder]] = copy.skills[folder];
      }
      this.#noteImport(copy, folder);
    }
    expect(after).toEqual(expected);
  }

  /** What the server must hold after an import that reported no conflict. */
  #merged({ skills, tried }: Copy, folder: string, server: Cells): Cells {
    const [imported, mine, triedHere] = [this.#imported[folder], skills[folder], tried[folder] ?? {}];
    const merged = { ...server };
    for (const cell of cellsOf(imported, mine, triedHere)) {
      const isOwnTry = cell in triedHere && server[cell] === triedHere[cell];
      const isNews = mine[cell] !== imported[cell] && !(cell in triedHere && mine[cell] === triedHere[cell]);
      if (!isNews && !isOwnTry) continue;
      const overwritesNobody = isOwnTry || [imported[cell], mine[cell]].includes(server[cell]);
      must(overwritesNobody, `Both sides changed ${folder}/${cell}, and no conflict was reported.`);
      merged[cell] = mine[cell];
    }
    return only(merged, (cell) => merged[cell] !== undefined);
  }

  #mayClash({ skills, tried }: Copy, folder: string, server: Cells) {
    const [imported, mine] = [this.#imported[folder], skills[folder]];
    // Once uncommitted work is on the server, a checkout that disagrees with the server may be asked to settle it.
    const isUnclear = this.#tried.has(folder) || cellsOf(tried[folder] ?? {}).length > 0;
    return changed(mine, server).some((c) => isUnclear || (mine[c] !== imported[c] && server[c] !== imported[c]));
  }

  #noteImport(copy: Copy, folder: string) {
    const [committed, mine] = [this.commits[copy.commit].skills[folder], copy.skills[folder]];
    const isNews = changed(this.#imported[folder] ?? {}, committed).length > 0;
    this.#imported[folder] = committed;
    copy.tried[folder] = only(mine, (cell) => mine[cell] !== committed[cell]);
    if (cellsOf(copy.tried[folder]).length > 0) this.#tried.add(folder);
    else if (isNews) this.#tried.delete(folder);
  }

  #commit(folder: string, cells: Cells, what: string) {
    writeFolder(this.#path(folder), cells);
    this.repository.commit({}, this.nextDate);
    this.noteCommit(what);
  }

  #path(folder: string) {
    return join(this.repository.folder, "skills", folder);
  }
}
