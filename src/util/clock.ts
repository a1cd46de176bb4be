// The store's clock dates everything that is stored, and says when tokens and receipts expire. On SQLite it is this
// machine's. On PostgreSQL it is the database's, so that nodes need not agree on the time.

/**
 * The database's time, less this process's steady timer, which no change to the machine's clock moves. A process
 * serves one store, so one value is enough.
 */
let offsetMs: number | undefined;

/** In milliseconds, like `Date.now()`. It can step, so measure how long something takes with `performance.now()`. */
export function storeTime(): number {
  return offsetMs === undefined ? Date.now() : Math.floor(performance.now() + offsetMs);
}

/**
 * Sets the clock by a reading of the database's. That was taken at some moment between the question and the answer, so
 * the clock moves only as far as the reading proves it wrong, and a slow answer does no harm.
 */
export async function setClockBy(readTime: () => Promise<number>): Promise<void> {
  const askedAt = performance.now();
  const time = await readTime();
  const [least, most] = [time - performance.now(), time - askedAt];
  offsetMs = Math.min(Math.max(offsetMs ?? Date.now() - performance.now(), least), most);
}
