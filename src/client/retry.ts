import type { SkillwireError } from "./skillwire-error.js";

const FIRST_WAIT_MS = 100;
const LONGEST_WAIT_MS = 5000;

/** Random, so that a fleet cut off at one moment does not come back at one moment. */
export function backoffMs(failures: number): number {
  return Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** failures) * (0.25 + 0.75 * Math.random());
}

/** Ends early, without an error, when the signal aborts. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  let stopListening = () => {};
  await new Promise<void>((resolve) => {
    const timer = setTimeout(resolve, ms);
    stopListening = onAbort(signal, () => {
      clearTimeout(timer);
      resolve();
    });
  });
  stopListening();
}

interface Policy {
  mayRetry(error: unknown): error is SkillwireError;
  /** Counted from the first failure, so that a try that timed out is repeated too. */
  forMs: number;
  signal: AbortSignal;
}

export async function withRetries<T>(attempt: () => Promise<T>, { mayRetry, forMs, signal }: Policy): Promise<T> {
  let deadline: number | undefined;
  for (let failures = 0; ; failures++) {
    signal.throwIfAborted();
    try {
      return await attempt();
    } catch (error) {
      if (!mayRetry(error)) throw error;
      deadline ??= performance.now() + forMs;
      const leftMs = deadline - performance.now();
      const askedMs = (error.retryAfterSeconds ?? 0) * 1000;
      if (askedMs >= leftMs) throw error;
      await pause(Math.min(leftMs, askedMs + backoffMs(failures)), signal);
    }
  }
}

const listenersBySignal = new WeakMap<AbortSignal, Set<() => void>>();

/**
 * Calls the listener when the signal aborts, or at once if it has. Returns the function that stops listening.
 * On a signal that lasts as long as its client, Node 20 warns at the 11th listener and AbortSignal.any leaks.
 */
export function onAbort(signal: AbortSignal, listener: () => void): () => void {
  const listeners = listenersBySignal.get(signal) ?? new Set();
  if (!listenersBySignal.has(signal)) {
    listenersBySignal.set(signal, listeners);
    signal.addEventListener("abort", () => {
      for (const each of listeners) each();
    });
  }
  if (signal.aborted) listener();
  else listeners.add(listener);
  return () => void listeners.delete(listener);
}
