import { existsSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import type pg from "pg";
import { MiB } from "../util/sizes.js";
import { Prisma } from "./generated/sqlite/client.js";
import { pendingMigrations } from "./migrations.js";
import { migrate } from "./postgres/migrate.js";
import { connectionConfig } from "./postgres/url.js";
import { SQLITE_FILE } from "./sqlite/file.js";
import { lockDirectory } from "./sqlite/open.js";

/** In the order of the models, which declare a parent before the tables that refer to it. */
const TABLES = Object.values(Prisma.ModelName);
const BATCH_ROWS = 500;
const BATCH_BYTES = 4 * MiB;

type Row = (string | bigint | Buffer | null)[];
type RowCounts = Record<Prisma.ModelName, number>;

/** Copies a stopped SQLite store into an empty PostgreSQL database: all of it or, on any failure, nothing. */
export async function moveToPostgres(directory: string, databaseUrl: string): Promise<RowCounts> {
  const config = connectionConfig(databaseUrl);
  const file = join(directory, SQLITE_FILE);
  if (!existsSync(file)) throw new Error(`There is no Skillwire store in ${directory}. Name its folder with --data.`);
  const lock = lockDirectory(directory, `A Skillwire server is running on ${directory}. Stop it first.`);
  const source = new Sqlite(file, { readonly: true });
  try {
    requireCurrent(source, directory);
    const counts = {} as RowCounts;
    await migrate(config, async (target) => {
      await requireEmpty(target);
      for (const table of TABLES) counts[table] = await copyTable(source, target, table);
    });
    return counts;
  } finally {
    source.close();
    lock.close();
  }
}

function requireCurrent(source: Sqlite.Database, directory: string): void {
  const applied = source.prepare<[], string>('SELECT "name" FROM "_migration"').pluck().all();
  if (pendingMigrations("sqlite", applied).length === 0) return;
  throw new Error(`The store in ${directory} is from an older Skillwire. Start and stop this version on it first.`);
}

async function requireEmpty(target: pg.Client): Promise<void> {
  const anyRows = TABLES.map((table) => `(SELECT FROM "${table}" LIMIT 1)`).join(" UNION ALL ");
  if ((await target.query(anyRows)).rowCount === 0) return;
  throw new Error("That PostgreSQL database already holds a Skillwire store. Name an empty one.");
}

/** PostgreSQL reads SQLite's values as they are: 0 and 1 for booleans, and ISO text in UTC for times. */
async function copyTable(source: Sqlite.Database, target: pg.Client, table: string): Promise<number> {
  const select = source.prepare<[], Row>(`SELECT * FROM "${table}"`).raw().safeIntegers();
  const columns = select.columns().map(({ name }) => `"${name}"`);
  let count = 0;
  for (const rows of inBatches(select.iterate())) {
    const tuples = rows.map((row, index) => `(${row.map((_, column) => `$${index * row.length + column + 1}`)})`);
    await target.query(`INSERT INTO "${table}" (${columns}) VALUES ${tuples}`, rows.flat());
    count += rows.length;
  }
  return count;
}

function* inBatches(rows: Iterable<Row>): Generator<Row[]> {
  let batch: Row[] = [];
  let bytes = 0;
  for (const row of rows) {
    batch.push(row);
    for (const value of row) if (value && typeof value !== "bigint") bytes += value.length;
    if (batch.length < BATCH_ROWS && bytes < BATCH_BYTES) continue;
    yield batch;
    batch = [];
    bytes = 0;
  }
  if (batch.length > 0) yield batch;
}
