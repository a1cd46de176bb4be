/** Runs `work` one at a time. Each caller gets a run that began after its call, shared with all who waited for it. */
export function coalesce<T>(work: () => Promise<T>): () => Promise<T> {
  let running: Promise<unknown> = Promise.resolve();
  let queued: Promise<T> | undefined;
  const start = () => {
    queued = undefined;
    return work();
  };
  return () => {
    if (!queued) running = queued = running.then(start, start);
    return queued;
  };
}
