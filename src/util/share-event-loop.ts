import { setImmediate } from "node:timers/promises";

const TURN_MS = 5;

let turnEnds = 0;
/** Shared, since callers that each waited for their own would each get a whole turn, one after another. */
let nextTurn: Promise<void> | undefined;

/**
 * Lets waiting requests run, once the caller has had its turn. Scanning uses synchronous file calls with this between
 * them, because for small files a trip through the thread pool costs several times the call itself.
 */
export async function shareEventLoop(): Promise<void> {
  if (performance.now() < turnEnds) return;
  nextTurn ??= setImmediate().then(() => {
    nextTurn = undefined;
    turnEnds = performance.now() + TURN_MS;
  });
  await nextTurn;
}
