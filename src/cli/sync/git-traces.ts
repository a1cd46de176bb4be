import { realpathSync } from "node:fs";
import { join } from "node:path";
import { findTop, pathFrom, runGit, unlessGitFails } from "../../folder/git/git.js";

/** Tells whether git, and not the user, may have changed a folder. Outside a repository it finds nothing. */
export class GitTraces {
  constructor(
    private readonly folder: string,
    private readonly syncedAtMs: number,
  ) {}

  /** The index's bytes of a file, which is what a stash, a checkout or a reset leaves on disk. */
  async copyOf(path: string): Promise<Buffer | undefined> {
    const text = await this.#show("blob", (top, real) => `:0:${pathFrom(top, join(real, path))}`);
    return text === undefined ? undefined : Buffer.from(text, "latin1");
  }

  async stashedSinceSync(): Promise<boolean> {
    const commit = await this.#show("commit", () => "refs/stash");
    const seconds = /^committer .* (\d+) \S+$/m.exec(commit ?? "")?.[1];
    return seconds !== undefined && Number(seconds) >= Math.floor(this.syncedAtMs / 1000);
  }

  /** In Latin-1, which keeps every byte. */
  async #show(type: string, object: (top: string, real: string) => string): Promise<string | undefined> {
    const real = realpathSync.native(this.folder);
    const top = findTop(real);
    return top && runGit(top, ["cat-file", type, object(top, real)], "", "latin1").catch(unlessGitFails);
  }
}
