import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Repository } from "../../kit/repository.js";
import { writeFiles } from "../../kit/samples.js";
import {
  type Cells,
  cellsOf,
  changed,
  IGNORE_RULES,
  IGNORED,
  only,
  parse,
  pathOf,
  pathsOf,
  readFolder,
  SECRET,
  writeFolder,
} from "./cells.js";
import type { Person } from "./clone.js";
import { must, type World } from "./world.js";

const CONFLICT_FILE = /\.server-(copy|deleted)$/;

/** A laptop's synced folder, which is kept in git, and the rules that every sync of it must keep. */
export class SyncedFolder {
  readonly #repository = Repository.create(undefined, IGNORE_RULES.ofRepository);
  readonly #directory = join(this.#repository.folder, "skills");
  /** The markers that were written here and have never reached the server. */
  readonly #unsent = new Set<string>();
  /** Every marker that has been on this disk. Replacing any other would overwrite work unseen. */
  readonly #seen = new Set<string>();
  /** By name, the server's text at the last sync without a conflict. */
  readonly #synced: Record<string, Cells> = {};
  /** Skills that git has rolled back or that had a conflict, until they agree with the server again. */
  readonly #disturbed = new Set<string>();
  readonly #secrets = new Set<string>();

  constructor(
    private readonly world: World,
    private readonly person: Person,
  ) {
    this.#repository.git(["config", "core.autocrlf", String(person.crlf)]);
  }

