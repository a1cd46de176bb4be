import { once } from "es-toolkit/function";
import { Tally } from "./tally.js";

export type Release = () => void;

interface Waiter {
  amount: number;
  grant(release: Release): void;
}

/** Lends out something scarce. Owners take turns, so that one's backlog is not ahead of another's first request. */
export class FairShare {
  #lent = 0;
  readonly #held = new Tally<unknown>();
  /** In the order of the owners' next turns. */
  readonly #waiting = new Map<unknown, Waiter[]>();

  constructor(
    private readonly total: number,
    private readonly eachOwner = total,
  ) {}

  /** Resolves once the whole amount is free. Releasing twice does no harm. */
  take(owner: unknown, amount = 1): Promise<Release> {
    return new Promise((grant) => {
      const line = this.#waiting.get(owner) ?? [];
      line.push({ amount, grant });
      this.#waiting.set(owner, line);
      this.#serve();
    });
  }

  async run<T>(owner: unknown, work: () => Promise<T>): Promise<T> {
    const release = await this.take(owner);
    return work().finally(release);
  }

  #serve(): void {
    // An owner that is served moves to the end of the map, where this loop meets it again.
    for (const [owner, line] of this.#waiting) {
      const { amount, grant } = line[0] as Waiter;
      if (this.#lent + amount > this.total || (this.#held.get(owner) ?? 0) + amount > this.eachOwner) continue;
      line.shift();
      this.#waiting.delete(owner);
      if (line.length > 0) this.#waiting.set(owner, line);
      grant(this.#lend(owner, amount));
    }
  }

  #lend(owner: unknown, amount: number): Release {
    this.#count(owner, amount);
    return once(() => {
      this.#count(owner, -amount);
      this.#serve();
    });
  }

  #count(owner: unknown, change: number): void {
    this.#lent += change;
    this.#held.add(owner, change);
  }
}
