import { isUnavailable } from "../errors/service-error.js";
import { logger } from "../telemetry/logger.js";

/** Runs a chore again and again until `stop` aborts, one run at a time. */
export function repeatUntil(stop: AbortSignal, milliseconds: number, chore: () => unknown): void {
  const timer = setTimeout(async () => {
    if (stop.aborted) return;
    await inBackground(chore);
    timer.refresh();
  }, milliseconds).unref();
}

/** For work that nobody waits on. An outage is logged where it is noticed, so only other failures are logged here. */
export async function inBackground(chore: () => unknown): Promise<void> {
  try {
    await chore();
  } catch (err) {
    if (!isUnavailable(err)) logger.error({ err }, "background work failed");
  }
}
