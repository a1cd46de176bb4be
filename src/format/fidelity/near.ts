import { type Alignment, align } from "./align.js";
import type { Claimant, Claims } from "./claims.js";
import type { ExactMatcher } from "./exact.js";
import { isSmallEdit, Place, placeOf, replacementKey } from "./judge.js";
import { Lookalikes } from "./lookalikes.js";
import { matchInTwoParts } from "./two-parts.js";
import { Break, type Range } from "./words.js";

/** Each round can use the neighbours and renamed terms that the one before it found. */
const MOST_ROUNDS = 4;
const ROOM_FOR_ADDED_WORDS = 24;

/** Finds the passages that survive with a small change, among the words that nothing else has claimed. */
export class NearMatcher {
  readonly #renames = new Map<string, number>();

  constructor(
    private readonly claims: Claims,
    private readonly exact: ExactMatcher,
  ) {}

  /** Matches what fills the very gap between its neighbours, before a twin elsewhere can be mistaken for it. */
  matchInPlace(): void {
    for (const claimant of this.claims.unmatched()) {
      if (!claimant.previous?.match || !claimant.next?.match) continue;
      const found = this.#best(claimant, []);
      if (found && placeOf(this.claims, claimant, found) === Place.betweenNeighbours) this.#accept(claimant, found);
    }
  }

  matchRest(): void {
    const { claims } = this;
    let waiting = claims.waiting();
    if (waiting.length === 0) return;
    const lookalikes = new Lookalikes(claims, claims.taken);
    for (let round = 0; round < MOST_ROUNDS; round++) {
      // The closest likeness goes first, so that of two near-twins it is the dropped one that is left over.
      const proposals = waiting.flatMap((claimant) => {
        const found = this.#best(claimant, lookalikes.startsOf(claimant.passage));
        return found ? [{ claimant, found, likeness: this.#likeness(claimant, found) }] : [];
      });
      for (const { claimant, found } of proposals.sort((a, b) => b.likeness - a.likeness)) {
        if (!claimant.match && !claims.taken.subarray(found.from, found.to).includes(1)) this.#accept(claimant, found);
      }
      for (const claimant of [...waiting, ...waiting.toReversed()]) {
        const found = claimant.match ? undefined : this.#best(claimant, []);
        if (found) this.#accept(claimant, found);
      }
      for (const claimant of waiting) if (!claimant.match) matchInTwoParts(claims, claimant, lookalikes);
      const left = claims.waiting();
      if (left.length === waiting.length) return;
      waiting = left;
    }
  }

  #accept(claimant: Claimant, { from, to, kept, pairs, differences }: Alignment): void {
    this.claims.claim(claimant, { from, to, kept, pairs });
    for (const key of new Set(differences.map((difference) => replacementKey(this.claims, difference)))) {
      this.#renames.set(key, (this.#renames.get(key) ?? 0) + 1);
    }
    this.exact.spread(claimant);
  }

  #likeness(claimant: Claimant, found: Alignment): number {
    const { from, to } = claimant.passage;
    const share = (2 * found.kept) / (to - from + found.to - found.from);
    return share + placeOf(this.claims, claimant, found) / 20 + Math.min(found.kept, 20) / 100;
  }

  /** The best small edit of the passage beside its neighbours, or around one of the given starts. */
  #best(claimant: Claimant, seeds: readonly { start: number; at: number }[]): Alignment | undefined {
    const { claims } = this;
    const { passage } = claimant;
    const size = passage.to - passage.from;
    const [start, end] = [claims.expectedStart(claimant), claims.expectedEnd(claimant)];
    const candidates: (Alignment | undefined)[] = [];
    const places = [...seeds];
    if (end !== undefined) places.unshift({ start: end - size, at: end - 1 });
    if (start !== undefined) places.unshift({ start, at: start });
    for (const { start, at } of places) {
      if (!claims.isFree(at) || candidates.some((found) => found && found.from <= at && at < found.to)) continue;
      if (!claims.spend(2 * (size + ROOM_FOR_ADDED_WORDS))) return undefined;
      candidates.push(align(claims, passage, this.#freeAround(at, start, size), start));
    }
    for (const added of [this.#lineFrom(start, 1), this.#lineFrom(end, -1)]) {
      if (added) candidates.push({ ...added, kept: 0, pairs: [], differences: [{ removed: passage, added }] });
    }
    return candidates
      .filter((found): found is Alignment => !!found && isSmallEdit(claims, claimant, found, this.#renames))
      .sort((a, b) => this.#likeness(claimant, b) - this.#likeness(claimant, a))[0];
  }

  #freeAround(at: number, start: number, size: number): Range {
    let [from, to] = [at, at];
    while (from > start - ROOM_FOR_ADDED_WORDS && this.claims.isFree(from - 1)) from--;
    while (to < start + size + ROOM_FOR_ADDED_WORDS && this.claims.isFree(to)) to++;
    return { from, to };
  }

  /** The few unclaimed words that make up a line next to a boundary: what a passage changed whole would be. */
  #lineFrom(boundary: number | undefined, step: 1 | -1): Range | undefined {
    if (boundary === undefined) return undefined;
    const { claims } = this;
    const near = claims.skipWeightless(boundary, step);
    const isOpen = (edge: number) => claims.isFree(step === 1 ? edge : edge - 1);
    for (let far = near; isOpen(far) && Math.abs(far - near) < 12; ) {
      far += step;
      if (!isOpen(far) || claims.port.breakBefore(far) >= Break.line) {
        return { from: Math.min(near, far), to: Math.max(near, far) };
      }
    }
    return undefined;
  }
}
