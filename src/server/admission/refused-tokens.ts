import type { Socket } from "node:net";
import { logger } from "../../telemetry/logger.js";
import { type DoorName, metrics } from "../../telemetry/metrics.js";

const LINES_A_SECOND = 10;
const FORWARDED_CHARACTERS = 100;

let secondEndsAt = 0;
let lines = 0;
let unlogged = 0;

/** Anyone can write this header. Each proxy adds to its end, so that is the part to keep. */
export function forwardedFor(headers: Readonly<Record<string, unknown>>): string | undefined {
  return headers["x-forwarded-for"]?.toString().slice(-FORWARDED_CHARACTERS);
}

/** It is never given the token: a mistyped one is nearly a real one. */
export function noteRefusedToken(
  door: DoorName,
  reason: "missing" | "invalid",
  socket: Socket,
  forwardedFor: string | undefined,
): void {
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
  logger.warn({ door, reason, address: socket.remoteAddress, forwardedFor, unlogged }, "refused a token");
  unlogged = 0;
}
