import { once } from "node:events";
import { PassThrough } from "node:stream";
import { isUnavailable } from "../errors/service-error.js";
import type { Project } from "../store/project.js";
import { type PromiseOrValue, whenReady } from "../util/promise-or-value.js";
import { queueTurn } from "./turns.js";

export const RETRY_MS = 250;

/** What a feed yields. Items of one kind with the same key are alike, so one reply can serve them all. */
export interface Shareable {
  readonly shareKey: number | undefined;
  /** When the change that it tells of was written. */
  readonly changedAt?: Date | undefined;
}

/** Takes an item. While a promise that it returns is pending, it is given no more. */
type Consumer<T> = (item: T) => PromiseOrValue<void>;

/**
 * A stream that queues nothing. Waking it only marks it stale, and `take` works out what to send when the
 * reader is ready, so a reader that stops costs nothing more.
 */
export abstract class Feed<T extends Shareable> implements AsyncIterable<T> {
  #stale = true;
  /** Waiting for its turn, taking it, or not yet read at all. */
  #busy = true;
  #ended = false;
  #reader: { consume: Consumer<T>; resolve(): void; reject(error: unknown): void } | undefined;
  readonly #project: Project;

  constructor(project: Project) {
    this.#project = project;
  }

  /** The next item, if there is one. Calls `wake` if there may be more. */
  protected abstract take(): PromiseOrValue<T | undefined>;

  protected abstract release(): void;

  get ended(): boolean {
    return this.#ended;
  }

  /** Hands items to `consume` until the feed ends. */
  run(consume: Consumer<T>): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#reader = { consume, resolve, reject };
      if (this.#ended) resolve();
      else this.#finishTurn();
    });
  }

  wake(): void {
    this.#stale = true;
    if (this.#busy) return;
    this.#busy = true;
    queueTurn(this.#project, this);
  }

  end(): void {
    if (this.#ended) return;
    this.#ended = true;
    this.release();
    this.#reader?.resolve();
  }

  takeTurn(): void {
    if (this.#ended) return;
    this.#stale = false;
    try {
      const pending = whenReady(this.take(), this.#deliver);
      if (!pending) this.#finishTurn();
      else
        pending.then(
          () => this.#finishTurn(),
          (error) => this.#fail(error),
        );
    } catch (error) {
      this.#fail(error);
    }
  }

  /** The form that graphql-js asks of a subscription. The server itself uses `run`, which needs no promise an item. */
  [Symbol.asyncIterator](): AsyncIterator<T> {
    const items = new PassThrough({ objectMode: true, highWaterMark: 1 }).on("close", () => this.end());
    const consume = async (item: T) => void (items.write(item) || (await once(items, "drain")));
    this.run(consume).then(
      () => items.end(),
      (error) => items.destroy(error),
    );
    return items[Symbol.asyncIterator]();
  }

  readonly #deliver = (item: T | undefined) => (item && !this.#ended ? this.#reader?.consume(item) : undefined);

  #finishTurn(): void {
    this.#busy = false;
    if (this.#stale) this.wake();
  }

  #fail(error: unknown): void {
    if (isUnavailable(error)) {
      this.#stale = true;
      setTimeout(() => this.#finishTurn(), RETRY_MS);
    } else {
      this.#reader?.reject(error);
      this.end();
    }
  }
}

/** Feeds, by what they are waiting to hear about. */
export class FeedIndex<F> {
  readonly #feeds = new Map<string, Set<F>>();

  get size(): number {
    return this.#feeds.size;
  }

  keys(): Iterable<string> {
    return this.#feeds.keys();
  }

  get(key: string): Iterable<F> {
    return this.#feeds.get(key) ?? [];
  }

  add(key: string, feed: F): void {
    this.#feeds.set(key, (this.#feeds.get(key) ?? new Set<F>()).add(feed));
  }

  delete(key: string, feed: F): void {
    const feeds = this.#feeds.get(key);
    if (feeds?.delete(feed) && feeds.size === 0) this.#feeds.delete(key);
  }
}
