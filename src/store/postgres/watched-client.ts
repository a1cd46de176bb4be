import type { Socket } from "node:net";
import { noop } from "es-toolkit/function";
import pg from "pg";
import { newTag } from "./inquiry.js";
import { PrimaryQuery, StandbyError } from "./primary-query.js";
import type { Watchdog } from "./watchdog.js";

const CONNECT_TIMEOUT_MS = 5000;
const GOODBYE_MS = 1000;
const READ_ONLY_TRANSACTION = "25006";

type Callback<T> = (error: Error | null, result?: T) => void;

/** A connection that never waits for good, and is never kept once it has led to a server that cannot write. */
export class WatchedClient extends pg.Client {
  readonly tag = newTag();
  /** Grows whenever a statement is sent or anything is received. */
  traffic = 0;
  #unanswered = 0;
  #answeredBytes = 0;
  /** Whether the open transaction is known to be on the primary. */
  #onPrimary = false;

  constructor(
    config: pg.ClientConfig,
    private readonly watchdog: Watchdog,
  ) {
    // A pool passes on how long a caller may wait for a turn, which is too long to wait for a handshake.
    super({
      ...watchdog.config,
      ...config,
      connectionTimeoutMillis: watchdog.config.connectionTimeoutMillis || CONNECT_TIMEOUT_MS,
    });
    // A lost connection also fails the query in hand, which is where it is reported.
    this.on("error", noop);
    this.once("connect", () => {
      this.connection.stream.on("data", () => this.traffic++);
      watchdog.watch(this);
    });
  }

  get awaitsAnswer(): boolean {
    return this.#unanswered > 0;
  }

  /** The size of the statements in hand. The system does not tell how much of them has arrived. */
  get unansweredBytes(): number {
    return (this.connection.stream as Socket).bytesWritten - this.#answeredBytes;
  }

  get inTransaction(): boolean {
    return this.getTransactionStatus() !== "I";
  }

  /** An empty statement shows other nodes that this one is busy with its transaction, and has not gone. */
  keepTransactionAlive(): void {
    this.#send({ text: "" }).catch(noop);
  }

  drop(reason: Error): void {
    this.connection.stream.destroy(reason);
  }

  // The driver's methods each have many overloads, which `never` satisfies. Pools pass a callback, and others do not.

  override connect(callback?: unknown): never {
    return promiseOrCallback(
      this.watchdog.attempt(() => super.connect()),
      callback,
    );
  }

  override query(statement: unknown, values?: unknown, callback?: unknown): never {
    const config = (typeof statement === "string" ? { text: statement } : statement) as pg.QueryConfig;
    return promiseOrCallback(this.#send(Array.isArray(values) ? { ...config, values } : config), callback);
  }

  /** The driver waits for the server to hang up, which a silent one never does. */
  override end(callback?: unknown): never {
    const deadline = setTimeout(() => this.connection.stream.destroy(), GOODBYE_MS).unref();
    return promiseOrCallback(
      super.end().finally(() => clearTimeout(deadline)),
      callback,
    );
  }

  async #send(config: pg.QueryConfig): Promise<pg.QueryResult | undefined> {
    // LISTEN takes no lock and no time, and operators know a listener by it.
    const tagged = config.text.startsWith("LISTEN") ? config : { ...config, text: `${this.tag} ${config.text}` };
    if (!this.inTransaction) this.#onPrimary = false;
    // A standby refuses other kinds of statement by itself.
    const mustAsk = !this.#onPrimary && /^\s*(SELECT|WITH)\b/.test(config.text);
    if (!this.awaitsAnswer) {
      this.traffic += 1;
      this.#answeredBytes += this.unansweredBytes;
    }
    this.#unanswered += 1;
    try {
      if (!mustAsk) return await super.query(tagged);
      const result = await new Promise<pg.QueryResult | undefined>((resolve, reject) => {
        super.query(new PrimaryQuery(tagged, this.tag, (error, rows) => (error ? reject(error) : resolve(rows))));
      });
      this.#onPrimary = true;
      return result;
    } catch (error) {
      if (error instanceof StandbyError || (error instanceof pg.DatabaseError && error.code === READ_ONLY_TRANSACTION))
        this.watchdog.giveUpOn(this, error);
      throw error;
    } finally {
      this.#unanswered -= 1;
    }
  }
}

function promiseOrCallback<T>(outcome: Promise<T>, callback: unknown): never {
  if (typeof callback !== "function") return outcome as never;
  outcome.then((result) => (callback as Callback<T>)(null, result), callback as Callback<T>);
  return undefined as never;
}
