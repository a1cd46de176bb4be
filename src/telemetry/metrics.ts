import { Counter, Gauge, Histogram } from "prom-client";
import { storeTime } from "../util/clock.js";

// Each counts this node alone. None has a project or a user as a label, so none says who is doing what.

const buckets = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10];

export type DoorName = "graphql" | "websocket" | "mcp" | "other";

/** Plain numbers until a scrape, since a labelled counter builds a key for each increment. */
const unscraped: Record<DoorName, number> = { graphql: 0, websocket: 0, mcp: 0, other: 0 };

export function countRequest(door: DoorName): void {
  unscraped[door] += 1;
}

export const metrics = {
  requests: new Counter({
    name: "skillwire_requests_total",
    help: "HTTP requests, and operations sent over WebSockets.",
    labelNames: ["door"],
    collect() {
      for (const door of Object.keys(unscraped) as DoorName[]) {
        this.inc({ door }, unscraped[door]);
        unscraped[door] = 0;
      }
    },
  }),
  errors: new Counter({ name: "skillwire_errors_total", help: "Errors thrown to clients.", labelNames: ["code"] }),
  refusedTokens: new Counter({
    name: "skillwire_refused_tokens_total",
    help: "Requests and WebSockets that came without a valid token.",
    labelNames: ["door", "reason"],
  }),
  saves: new Counter({ name: "skillwire_saves_total", help: "Versions committed." }),
  commits: new Counter({ name: "skillwire_commits_total", help: "Write transactions committed." }),
  subscribers: new Gauge({ name: "skillwire_subscribers", help: "Open subscriptions." }),
  pushDelay: new Histogram({
    name: "skillwire_push_delay_seconds",
    help: "From the start of a change's transaction until it is handed to a subscriber's socket.",
    buckets,
  }),
  followerLag: new Histogram({
    name: "skillwire_follower_lag_seconds",
    help: "From the start of a change's transaction, on any node, until this node's view has it.",
    buckets,
  }),
};

let sampledAt = 0;

/** At most once a millisecond, since observing every delivery would add a tenth to its cost. */
export function samplePushDelay(changedAt: Date): void {
  const now = Date.now();
  if (now !== sampledAt) metrics.pushDelay.observe(secondsSince(changedAt));
  sampledAt = now;
}

export function secondsSince(time: Date): number {
  return Math.max(0, storeTime() - time.getTime()) / 1000;
}
