const STEPS = 10;

/**
 * A deadline for a client, and the function that cancels it. It is counted in steps, so a stall of this process uses
 * up only one of them, and bytes that are waiting are read before it expires.
 */
export function afterPatience(ms: number, expire: () => void): () => void {
  let steps = 0;
  let lastRead: NodeJS.Immediate | undefined;
  const timer = setInterval(() => {
    if (++steps < STEPS) return;
    clearInterval(timer);
    lastRead = setImmediate(expire);
  }, ms / STEPS);
  return () => {
    clearInterval(timer);
    clearImmediate(lastRead);
  };
}
