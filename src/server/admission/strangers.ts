import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import { KiB } from "../../util/sizes.js";

/** What is allowed to whoever has not shown a valid token. */
export const strangerLimits = {
  /** Room for a fleet that reconnects all at once. */
  connections: 12_000,
  /** For a request's headers, and for a WebSocket's first message. */
  waitMs: 10_000,
  socketBytes: 8 * KiB,
};

/** The connections that have shown no valid token yet, oldest first. */
export class Strangers {
  readonly #waiting = new Set<Duplex>();

  /** The oldest makes room. Were the newest refused, whoever filled the room could keep everyone else out. */
  arrive(socket: Socket): void {
    this.#waiting.add(socket);
    socket.on("close", () => this.forget(socket));
    if (this.#waiting.size <= strangerLimits.connections) return;
    const [oldest = socket] = this.#waiting;
    this.forget(oldest);
    oldest.destroy();
  }

  forget(socket: Duplex): void {
    this.#waiting.delete(socket);
  }
}
