import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { ServiceError } from "../../errors/service-error.js";
import { ERASABLE } from "../columns.js";
import type { Client } from "../database.js";

/** Longer than the ten seconds between a standby's reports. */
const WAIT_MS = 12_000;
const RECHECK_MS = 20;

/** ANALYZE would copy sample values into pg_statistic, where no redaction reaches them. */
export const KEEP_OUT_OF_STATISTICS = ERASABLE.flatMap(([table, columns]) =>
  columns.map((column) => `ALTER TABLE "${table}" ALTER "${column}" SET STATISTICS 0;`),
).join("");

/** Rewrites the tables, since a plain VACUUM only marks the space as free. */
export async function scrub(client: Client, schema: string): Promise<void> {
  await outlastOpenTransactions(client);
  for (const [table] of ERASABLE) {
    const name = `${pg.escapeIdentifier(schema)}."${table}"`;
    const before = await fileOf(client, name);
    await client.$executeRawUnsafe(`VACUUM FULL ${name}`);
    // To a role that may not rewrite a table, PostgreSQL gives a warning and reports success.
    if ((await fileOf(client, name)) !== before) continue;
    throw new ServiceError(
      "UNAVAILABLE",
      `PostgreSQL did not rewrite the table "${table}", which the server's database role does not own. Make that role ` +
        "the owner of the tables or of the database, or start a node once with the owner's URL.",
    );
  }
}

async function fileOf(client: Client, table: string): Promise<string | undefined> {
  const [row] = await client.$queryRaw<{ file: string }[]>`
    SELECT pg_relation_filenode(${table}::text::regclass)::text AS file`;
  return row?.file;
}

/**
 * VACUUM FULL copies a deleted row into the new file if any open transaction might still see it. Those on a standby
 * show as a sender that has no database, or as a replication slot.
 */
async function outlastOpenTransactions(client: Client): Promise<void> {
  const [start] = await client.$queryRaw<{ id: string }[]>`SELECT pg_current_xact_id()::xid::text AS id`;
  const deadline = Date.now() + WAIT_MS;
  while (Date.now() < deadline) {
    const older = await client.$queryRaw<unknown[]>`
      SELECT 1 FROM (
        SELECT backend_xmin AS horizon FROM pg_stat_activity
        WHERE (datname = current_database() OR datname IS NULL) AND pid NOT IN (SELECT pid FROM pg_stat_progress_vacuum)
        UNION ALL SELECT xmin FROM pg_replication_slots
      ) AS readers WHERE age(horizon) >= age(${start?.id}::text::xid)`;
    if (older.length === 0) return;
    await sleep(RECHECK_MS);
  }
  throw new ServiceError(
    "UNAVAILABLE",
    "A long transaction, such as a backup, holds up PostgreSQL's rewrite. Wait for it to end.",
  );
}
