import { setTimeout as pause } from "node:timers/promises";

/** Generous, for busy machines: only a failing test waits this long. */
export const PATIENCE_MS = 30_000;

/** Rejects with `describe()` if the promise takes too long, which says more than the runner's own timeout. */
export function inTime<T>(promise: Promise<T>, describe: () => string): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(describe())), PATIENCE_MS);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Retries the assertions until they hold, for state that the server batches, such as presence. */
export async function eventually(assertions: () => Promise<unknown>) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await assertions();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await pause(25);
    }
  }
}
