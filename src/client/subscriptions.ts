import type { Endpoint } from "./endpoint.js";
import { backoffMs, onAbort, pause } from "./retry.js";
import { hasCode, isTransient, type SkillwireError } from "./skillwire-error.js";
import type { Socket } from "./socket.js";
import { SocketDiagnosis } from "./socket-diagnosis.js";

export interface SubscribeOptions {
  /** Ends the iteration when it aborts. */
  signal?: AbortSignal | undefined;
  /** Called each time the server accepts the connection. */
  onConnect?: (() => void) | undefined;
  /** Called each time the connection is lost or cannot be made, before the next try. */
  onRetry?: ((error: SkillwireError) => void) | undefined;
}

type Variables = Record<string, unknown>;

/** A client's subscriptions, which share one socket. */
export class Subscriptions {
  #socket: Socket | undefined;
  #hasConnected = false;
  readonly #diagnosis: SocketDiagnosis;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly closed: AbortSignal,
  ) {
    this.#diagnosis = new SocketDiagnosis(endpoint);
  }

  open(query: string, variables: () => Variables, options: SubscribeOptions): AsyncIterableIterator<unknown> {
    const stop = new AbortController();
    const results = this.#reconnecting(query, variables, stop, options);
    return {
      next: () => results.next(),
      // A generator's own return() would wait behind a pending next().
      return() {
        stop.abort();
        return results.return(undefined);
      },
      [Symbol.asyncIterator]() {
        return this;
      },
    };
  }

  /** Reads the variables only once all earlier results have been taken, so that a cursor in them is the last one. */
  async *#reconnecting(query: string, variables: () => Variables, stop: AbortController, options: SubscribeOptions) {
    const { signal } = stop;
    const listening = [this.closed, options.signal].map((outer) => outer && onAbort(outer, () => stop.abort()));
    try {
      for (let failures = 0; !signal.aborted; failures++) {
        try {
          for await (const result of this.#once(query, variables(), signal, options)) {
            failures = 0;
            yield result;
          }
          return;
        } catch (error) {
          // A proxy that once passed WebSockets is likely to be put right.
          if (!isTransient(error) && !(this.#hasConnected && hasCode(error, "NO_WEBSOCKET"))) throw error;
          options.onRetry?.(error as SkillwireError);
          await pause(backoffMs(failures), signal);
        }
      }
    } finally {
      for (const stopListening of listening) stopListening?.();
    }
  }

  async *#once(query: string, variables: Variables, signal: AbortSignal, { onConnect }: SubscribeOptions) {
    // Loaded here, so that a program that only makes requests starts sooner.
    const [{ Socket }, { default: webSocket }] = await Promise.all([import("./socket.js"), import("#websocket")]);
    if (signal.aborted) return;
    if (!this.#socket || this.#socket.ended) this.#socket = new Socket(this.endpoint, webSocket);
    const socket = this.#socket;

    const waiting: unknown[] = [];
    let ending: { error?: unknown } | undefined;
    let wake = () => {};
    const end = (how: { error?: unknown }) => {
      if (ending) return;
      ending = how;
      signal.removeEventListener("abort", complete);
      unsubscribe();
      wake();
    };
    const complete = () => end({});
    const unsubscribe = socket.subscribe(query, variables, {
      connected: () => {
        this.#hasConnected = true;
        this.#diagnosis.reset();
        // In a task of its own, a listener that throws is not mistaken for a broken socket.
        if (onConnect) queueMicrotask(onConnect);
      },
      next(result) {
        waiting.push(result);
        wake();
      },
      error: (error) => end({ error }),
      complete,
    });
    signal.addEventListener("abort", complete);

    try {
      while (!signal.aborted) {
        if (waiting.length > 0) yield waiting.shift();
        else if (ending?.error) {
          const { error } = ending;
          const explained =
            !socket.opened && isTransient(error) ? await this.#diagnosis.explain(socket, error, signal) : error;
          if (!signal.aborted) throw explained;
        } else if (ending) return;
        else await new Promise<void>((resolve) => (wake = resolve));
      }
    } finally {
      complete();
    }
  }
}
