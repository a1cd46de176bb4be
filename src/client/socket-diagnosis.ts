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
/** The failures must also last longer than a proxy's reload or a node's restart. */
const PROOF_MS = 4000;

/** Finds out why sockets do not open, by trying a plain request to the same address. */
export class SocketDiagnosis {
  readonly #failed = new Set<Socket>();
  #failingSince = 0;

  constructor(private readonly endpoint: Endpoint) {}

  /** Called when a socket opens. */
  reset(): void {
    this.#failed.clear();
  }

  /** A better error than `lost` for a socket that never opened. It is NO_WEBSOCKET only once a proxy is surely at fault. */
  async explain(socket: Socket, lost: SkillwireError, signal: AbortSignal): Promise<SkillwireError> {
    const { refusedWith } = socket;
    if (refusedWith === 429 || refusedWith === 503) return lost;
    try {
      await post({ ...this.endpoint, timeoutMs: this.endpoint.heartbeatMs }, PROBE, "data", signal);
    } catch (cause) {
      this.reset();
      return cause instanceof SkillwireError ? new SkillwireError(lost.code, cause.message, { cause }) : lost;
    }
    // A balancer with one dead node can fail every socket and answer every request.
    if (refusedWith && (refusedWith >= 500 || refusedWith === 408)) return lost;
    if (this.#failed.size === 0) this.#failingSince = performance.now();
    if (this.#failed.size < PROOF.unanswered) this.#failed.add(socket);
    const often = this.#failed.size >= (refusedWith ? PROOF.refused : PROOF.unanswered);
    if (often && performance.now() - this.#failingSince >= PROOF_MS) return noWebSocket(this.endpoint.url);
    return new SkillwireError(
      lost.code,
      `No WebSocket could be opened to ${this.endpoint.url.origin}. A proxy may be in the way.`,
    );
  }
}
