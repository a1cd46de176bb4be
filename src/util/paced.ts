import { setTimeout as sleep } from "node:timers/promises";

/** Starts `work` at most once in `gapMs`. Each caller gets a run that began after its call, shared with the others. */
export function paced<T>(gapMs: number, work: () => Promise<T>): () => Promise<T> {
  let notBefore = 0;
  let next: Promise<T> | undefined;
  const start = () => {
    next = undefined;
    notBefore = performance.now() + gapMs;
    return work();
  };
  return () => {
    const early = notBefore - performance.now();
    next ??= (early > 0 ? sleep(early) : Promise.resolve()).then(start);
    return next;
  };
}
