import type { Socket } from "node:net";
import { logger } from "../../telemetry/logger.js";
import { type DoorName, metrics } from "../../telemetry/metrics.js";

const LINES_A_SECOND = 10;

let secondEndsAt = 0;
let lines = 0;
let unlogged = 0;

/** It is never given the token: a mistyped one is nearly a real one. */
export function noteRefusedToken(door: DoorName, reason: "missing" | "invalid", socket: Socket): void {
  metrics.refusedTokens.inc({ door, reason });
  const now = performance.now();
  if (now >= secondEndsAt) {
    secondEndsAt = now + 1000;
    lines = 0;
  }
  if (++lines > LINES_A_SECOND) {
    unlogged += 1;
    return;
  }
  logger.warn({ door, reason, address: socket.remoteAddress, unlogged }, "refused a token");
  unlogged = 0;
}
