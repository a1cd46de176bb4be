import { PrismaPg } from "@prisma/adapter-pg";
import { pick } from "es-toolkit/object";
import type { PoolConfig } from "pg";
import { ServiceError } from "../../errors/service-error.js";
import { asUnavailable, type Client, type Database, transactionOptions } from "../database.js";
import { PrismaClient } from "../generated/postgres/client.js";
import type { PrismaClient as SqliteClient } from "../generated/sqlite/client.js";
import { PostgresCluster } from "./cluster.js";
import { migrate } from "./migrate.js";
import { SchemaAdapter } from "./schema.js";
import { scrub } from "./scrub.js";
import { connectionConfig } from "./url.js";
import { Watchdog } from "./watchdog.js";

const READ_TIMEOUT_MS = 20_000;
const CLOSE_TIMEOUT_MS = 2000;

export async function openPostgres(connectionString: string): Promise<Database> {
  const config = connectionConfig(connectionString);
  const schema = await migrate(config);
  const watchdog = new Watchdog(config);
  const Adapter = config.schema ? SchemaAdapter : PrismaPg;
  const lifetimes = pick(config, ["maxLifetimeSeconds", "idleTimeoutMillis"]);
  // Both clients come from the same models, but their types do not unify. This is the one place that says so.
  const connect = (pool: PoolConfig) => {
    const adapter = new Adapter(watchdog.poolConfig({ ...lifetimes, ...pool }), { schema });
    return new PrismaClient({ adapter, errorFormat: "minimal" }) as unknown as SqliteClient;
  };
  // Two pools, because a command reads while its transaction is open: sharing one could leave none for it.
  const reader = connect({ max: 6, query_timeout: READ_TIMEOUT_MS });
  const writer = connect({ max: 4, connectionTimeoutMillis: transactionOptions.maxWait });
  const cluster = await PostgresCluster.join(watchdog, reader);
  const writeOptions = { ...transactionOptions, ...(await readCommitted(reader)) };

  return {
    cluster,
    read: (work) => work(reader).catch(asUnavailable),
    snapshot: (work) =>
      writer
        .$transaction(work, { ...transactionOptions, isolationLevel: "RepeatableRead" as never })
        .catch(asUnavailable),
    write: (work, project = "") =>
      writer
        .$transaction(async (client) => {
          // Set for the transaction, not the session, so that it holds behind PgBouncer. The timeout frees the
          // project's row if this node freezes, and the notification is sent only on commit.
          await client.$executeRaw`
            SELECT
              set_config('synchronous_commit', COALESCE(NULLIF(current_setting('synchronous_commit'), 'off'), 'on'), true),
              set_config('idle_in_transaction_session_timeout', '30s', true),
              pg_notify(${cluster.channel}, ${cluster.notificationFor(project)})`;
          return work(client);
        }, writeOptions)
        .catch(asUnavailable),
    isWritable: async () => cluster.holdsLease,
    scrub: () => scrub(writer, schema).catch(asUnavailable),
    async backup() {
      throw new ServiceError(
        "INVALID_INPUT",
        "This server keeps its store in PostgreSQL. Back it up with pg_dump -Fc.",
      );
    },
    async close() {
      // Writes have finished by now, so nothing that is still unanswered is worth a long wait.
      const deadline = setTimeout(() => watchdog.dropAll(new Error("The node is stopping.")), CLOSE_TIMEOUT_MS).unref();
      await cluster.leave();
      await Promise.all([reader.$disconnect(), writer.$disconnect()]);
      clearTimeout(deadline);
    },
  };
}

/**
 * At a stricter level, a write that waited for another node's would fail instead of following it. Asking for a level
 * costs each write a round trip, so it is done only where the database's default is another.
 */
async function readCommitted(client: Client): Promise<{ isolationLevel?: never }> {
  const [row] = await client.$queryRaw<{ level: string }[]>`
    SELECT current_setting('default_transaction_isolation') AS level`;
  return row?.level === "read committed" ? {} : { isolationLevel: "ReadCommitted" as never };
}
