import type { Endpoint } from "./endpoint.js";
import { post } from "./post.js";
import { noWebSocket } from "./proxy-replies.js";
import { SkillwireError } from "./skillwire-error.js";
import type { Socket } from "./socket.js";

const PROBE = JSON.stringify({ query: "{ __typename }" });

/**
 * How many sockets in a row must fail beside a request that works. One may have met a server that was just starting,
 * and one that got no HTTP answer, which is all that a browser ever tells, may have met a busy server.
 */
const PROOF = { refused: 3, unanswered: 7 };

/** Finds out why sockets do not open, by trying a plain request to the same address. */
export class SocketDiagnosis {
  readonly #failed = new Set<Socket>();

  constructor(private readonly endpoint: Endpoint) {}

  /** Called when a socket opens. */
  reset(): void {
    this.#failed.clear();
  }

  /** A better error than `lost` for a socket that never opened. It is final only once a proxy is surely at fault. */
  async explain(socket: Socket, lost: SkillwireError, signal: AbortSignal): Promise<SkillwireError> {
    const { refusedWith } = socket;
    if (refusedWith === 429 || refusedWith === 503) return lost;
    try {
      await post({ ...this.endpoint, timeoutMs: this.endpoint.heartbeatMs }, PROBE, "data", signal);
    } catch (cause) {
      this.reset();
      return cause instanceof SkillwireError ? new SkillwireError(lost.code, cause.message, { cause }) : lost;
    }
    if (this.#failed.size < PROOF.unanswered) this.#failed.add(socket);
    if (this.#failed.size >= (refusedWith ? PROOF.refused : PROOF.unanswered)) return noWebSocket(this.endpoint.url);
    return new SkillwireError(
      lost.code,
      `No WebSocket could be opened to ${this.endpoint.url.origin}. A proxy may be in the way.`,
    );
  }
}
