import { statfs } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { MiB } from "../../util/sizes.js";
import type { Database } from "../database.js";

/** Probes are spaced out, since /readyz needs no token and each probe is a sync to disk. */
const PROBE_EVERY_MS = 1000;
const WAIT_MS = 500;
const ROOM_FOR_A_SAVE = 1 * MiB;

/** Returns a function that tries a real write, since nothing else shows every way in which writing can fail. */
export function writeProbe(directory: string, write: Database["write"]): () => Promise<boolean> {
  let writable = true;
  let probing: Promise<void> | undefined;
  let probedAt = Number.NEGATIVE_INFINITY;

  async function probe(): Promise<boolean> {
    await write(async (client) => {
      // This rewrites the file's first page, and changes nothing.
      const [row] = await client.$queryRaw<{ user_version: bigint }[]>`PRAGMA user_version`;
      await client.$executeRawUnsafe(`PRAGMA user_version = ${row?.user_version}`);
    });
    // On a full disk, one page may still fit in the log where no save does. Some file systems report no size at all.
    const { blocks, bsize, bavail, bfree } = await statfs(directory);
    return blocks === 0 || (process.getuid?.() === 0 ? bfree : bavail) * bsize >= ROOM_FOR_A_SAVE;
  }

  return async () => {
    if (!probing && performance.now() - probedAt >= PROBE_EVERY_MS) {
      probing = probe()
        .catch(() => false)
        .then((outcome) => {
          [writable, probing, probedAt] = [outcome, undefined, performance.now()];
        });
    }
    // A probe that waits its turn behind a long write is no sign of trouble, so the last outcome stands.
    if (probing) await Promise.race([probing, sleep(WAIT_MS, undefined, { ref: false })]);
    return writable;
  };
}
