import { noop } from "es-toolkit/function";
import pg from "pg";
import type { Address } from "./dial.js";
import type { Opener } from "./server-socket.js";

/**
 * Opens each connection on a host that can write, asking through a connection of its own. It starts with the host
 * after the last that failed, so that one which has gone silent is not waited for every time.
 */
export function writableHost(
  addresses: readonly Address[],
  openerFor: (address: Address) => Opener,
  configFor: (open: Opener) => pg.ClientConfig,
): Opener {
  let first = 0;
  return async (startup, signal) => {
    const failures: string[] = [];
    for (const address of [...addresses.slice(first), ...addresses.slice(0, first)]) {
      signal.throwIfAborted();
      try {
        const open = openerFor(address);
        await requireWritable(configFor(open));
        return await open(startup, signal);
      } catch (error) {
        const { message, code } = error as NodeJS.ErrnoException;
        failures.push(`${address.host} port ${address.port}: ${message || code}`);
        if (address === addresses[first]) first = (addresses.indexOf(address) + 1) % addresses.length;
      }
    }
    throw new Error(`no host takes writes (${failures.join("; ")}).`);
  };
}

async function requireWritable(config: pg.ClientConfig): Promise<void> {
  const probe = new pg.Client({ ...config, query_timeout: config.connectionTimeoutMillis }).on("error", noop);
  try {
    await probe.connect();
    const { rows } = await probe.query<{ transaction_read_only: string }>("SHOW transaction_read_only");
    if (rows[0]?.transaction_read_only !== "off") throw new Error("it is read-only");
  } finally {
    void probe.end();
  }
}
