import { memoize } from "es-toolkit/function";
import { isBinary } from "../../format/diff.js";
import { MiB } from "../../format/limits.js";
import type { PastVersion } from "./history.js";
import { type Difference, differences, fileAt, type ListedFile, type Listing } from "./listing.js";
import { digestsOf, type LocalFolder } from "./local-folder.js";
import type { Remote } from "./remote.js";
import type { Base } from "./state.js";
import { undoesChange } from "./undoes-change.js";

/*
 * Git, a backup or an editor's old buffer can put an earlier state into a folder. Sent as an edit, it would undo what
 * others have saved since. So whatever differs from the folder's base is first looked for in the skill's history.
 */

/** An edit is compared with this many earlier texts of its file, if they are no larger than this. */
const EARLIER = { texts: 10, bytes: MiB };

export interface Staleness {
  /** Paths that are exactly as some other version has them, or missing as they are there. */
  stale: string[];
  /** Paths that are no version's, but that seem to have been edited from an older one. */
  doubtful: string[];
}

export class StaleCheck {
  readonly #distanceTo = memoize(({ files }: Listing) => differences(files, this.local.files).length);

  constructor(
    private readonly remote: Remote,
    private readonly history: readonly PastVersion[],
    private readonly base: Base,
    private readonly local: LocalFolder,
  ) {}

  /** `meant` are paths that are known to hold what the user intends. */
  async judge(meant: ReadonlySet<string>): Promise<Staleness> {
    const changes = differences(this.base.files, this.local.files).filter(({ path }) => !meant.has(path));
    const [stale, doubtful]: [string[], string[]] = [[], []];
    const [exactly, seemingly]: [Listing[], Listing[]] = [[], []];
    for (const change of changes) {
      if (!change.after) continue;
      const copied = this.#copiedFrom(change);
      const older = copied ? undefined : await this.#editedFrom(change);
      if (copied) exactly.push(copied);
      if (older) seemingly.push(older);
      if (copied || older) (copied ? stale : doubtful).push(change.path);
    }
    const edited = changes.some(({ path, after }) => after && !stale.includes(path));
    const missing = new Set(changes.flatMap(({ path, after }) => (after ? [] : path)));
    if (missing.size === 0) return { stale, doubtful };

    // A version that differs from the base in nothing but the lack of these files.
    const beforeAdding = this.history.filter(
      ({ number, files }) =>
        number < this.base.number &&
        differences(files, this.base.files).every(({ path, before }) => !before && missing.has(path)),
    );
    (edited ? seemingly : exactly).push(...beforeAdding);
    for (const path of missing) {
      const lacks = ({ number, files }: Listing) => number < this.base.number && !fileAt(files, path);
      if (exactly.some(lacks)) stale.push(path);
      else if (seemingly.some(lacks)) doubtful.push(path);
    }
    return { stale, doubtful };
  }

  /** Of the versions that have this very file, the one that is most like the folder. */
  #copiedFrom({ path, before, after }: Difference): Listing | undefined {
    if (!after) return undefined;
    const digests = digestsOf(this.#bytesOf(after));
    const onlyModeChanged = before?.digest === after.digest;
    let best: { version: Listing; distance: number } | undefined;
    for (const version of this.history) {
      const file = fileAt(version.files, path);
      if (!file || !digests.includes(file.digest)) continue;
      if (onlyModeChanged && file.executable !== after.executable) continue;
      const distance = this.#distanceTo(version);
      if (!best || distance < best.distance) best = { version, distance };
    }
    return best?.version;
  }

  async #editedFrom({ path, before, after }: Difference): Promise<Listing | undefined> {
    if (!before || !after || before.digest === after.digest || before.size > EARLIER.bytes) return undefined;
    const edited = this.#bytesOf(after);
    if (isBinary(edited)) return undefined;
    const seen = new Set([before.digest]);
    let othersSaved = false;
    for (const version of this.history.filter(({ number }) => number <= this.base.number)) {
      const file = fileAt(version.files, path);
      if (seen.size > EARLIER.texts) break;
      if (file && file.size <= EARLIER.bytes && !seen.has(file.digest)) {
        seen.add(file.digest);
        const [older, current] = await Promise.all([
          this.remote.read(version, file),
          this.remote.read(this.base, before),
        ]);
        // People often delete what they have just written themselves.
        if (undoesChange(older, current, edited, othersSaved)) return version;
      }
      othersSaved ||= !version.pushedByUser;
    }
    return undefined;
  }

  #bytesOf({ digest }: ListedFile): Buffer {
    return this.local.blobs.get(digest) ?? Buffer.alloc(0);
  }
}
