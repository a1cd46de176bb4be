import { type FSWatcher, lstatSync, watch } from "node:fs";
import { join } from "node:path";
import { attempt } from "es-toolkit/util";
import { whyLeftOut } from "../../folder/left-out.js";
import { alike, fileAt } from "./listed-version.js";
import { readLocalFolder } from "./local-folder.js";
import { isSkillName } from "./remote.js";
import type { Base, SyncState } from "./state.js";

/** An editor's save is several steps, and only the result should be sent. */
const QUIET_MS = 100;
const POLL_MS = 2000;

/**
 * Tells of synced folders that were touched and have gone quiet. It watches each folder by itself, because Node's
 * recursive watcher on Linux takes one watch for every file, in node_modules too.
 */
export class FolderWatchers {
  readonly #root: FSWatcher;
  readonly #watchers = new Map<string, FSWatcher[]>();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  /** Each folder's files that are not the skill's, as last seen. */
  readonly #others = new Map<string, string>();
  #closed = false;

  constructor(
    private readonly state: SyncState,
    private readonly newFilesMatter: boolean,
    private readonly onQuiet: (name: string, differs: boolean) => void,
  ) {
    this.#root = watch(state.directory, (_, name) => name && isSkillName(name) && this.#touch(name));
    this.#root.on("error", () => {
      for (const name of state.names()) this.#touch(name);
    });
    state.beforeMoving = (name) => {
      for (const watcher of this.#watchers.get(name) ?? []) watcher.close();
      this.#touch(name);
    };
  }

  #touch(name: string, waitMs = QUIET_MS): void {
    if (this.#closed) return;
    clearTimeout(this.#timers.get(name));
    const check = () => {
      this.#timers.delete(name);
      this.onQuiet(name, this.#differs(name));
    };
    this.#timers.set(name, setTimeout(check, waitMs));
  }

  /** Starts watching a synced folder, unless that is done already. */
  ensure(name: string): void {
    if (this.#closed || this.#watchers.has(name) || !this.#baseOf(name)) return;
    if (this.#differs(name)) this.onQuiet(name, true);
  }

  close(): void {
    this.#closed = true;
    for (const watcher of [this.#root, ...[...this.#watchers.values()].flat()]) watcher.close();
    for (const timer of this.#timers.values()) clearTimeout(timer);
  }

  #baseOf(name: string): Base | undefined {
    // Reconciling reports a failure, and goes on trying.
    const [, base] = attempt(() => this.state.baseOf(name));
    return base ?? undefined;
  }

  /** Compares the folder with its base, which is how sync's own writes come to nothing, and watches it afresh. */
  #differs(name: string): boolean {
    const watchers: FSWatcher[] = [];
    const base = this.#baseOf(name);
    const folder = this.state.folderOf(name);
    const enter = (prefix: string) => {
      try {
        const watcher = watch(join(folder, prefix), (_, file) => {
          if (file && whyLeftOut(file)) return;
          // A log that a skill never stops writing must not put off the check for ever.
          if (!this.#timers.has(name) || fileAt(base?.files ?? [], prefix + file)) this.#touch(name);
        });
        watchers.push(watcher.on("error", () => this.#touch(name)));
      } catch {
        // The system has run out of watches.
        this.#touch(name, POLL_MS);
      }
    };
    try {
      if (!base) return false;
      if (!lstatSync(folder).isDirectory()) return true;
      const { files, others, unsettled } = readLocalFolder(folder, base.files, { enter });
      const [before, now] = [this.#others.get(name) ?? "", others.join("\0")];
      this.#others.set(name, now);
      return unsettled.length > 0 || !alike(files, base.files) || (this.newFilesMatter && before !== now);
    } catch {
      // Reconciling meets the same trouble, and reports it.
      return true;
    } finally {
      for (const watcher of this.#watchers.get(name) ?? []) watcher.close();
      if (base) this.#watchers.set(name, watchers);
      else this.#watchers.delete(name);
    }
  }
}
