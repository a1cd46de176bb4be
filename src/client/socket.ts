import { createClient, type Sink } from "graphql-ws/client";
import type { Endpoint } from "./endpoint.js";
import { fromReply, type ReplyError, SkillwireError } from "./skillwire-error.js";

const TOKEN_REFUSED = 4403;
const MESSAGE_TOO_BIG = 1009;

interface Subscriber extends Sink {
  /** The server has accepted the socket and its token. */
  connected(): void;
}

/**
 * One WebSocket, which ends with its last subscription and never reconnects: graphql-ws would send the first
 * variables again, and gives up on several close codes.
 */
export class Socket {
  ended = false;
  /** Whether the WebSocket's handshake succeeded. */
  opened = false;
  /** The HTTP status that answered the handshake instead. Only Node tells. */
  refusedWith: number | undefined;
  #accepted = false;
  readonly #endpoint: Endpoint;
  readonly #client;
  readonly #sinks = new Set<Subscriber>();
  #silence: ReturnType<typeof setTimeout> | undefined;

  constructor(endpoint: Endpoint, webSocketImpl: unknown) {
    this.#endpoint = endpoint;
    this.#client = createClient({
      url: endpoint.url.href.replace(/^http/, "ws"),
      connectionParams: { authorization: `Bearer ${endpoint.token()}` },
      webSocketImpl,
      retryAttempts: 0,
      keepAlive: endpoint.heartbeatMs,
      on: {
        connecting: () => this.#expectAnswer(),
        opened: () => (this.opened = true),
        connected: () => {
          clearTimeout(this.#silence);
          this.#accepted = true;
          for (const sink of this.#sinks) sink.connected();
        },
        ping: (received) => received || this.#expectAnswer(),
        pong: (received) => received && clearTimeout(this.#silence),
        closed: (event) => this.#end((event as { code: number }).code),
        error: (event) => {
          const status = /^Unexpected server response: (\d+)/.exec((event as Partial<Error>).message ?? "")?.[1];
          if (status) this.refusedWith = Number(status);
          this.#end();
        },
      },
    });
  }

  /** Returns the function that unsubscribes, which must be called however the subscription ends. */
  subscribe(query: string, variables: Record<string, unknown>, sink: Subscriber): () => void {
    this.#sinks.add(sink);
    if (this.#accepted) sink.connected();
    const unsubscribe = this.#client.subscribe(
      { query, variables },
      {
        next: ({ data, errors }) => (errors?.[0] ? sink.error(fromReply(errors[0])) : sink.next(data)),
        error: (errors) => (Array.isArray(errors) ? sink.error(fromReply(errors[0] as ReplyError)) : this.#end()),
        complete: () => sink.complete(),
      },
    );
    return () => {
      this.#sinks.delete(sink);
      unsubscribe();
      if (this.#sinks.size === 0) this.#end();
    };
  }

  #expectAnswer(): void {
    clearTimeout(this.#silence);
    this.#silence = setTimeout(() => this.#end(), this.#endpoint.heartbeatMs);
  }

  #end(closeCode?: number): void {
    if (this.ended) return;
    this.ended = true;
    clearTimeout(this.#silence);
    for (const sink of this.#sinks) sink.error(this.#errorFor(closeCode));
    // Disposing rejects if the socket never opened, and waits on a dead one; terminating does neither.
    Promise.resolve(this.#client.dispose()).catch(() => {});
    this.#client.terminate();
  }

  #errorFor(closeCode: number | undefined): SkillwireError {
    if (closeCode === TOKEN_REFUSED) {
      return new SkillwireError("UNAUTHENTICATED", "The token is wrong, was revoked or has expired.");
    }
    if (closeCode === MESSAGE_TOO_BIG) {
      return new SkillwireError("LIMIT_EXCEEDED", "A message was too large for the WebSocket.");
    }
    return new SkillwireError("CONNECTION_LOST", `The connection to ${this.#endpoint.url.origin} was lost.`);
  }
}
