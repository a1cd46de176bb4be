import type { Project } from "../../store/project.js";
import { FairShare, type Release } from "../../util/fair-share.js";
import { KiB, MiB } from "../../util/sizes.js";

export const BODY_BYTES = 96 * MiB;
export const MESSAGE_BYTES = 4 * MiB;
/** One read from a socket can bring this much, so holding less back would save nothing. */
export const UNBUDGETED_BYTES = 64 * KiB;

/** The slowest that a request may arrive. */
export const slowestPace = { bytes: 16 * KiB, ms: 15_000 };

/** A request takes several times its size in memory until it is answered. A project may have half of each budget. */
const middling = new FairShare(16 * MESSAGE_BYTES, 8 * MESSAGE_BYTES);
const large = new FairShare(2 * BODY_BYTES, BODY_BYTES);

interface Source {
  pause(): void;
  resume(): void;
  /** The sender has stalled or is trickling. */
  drop(): void;
}

/**
 * One HTTP body or WebSocket message on its way in. It reserves all that it may need before reading on, so half-read
 * requests never wait for each other. One of unknown size may move from the middling budget to the large one, whose
 * holders wait for nothing.
 */
export class Intake {
  #allowed = UNBUDGETED_BYTES;
  #received = 0;
  #release: Release | undefined;
  #watch: NodeJS.Timeout | undefined;
  #reading = true;

  constructor(
    private readonly project: Project,
    private readonly source: Source,
    private readonly declaredBytes?: number,
  ) {
    this.#watchPace();
  }

  /** Is told how much has arrived in all. */
  progress(received: number): void {
    this.#received = received;
    if (received > this.#allowed) void this.#reserve();
  }

  /** Nothing more will be read. The reservation stands until it is released. */
  stopReading(): void {
    this.#reading = false;
    clearInterval(this.#watch);
  }

  release(): void {
    this.stopReading();
    this.#release?.();
  }

  async #reserve(): Promise<void> {
    const bytes = this.declaredBytes ?? (this.#received > MESSAGE_BYTES ? BODY_BYTES : MESSAGE_BYTES);
    this.#allowed = bytes;
    // The wait is not the sender's fault, so it does not count against its pace.
    clearInterval(this.#watch);
    this.source.pause();
    const release = await (bytes > MESSAGE_BYTES ? large : middling).take(this.project.name, bytes);
    this.#release?.();
    this.#release = release;
    if (!this.#reading) return release();
    this.#watchPace();
    this.source.resume();
  }

  #watchPace(): void {
    let before = this.#received;
    this.#watch = setInterval(() => {
      if (this.#received - before < slowestPace.bytes) this.source.drop();
      before = this.#received;
    }, slowestPace.ms);
  }
}
