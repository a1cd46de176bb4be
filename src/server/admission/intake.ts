import { sumBy } from "es-toolkit/math";
import type { Project } from "../../store/project.js";
import { FairShare, type Release } from "../../util/fair-share.js";
import { KiB, MiB } from "../../util/sizes.js";
import { afterPatience } from "./patience.js";

export const BODY_BYTES = 96 * MiB;
export const MESSAGE_BYTES = 4 * MiB;
/** One read from a socket can bring this much, so holding less back would save nothing. */
export const UNBUDGETED_BYTES = 64 * KiB;

/** The slowest that a request may arrive. */
export const slowestPace = { bytes: 16 * KiB, ms: 15_000 };
/** While it keeps another waiting, a request must bring this part of its reservation in that time. */
const CONTENDED_PART = 1 / 8;
const LONGEST_WAIT_MS = 60_000;

interface Claim {
  project: string;
  bytes: number;
  granted: boolean;
}

/** A project may have half of a budget. */
class Budget extends FairShare {
  readonly claims = new Set<Claim>();

  constructor(private readonly bytes: number) {
    super(bytes, bytes / 2);
  }

  /** While there is room in all, a request waits only for those of its own project. */
  isWantedFrom(holder: string): boolean {
    const claims = [...this.claims];
    const free = this.bytes - sumBy(claims, ({ granted, bytes }) => (granted ? bytes : 0));
    return claims.some(({ granted, project, bytes }) => !granted && (project === holder || bytes > free));
  }
}

/** A request takes several times its size in memory until it is answered. */
const middling = new Budget(16 * MESSAGE_BYTES);
const large = new Budget(2 * BODY_BYTES);
const budgetFor = (bytes: number) => (bytes > MESSAGE_BYTES ? large : middling);

interface Source {
  pause(): void;
  resume(): void;
  /** The sender has stalled or is trickling, or no room came free in time. */
  drop(reason: "slow" | "busy"): void;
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
  #stopWatching: (() => void) | undefined;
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
    this.#stopWatching?.();
  }

  release(): void {
    this.stopReading();
    this.#release?.();
  }

  async #reserve(): Promise<void> {
    const bytes = this.declaredBytes ?? (this.#received > MESSAGE_BYTES ? BODY_BYTES : MESSAGE_BYTES);
    this.#allowed = bytes;
    // The wait is not the sender's fault, so it does not count against its pace.
    this.#stopWatching?.();
    this.source.pause();
    const budget = budgetFor(bytes);
    const claim = { project: this.project.name, bytes, granted: false };
    budget.claims.add(claim);
    const cancel = afterPatience(LONGEST_WAIT_MS, () => this.source.drop("busy"));
    this.#stopWatching = () => {
      cancel();
      budget.claims.delete(claim);
    };
    const release = await budget.take(claim.project, bytes);
    cancel();
    if (!this.#reading) return release();
    claim.granted = true;
    this.#release?.();
    this.#release = () => {
      budget.claims.delete(claim);
      release();
    };
    this.#watchPace();
    this.source.resume();
  }

  #watchPace(): void {
    const before = this.#received;
    this.#stopWatching = afterPatience(slowestPace.ms, () => {
      const inTheWay = this.#release && budgetFor(this.#allowed).isWantedFrom(this.project.name);
      const due = Math.max(slowestPace.bytes, inTheWay ? this.#allowed * CONTENDED_PART : 0);
      if (this.#received - before < due) this.source.drop("slow");
      else this.#watchPace();
    });
  }
}
