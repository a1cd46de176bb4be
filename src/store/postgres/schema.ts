import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import { Prisma } from "../generated/sqlite/client.js";

type Queryable = Pick<Awaited<ReturnType<PrismaPg["connect"]>>, "queryRaw" | "executeRaw">;

/** A table where a statement reads or writes it, unless a schema comes first. Values are never in the text. */
const BARE_TABLE = RegExp(
  `\\b(FROM|JOIN|INTO|UPDATE|USING)\\s+("(?:_migration|${Object.values(Prisma.ModelName).join("|")})")(?!\\.)`,
  "g",
);

/**
 * Prisma names the schema in the statements that it writes, and this does so in ours. A search_path would not do:
 * PgBouncer refuses one at startup, and passes one that is set later on to other clients.
 */
export class SchemaAdapter extends PrismaPg {
  readonly #schema: string;

  constructor(pool: pg.Pool | pg.PoolConfig, options: ConstructorParameters<typeof PrismaPg>[1] & { schema: string }) {
    super(pool, options);
    this.#schema = pg.escapeIdentifier(options.schema);
  }

  override async connect(): ReturnType<PrismaPg["connect"]> {
    const adapter = this.#qualifying(await super.connect());
    const begin = adapter.startTransaction.bind(adapter);
    adapter.startTransaction = async (level) => this.#qualifying(await begin(level));
    return adapter;
  }

  #qualifying<T extends Queryable>(target: T): T {
    const [query, execute] = [target.queryRaw.bind(target), target.executeRaw.bind(target)];
    const qualify = (statement: Parameters<Queryable["queryRaw"]>[0]) => ({
      ...statement,
      sql: statement.sql.replace(BARE_TABLE, (_, verb, table) => `${verb} ${this.#schema}.${table}`),
    });
    target.queryRaw = (statement) => query(qualify(statement));
    target.executeRaw = (statement) => execute(qualify(statement));
    return target;
  }
}

/** Makes the store's schema the only one that the open transaction sees, creating it if need be. Returns its name. */
export async function enterSchema(client: pg.Client, named: string | undefined): Promise<string> {
  const { rows } = await client.query<{ usual: string | null; exists: boolean; usable: boolean; stores: string[] }>(
    `SELECT current_schema() AS usual,
      EXISTS (SELECT FROM pg_namespace WHERE nspname = $1) AS exists,
      EXISTS (SELECT FROM pg_namespace WHERE nspname = $1 AND has_schema_privilege(oid, 'USAGE')) AS usable,
      ARRAY(SELECT schemaname::text FROM pg_tables WHERE tablename = '_migration' INTERSECT
        SELECT schemaname::text FROM pg_tables WHERE tablename = 'ScanRecord') AS stores`,
    [named],
  );
  const { usual, exists, usable, stores = [] } = rows[0] ?? {};
  const schema = named ?? usual;
  if (!schema) throw new Error("The database's search_path names no schema that exists.");
  const quoted = pg.escapeIdentifier(schema);
  if (usual && stores.includes(usual) && !stores.includes(schema)) {
    throw new Error(
      `The URL names the schema ${quoted}, but this database's store is in "${usual}", where Skillwire 0.1.0 put it ` +
        `whatever the URL said. To use that store, remove schema from the URL. To start another beside it, create ` +
        `${quoted} and make it the search_path of the role.`,
    );
  }
  if (named && !exists) await client.query(`CREATE SCHEMA ${quoted}`);
  else if (named && !usable) throw new Error(`The database role may not use the schema ${quoted}. Grant it USAGE.`);
  await client.query(`SET LOCAL search_path = ${quoted}`);
  return schema;
}
