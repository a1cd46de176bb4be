import pg from "pg";
import { logger } from "../../telemetry/logger.js";
import { KiB } from "../../util/sizes.js";
import { inquire } from "./inquiry.js";
import { WatchedClient } from "./watched-client.js";

/** Silence is counted in ticks, not by the clock, so that a stall in this process is not blamed on the network. */
const TICK_MS = 500;
const ASK_AFTER_TICKS = 4;
const DROP_AFTER_TICKS = 14;
/** A server with no connection to spare cannot be asked, but is there, and may well be working. */
const DROP_UNASKED_AFTER_TICKS = 120;
/** A statement is given the time that it takes to send at this pace, too. */
const SLOWEST_BYTES_A_TICK = 50 * KiB;
const TOO_MANY_CONNECTIONS = "53300";
const SLOW_FAILURE_MS = 2000;
const FAIL_FAST_MS = 500;

/**
 * Drops connections that have gone silent. No time limit can tell silence from a long statement or a wait for a lock,
 * so when an answer is late the server is asked whether it is still working on it.
 */
export class Watchdog {
  readonly #watched = new Map<WatchedClient, { traffic: number; quietTicks: number }>();
  /** The tags of dropped connections whose transactions the server may still hold open. */
  readonly #dropped = new Set<string>();
  #timer: NodeJS.Timeout | undefined;
  #connectedAt = 0;
  #asking = false;
  #serverIsFull = false;
  #unreachable: { error: unknown; until: number } | undefined;

  constructor(readonly config: pg.ClientConfig) {}

  newClient(overrides: pg.ClientConfig = {}): pg.Client {
    return new WatchedClient(overrides, this);
  }

  /** The settings for a pool of watched connections. */
  poolConfig(overrides: pg.PoolConfig): pg.PoolConfig {
    return { ...this.config, ...overrides, Client: WatchedClient.bind(undefined, overrides, this) };
  }

  /** Makes a connection. When one has timed out, all who queued behind it fail at once, and not after a wait each. */
  async attempt<T>(connect: () => Promise<T>): Promise<T> {
    const startedAt = performance.now();
    if (this.#unreachable && startedAt < this.#unreachable.until) throw this.#unreachable.error;
    try {
      const connected = await connect();
      this.#connectedAt = performance.now();
      return connected;
    } catch (error) {
      const now = performance.now();
      if (now - startedAt > SLOW_FAILURE_MS && this.#connectedAt < startedAt)
        this.#unreachable = { error, until: now + FAIL_FAST_MS };
      throw error;
    }
  }

  watch(client: WatchedClient): void {
    this.#watched.set(client, { traffic: 0, quietTicks: 0 });
    this.#timer ??= setInterval(() => this.#tick(), TICK_MS).unref();
    client.once("end", () => this.#watched.delete(client));
  }

  /** Idle connections go too: they most likely lead the same way, and each would fail another request. */
  giveUpOn(client: WatchedClient, reason: Error): void {
    for (const other of this.#watched.keys()) {
      if (other === client || !(other.awaitsAnswer || other.inTransaction)) other.drop(reason);
    }
  }

  dropAll(reason: Error): void {
    for (const client of this.#watched.keys()) client.drop(reason);
  }

  #tick(): void {
    let mustAsk = this.#dropped.size > 0;
    for (const [client, state] of this.#watched) {
      state.quietTicks = client.traffic === state.traffic ? state.quietTicks + 1 : 0;
      state.traffic = client.traffic;
      if (state.quietTicks < ASK_AFTER_TICKS) continue;
      if (client.awaitsAnswer) {
        mustAsk = true;
        const sendingTicks = Math.floor(client.unansweredBytes / SLOWEST_BYTES_A_TICK);
        if (state.quietTicks - sendingTicks >= (this.#serverIsFull ? DROP_UNASKED_AFTER_TICKS : DROP_AFTER_TICKS))
          this.#dropSilent(client);
      } else if (client.inTransaction) {
        client.keepTransactionAlive();
      }
    }
    if (mustAsk && !this.#asking) void this.#ask();
    if (this.#watched.size > 0) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  #dropSilent(client: WatchedClient): void {
    logger.warn("a connection to the database went silent; dropping it");
    this.#dropped.add(client.tag);
    this.giveUpOn(client, new Error("The connection to PostgreSQL went silent."));
  }

  async #ask(): Promise<void> {
    this.#asking = true;
    const dropped = [...this.#dropped];
    try {
      const isWorkingOn = await inquire(this.config, dropped);
      this.#serverIsFull = false;
      for (const tag of dropped) this.#dropped.delete(tag);
      for (const [client, state] of this.#watched) if (isWorkingOn(client.tag)) state.quietTicks = 0;
    } catch (error) {
      this.#serverIsFull = error instanceof pg.DatabaseError && error.code === TOO_MANY_CONNECTIONS;
    } finally {
      this.#asking = false;
    }
  }
}
