import type { WebSocket } from "ws";
import type { Project } from "../../store/project.js";
import { Intake, MESSAGE_BYTES, UNBUDGETED_BYTES } from "../admission/intake.js";

/** The header of a client's shortest frame, and of every ping and pong. */
const HEADER_BYTES = 6;

/**
 * Budgets the message that a socket is in the middle of. ws does not say how much of one it holds, so that is worked
 * out from the bytes that went in and the frames that came out.
 */
export class MessageMeter {
  #pending = 0;
  #sawMessage = false;
  #intake: Intake | undefined;

  constructor(
    private readonly socket: WebSocket,
    private readonly project: Project,
  ) {}

  /** To be called after ws has parsed the chunk. */
  read(bytes: number): void {
    // Whatever follows a whole message came in this chunk, which keeps longer headers from adding up.
    this.#pending = Math.max(0, this.#sawMessage ? Math.min(this.#pending + bytes, bytes) : this.#pending + bytes);
    this.#sawMessage = false;
    const { socket } = this;
    if (this.#pending <= UNBUDGETED_BYTES || socket.readyState !== socket.OPEN) return;
    this.#intake ??= new Intake(
      this.project,
      { pause: () => socket.pause(), resume: () => socket.resume(), drop: () => socket.terminate() },
      MESSAGE_BYTES,
    );
    this.#intake.progress(Math.min(this.#pending, MESSAGE_BYTES));
  }

  controlFrame(bytes: number): void {
    this.#pending -= bytes + HEADER_BYTES;
  }

  /** Hands over the message's reservation, if it needed one. */
  message(bytes: number): Intake | undefined {
    this.#pending -= bytes + HEADER_BYTES;
    this.#sawMessage = true;
    const intake = this.#intake;
    this.#intake = undefined;
    intake?.stopReading();
    return intake;
  }

  close(): void {
    this.#intake?.release();
  }
}
