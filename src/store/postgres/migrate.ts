import pg from "pg";
import { CREATE_MIGRATION_TABLE, pendingMigrations } from "../migrations.js";
import { enterSchema } from "./schema.js";
import { KEEP_OUT_OF_STATISTICS } from "./scrub.js";
import type { ConnectionConfig } from "./url.js";
import { Watchdog } from "./watchdog.js";

const INSUFFICIENT_PRIVILEGE = "42501";

/**
 * Applies pending migrations, once however many nodes start together. Returns the schema that holds the tables.
 * `fill` runs in the same transaction, so no node starts until it is done.
 */
export async function migrate(config: ConnectionConfig, fill?: (client: pg.Client) => Promise<void>): Promise<string> {
  const client = new Watchdog(config).newClient();

  await client.connect().catch((cause: NodeJS.ErrnoException) => {
    void client.end();
    const reason = cause.message.includes("client password must be")
      ? "it asks for a password. Give one in the URL, PGPASSWORD or ~/.pgpass."
      : cause.message || cause.code;
    throw new Error(`Could not connect to PostgreSQL: ${reason}`, { cause });
  });
  try {
    const { rows } = await client.query<{ encoding: string }>("SELECT current_setting('server_encoding') AS encoding");
    const { encoding } = rows[0] ?? {};
    if (encoding !== "UTF8" && encoding !== "SQL_ASCII") {
      throw new Error(
        `The database's encoding is ${encoding}, which cannot hold every skill. Create it with ENCODING 'UTF8'.`,
      );
    }

    await client.query("BEGIN ISOLATION LEVEL READ COMMITTED");
    await client.query("SELECT pg_advisory_xact_lock(hashtext('skillwire migrations'))");
    const schema = await enterSchema(client, config.schema);
    // Even with IF NOT EXISTS, a role that may only read and write rows would be refused.
    const missing = await client.query(`SELECT WHERE to_regclass('"_migration"') IS NULL`);
    if (missing.rowCount) await client.query(CREATE_MIGRATION_TABLE);
    const applied = await client.query<{ name: string }>('SELECT "name" FROM "_migration"');
    const pending = pendingMigrations(
      "postgres",
      applied.rows.map(({ name }) => name),
    );
    for (const { name, sql } of pending) {
      await client.query(sql);
      await client.query('INSERT INTO "_migration" VALUES ($1)', [name]);
    }
    if (pending.length > 0) await client.query(KEEP_OUT_OF_STATISTICS);
    await fill?.(client);
    await client.query("COMMIT");
    return schema;
  } catch (error) {
    if (!(error instanceof pg.DatabaseError) || error.code !== INSUFFICIENT_PRIVILEGE) throw error;
    throw new Error(
      `The database role cannot open the store: ${error.message}. Creating or upgrading the tables takes their ` +
        "owner, so run this once with the owner's URL. Other roles need SELECT, INSERT, UPDATE and DELETE on every table.",
    );
  } finally {
    await client.end();
  }
}