  edit(name: string) {
    const before = this.#read(name);
    if (!pathsOf(before).includes("SKILL.md")) return;
    const after = this.world.edited(before, this.person.name);
    for (const cell of changed(before, after)) this.#unsent.add(after[cell]);
    writeFolder(this.#path(name), after);
    this.#tell(`edits ${name}`, before, after);
  }

  /** As a skill does that keeps a login beside itself. */
  writeSecret(name: string) {
    if (!existsSync(this.#path(name, ".gitignore"))) return;
    const path = join(name, this.world.random.pick(IGNORED));
    writeFiles(this.#directory, { [path]: SECRET });
    this.#secrets.add(path);
    this.#tell(`gets ${path}`);
  }

  commit() {
    this.settle();
    this.#repository.commit();
    this.#tell("commits");
  }

  /** Puts the last commit's text back, whatever has been synced since. */
  stash(untrackedToo: boolean) {
    const before = this.#readAll();
    this.#repository.git(["stash", "push", ...(untrackedToo ? ["--include-untracked"] : [])]);
    // Git takes these too, once it has taken the .gitignore of a skill that was never committed.
    for (const path of this.#secrets) if (!existsSync(this.#path(path))) this.#secrets.delete(path);
    this.#tell(`stashes${untrackedToo ? " with untracked files" : ""}`);
    for (const [name, after] of Object.entries(this.#readAll())) {
      if (changed(before[name], after).length === 0) continue;
      this.#disturbed.add(name);
      this.world.tell(`    ${name}:`, before[name], after);
    }
  }

  /** Takes the server's side of each conflict, and mostly brings the user's own edits over to it. */
  settle() {
    for (const name of this.world.names) {
      for (const file of this.#conflictFiles(name)) {
        const [path, before] = [file.replace(CONFLICT_FILE, ""), this.#read(name)];
        const theirs = file.endsWith("copy") ? parse(path, readFileSync(this.#path(name, file), "utf8")) : {};
        for (const marker of Object.values(theirs)) this.#seen.add(marker);
        const mine = this.world.oneIn(3) ? {} : only(this.#edits(before), (cell) => cell in theirs);
        const after = { ...only(before, (cell) => pathOf(cell) !== path), ...theirs, ...mine };
        writeFolder(this.#path(name), after);
        rmSync(this.#path(name, file));
        this.#tell(`settles ${name}/${file}`, before, after);
      }
    }
  }

  async sync(flag?: "--push" | "--add" | "--force") {
    const { world, person } = this;
    const disk = this.#readAll();
    const args = ["sync", this.#directory, ...(flag ? [flag] : [])];
    const { code, results, before, after } = await world.run(person.caller, `${person.name}:`, args);
    const troubles = results.filter(({ outcome }) => ["refused", "rescued", "failed", "skipped"].includes(outcome));
    expect(troubles).toEqual([]);
    expect(code).toBe(results.some(({ outcome }) => outcome === "conflict") ? 1 : 0);

    for (const name of world.names) {
      const edits = this.#edits(disk[name]);
      this.#checkSent(name, flag, disk[name], before[name], after[name]);
      this.#checkKept(name, flag, edits, after[name]);
      for (const marker of Object.values(after[name])) this.#unsent.delete(marker);
      for (const marker of Object.values(this.#read(name))) this.#seen.add(marker);
      if (results.some((result) => result.name === name && result.outcome === "conflict")) {
        const clashes = cellsOf(edits).some((cell) => before[name][cell] !== this.#synced[name][cell]);
        must(clashes || this.#disturbed.has(name), `${name} conflicts with nothing.`);
        must(this.#conflictFiles(name).length > 0, `${name} has a conflict, and no file to settle it with.`);
        this.#disturbed.add(name);
      } else this.#checkCurrent(name, flag, after[name]);
    }
    for (const path of this.#secrets) expect(readFileSync(this.#path(path), "utf8")).toBe(SECRET);
  }

  /** The server changes by the user's own edits alone, and only where they knew what they replaced. */
  #checkSent(name: string, flag: string | undefined, disk: Cells, before: Cells, after: Cells) {
    const edits = this.#edits(disk);
    for (const cell of changed(before, after)) {
      const what = `${name}/${cell} went from ${before[cell]} to ${after[cell]} on the server`;
      must(flag === "--add" || (flag === "--push" && cell in before), `${what} without the flag for it.`);
      const isMeant = cell in before ? cell in edits : pathsOf(edits).includes(pathOf(cell));
      must(isMeant && after[cell] === disk[cell], `${what}, which nobody wrote here.`);
      must(!(cell in before) || this.#seen.has(before[cell]), `${what}, and no conflict was reported.`);
    }
  }

  #checkKept(name: string, flag: string | undefined, edits: Cells, server: Cells) {
    const now = this.#read(name);
    for (const [cell, marker] of Object.entries(edits)) {
      const isKept = [now[cell], server[cell]].includes(marker) || (flag === "--force" && this.#isInKeptCopy(marker));
      must(isKept, `The edit ${marker} of ${name}/${cell} is lost.`);
    }
  }

  /** With no conflict, the folder is the server's text and the edits that were not to be sent. */
  #checkCurrent(name: string, flag: string | undefined, server: Cells) {
    const now = this.#read(name);
    const edits = this.#edits(now);
    // --force leaves every file that the skill lacks, also one that git has brought back.
    const isOwn = (cell: string) => flag === "--force" || pathsOf(edits).includes(pathOf(cell));
    const newFiles = only(now, (cell) => !(cell in server) && isOwn(cell));
    const waiting = { ...(flag ? {} : edits), ...(flag === "--add" ? {} : newFiles) };
    expect({ [name]: now }).toEqual({ [name]: { ...server, ...waiting } });
    expect(this.#conflictFiles(name)).toEqual([]);
    this.#synced[name] = server;
    if (changed(now, server).length === 0) this.#disturbed.delete(name);
  }

  #isInKeptCopy(marker: string) {
    const entries = readdirSync(this.#path(".skillwire-sync", "kept"), { recursive: true, withFileTypes: true });
    const files = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
    return files.some((file) => readFileSync(file, "utf8").split(/\s/).includes(marker));
  }

  #edits(cells: Cells) {
    return only(cells, (cell) => this.#unsent.has(cells[cell]));
  }

  #conflictFiles(name: string) {
    return existsSync(this.#path(name)) ? readdirSync(this.#path(name)).filter((file) => CONFLICT_FILE.test(file)) : [];
  }

  #read(name: string) {
    return readFolder(this.#path(name));
  }

  #readAll() {
    return Object.fromEntries(this.world.names.map((name) => [name, this.#read(name)]));
  }

  #tell(what: string, before?: Cells, after?: Cells) {
    this.world.tell(`${this.person.name}'s synced folder: ${what}`, before, after);
  }

  #path(...parts: string[]) {
    return join(this.#directory, ...parts);
  }
}
