import DataLoader from "dataloader";
import { ServiceError } from "../errors/service-error.js";
import type { FileEntry, ReadBytes } from "../format/files/files.js";
import { contentCache, remember } from "../util/content-cache.js";
import { type PromiseOrValue, whenReady } from "../util/promise-or-value.js";
import { readBlobs } from "./blobs.js";
import type { Database } from "./database.js";
import type { Draft } from "./draft.js";
import { type Version, type VersionRef, versionId } from "./records.js";
import { readVersions } from "./version-rows.js";

const FILE_ENTRY_BYTES = 250;

const blobs = contentCache<Buffer>(64, (bytes) => bytes.length);
const versions = contentCache<Version>(
  32,
  ({ files, description, config, changeSummary }) =>
    files.length * FILE_ENTRY_BYTES + description.length + config.length + (changeSummary?.length ?? 0),
);

let cacheEpochs = 0;

/** A project's immutable data: versions and file bytes. Cached, and misses in one turn share a query. */
export class Contents {
  readonly #versionLoader: DataLoader<VersionRef, Version | undefined>;
  readonly #blobLoader: DataLoader<FileEntry, Buffer | undefined>;
  /** Starts every cache key. A redaction changes it, so a read that began earlier cannot put erased text back. */
  cacheEpoch = ++cacheEpochs;

  constructor(database: Database, project: string) {
    this.#versionLoader = new DataLoader(
      async (refs) => {
        const found = await database.read((client) => readVersions(client, project, refs));
        return refs.map((ref) => found.get(versionId(ref)));
      },
      { cache: false, maxBatchSize: 500 },
    );
    this.#blobLoader = new DataLoader(
      async (files) => {
        const found = await database.read((client) => readBlobs(client, project, files));
        return files.map(({ digest }) => found.get(digest));
      },
      { cache: false },
    );
  }

  /** A version that is known to exist. */
  version(ref: VersionRef): PromiseOrValue<Version> {
    const key = this.#key(versionId(ref));
    return (
      versions.get(key) ??
      this.#versionLoader.load(ref).then((version) => remember(versions, key, () => version ?? throwRedacted()))
    );
  }

  readonly read: ReadBytes = (file) => whenReady(this.find(file), (bytes) => bytes ?? throwRedacted());

  find(file: FileEntry): PromiseOrValue<Buffer | undefined> {
    const key = this.#key(file.digest);
    return blobs.get(key) ?? this.#blobLoader.load(file).then((bytes) => bytes && remember(blobs, key, () => bytes));
  }

  /** Caches what was just committed, since every subscriber is about to read it. */
  remember(draft: Draft): void {
    for (const [digest, bytes] of draft.blobs) blobs.set(this.#key(digest), bytes);
    for (const { version } of draft.steps) if (version) versions.set(this.#key(versionId(version)), version);
  }

  startNewCacheEpoch(): void {
    this.cacheEpoch = ++cacheEpochs;
  }

  #key(id: string): string {
    return `${this.cacheEpoch} ${id}`;
  }
}

export function throwRedacted(): never {
  throw new ServiceError("UNAVAILABLE", "Something was redacted while this request was reading it. Try again.");
}
