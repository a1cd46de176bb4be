import { uniq } from "es-toolkit/array";
import { refuse } from "../../errors/refusal.js";
import type { Draft } from "../../store/draft.js";
import { readLastCommits, writeLastCommit } from "../../store/last-commits.js";
import type { Project } from "../../store/project.js";
import type { LastCommit } from "../../store/records.js";
import { isWithin } from "./locations.js";

const EARLIER_KEPT = 500;

export interface Commit {
  revision: string | null;
  committedAt: Date | null;
  ancestors: readonly string[];
}

/** Keeps the CI job of an old commit, run again or run late, from undoing the commits that came after it. */
export class CommitOrder {
  #known: Promise<LastCommit[]> | undefined;
  readonly #knownUnderLock = new WeakMap<Draft, Promise<LastCommit[]>>();

  constructor(
    private readonly project: Project,
    private readonly origin: string,
    private readonly commit: Commit,
    /** Takes this commit as the newest whatever came before, as after a force-push or an import of another branch. */
    private readonly overrules: boolean,
  ) {}

  /** Notes that the folder at `path` is being imported from this commit, unless a newer one has been. */
  async advance(path: string): Promise<void> {
    const { project, origin } = this;
    const { revision, committedAt, ancestors } = this.commit;
    const lastAt = async (draft?: Draft) => (await this.#lastCommits(draft)).find((last) => last.path === path);
    const isNews = (last: LastCommit | undefined) =>
      !last || (!this.#isOlderThan(last) && (revision === null || last.revision !== revision));
    if (!this.#isDated || !isNews(await lastAt())) return;
    await project.write(async (draft) => {
      const last = await lastAt(draft);
      if (!isNews(last)) return;
      const imported = last && !this.overrules ? [...(last.revision ? [last.revision] : []), ...last.earlier] : [];
      const earlier = uniq([...imported.slice(0, 1), ...ancestors, ...imported]);
      writeLastCommit(project, draft, {
        origin,
        path,
        revision,
        // A clock that is ahead must not shut out the commits that follow.
        committedAt: committedAt && committedAt > draft.now ? draft.now : committedAt,
        earlier: earlier.slice(0, EARLIER_KEPT),
      });
    });
  }

  async checkNotOlder(source: string, draft?: Draft): Promise<void> {
    if (!this.#isDated) return;
    const newer = (await this.#lastCommits(draft)).find(
      (last) => isWithin(source, last.path) && this.#isOlderThan(last),
    );
    if (!newer) return;
    refuse(
      "VERSION_CONFLICT",
      `Commit ${describe(this.commit)} is older than the last import, which was of ${describe(newer)}, so nothing was changed. Import the newest commit or, if that one was a mistake, import this one with --take-over.`,
    );
  }

  get #isDated(): boolean {
    return this.commit.revision !== null || this.commit.committedAt !== null;
  }

  /** History decides where it is known, since commits can share a second and clocks can be wrong. */
  #isOlderThan(last: LastCommit): boolean {
    const { revision, committedAt, ancestors } = this.commit;
    if (this.overrules) return false;
    if (last.revision !== null && (last.revision === revision || ancestors.includes(last.revision))) return false;
    if (revision !== null && last.earlier.includes(revision)) return true;
    return committedAt !== null && last.committedAt !== null && committedAt < last.committedAt;
  }

  /** Read once for each transaction, because a newer job may have started since this one did. */
  #lastCommits(draft?: Draft): Promise<LastCommit[]> {
    const read = (draft ? this.#knownUnderLock.get(draft) : this.#known) ?? readLastCommits(this.project, this.origin);
    if (draft) this.#knownUnderLock.set(draft, read);
    else this.#known = read;
    return read;
  }
}

function describe({ revision, committedAt }: Pick<Commit, "revision" | "committedAt">): string {
  return [revision?.slice(0, 12), committedAt && `(${committedAt.toISOString()})`].filter(Boolean).join(" ");
}
