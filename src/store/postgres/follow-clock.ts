import { setClockBy } from "../../util/clock.js";
import { repeatUntil } from "../chores.js";
import { asUnavailable, type Client } from "../database.js";

const READ_EVERY_MS = 2000;

/** Sets the store's clock by the database's, and keeps it so. No request ever waits for the time. */
export async function followClock(client: Client, stop: AbortSignal): Promise<void> {
  const readTime = async () => {
    const [{ time }] = await client.$queryRaw<[{ time: number }]>`
      SELECT extract(epoch FROM clock_timestamp())::float8 * 1000 AS time`.catch(asUnavailable);
    return time;
  };
  await setClockBy(readTime);
  repeatUntil(stop, READ_EVERY_MS, () => setClockBy(readTime));
}
