import { logger } from "../telemetry/logger.js";
import { metrics, secondsSince } from "../telemetry/metrics.js";
import type { Draft } from "./draft.js";
import type { Entry } from "./entries.js";

/** Counts and logs what this node committed. */
export function observeCommit(project: string, { steps, size }: Draft): void {
  if (size > 0) metrics.commits.inc();
  for (const { entry } of steps) {
    const { change, position, actor } = entry;
    if (change.kind === "CREATED" || change.kind === "UPDATED") metrics.saves.inc();
    // Only these fields are logged, since a token's entry also holds its hash.
    const { kind, skillId, version, agentId, tokenId } = change as Record<string, unknown>;
    logger.debug({ project, position, user: actor.user, kind, skillId, version, agentId, tokenId }, "committed");
  }
}

export function observeAdvance([oldest]: readonly Entry[]): void {
  if (oldest) metrics.followerLag.observe(secondsSince(oldest.createdAt));
}
