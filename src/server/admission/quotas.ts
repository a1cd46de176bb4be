import { once } from "es-toolkit/function";
import type { Caller } from "../../access/caller.js";
import { ServiceError } from "../../errors/service-error.js";
import type { Release } from "../../util/fair-share.js";
import { Tally } from "../../util/tally.js";

const RETRY_AFTER_SECONDS = 30;
const SCOPES = ["token", "project", "node"] as const;

/** Counts what callers hold open on this node. */
class Quota {
  readonly #held = new Tally<string>();

  constructor(
    private readonly things: string,
    readonly limits: Record<(typeof SCOPES)[number], number>,
  ) {}

  /** Throws if there is no room. Releasing twice does no harm. */
  take({ project, token }: Caller, amount = 1): Release {
    const keys = { token: `token ${project.name} ${token.id}`, project: `project ${project.name}`, node: "node" };
    const full = SCOPES.find((scope) => (this.#held.get(keys[scope]) ?? 0) + amount > this.limits[scope]);
    if (full) {
      throw new ServiceError(
        "LIMIT_EXCEEDED",
        `This ${full} is at its limit of ${this.limits[full].toLocaleString("en")} ${this.things}. Close some first.`,
        { retryAfterSeconds: RETRY_AFTER_SECONDS },
      );
    }
    const count = (change: number) => {
      for (const scope of SCOPES) this.#held.add(keys[scope], change);
    };
    count(amount);
    return once(() => count(-amount));
  }
}

export const connectionQuota = new Quota("WebSockets and event streams", {
  token: 20_000,
  project: 25_000,
  node: 30_000,
});

export const subscriptionQuota = new Quota("subscriptions", { token: 40_000, project: 50_000, node: 80_000 });
