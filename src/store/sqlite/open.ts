import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { PrismaBetterSqlite3 } from "@prisma/adapter-better-sqlite3";
import Sqlite from "better-sqlite3";
import { noop } from "es-toolkit/function";
import PQueue from "p-queue";
import { lockFile } from "../../util/lock-file.js";
import { asUnavailable, type Database, transactionOptions, type Work } from "../database.js";
import { PrismaClient } from "../generated/sqlite/client.js";
import { CREATE_MIGRATION_TABLE, pendingMigrations } from "../migrations.js";
import { openCopy, refuseForeignLog, removeCopy } from "./copy.js";
import { explainSqliteError } from "./failures.js";
import { DURABLE_PRAGMAS, SQLITE_FILE } from "./file.js";
import { writeProbe } from "./write-probe.js";

export async function openSqlite(directory: string): Promise<Database> {
  const lock = lockDirectory(
    directory,
    `Another Skillwire server is already using ${directory}. Stop it, or give this one its own --data.`,
  );
  const file = join(directory, SQLITE_FILE);
  // SQLite gives its log files the mode of the database file.
  writeFileSync(file, "", { flag: "a", mode: 0o600 });
  await refuseForeignLog(file);
  migrate(file);
  await removeCopy(file);

  // A Prisma client has one connection, on which a read would see another caller's uncommitted rows.
  const reader = connect(file, { readonly: true });
  const writer = connect(file, { readonly: false });
  for (const pragma of DURABLE_PRAGMAS) await writer.$queryRawUnsafe(`PRAGMA ${pragma}`);
  // Four times the default, so that pages which every save touches are copied back to the file less often.
  await writer.$queryRaw`PRAGMA wal_autocheckpoint = 4000`;
  // The view and its caches hold what is read often, so the default of 16 MB for each connection would be wasted.
  for (const client of [reader, writer]) await client.$queryRaw`PRAGMA cache_size = -6000`;
  const turns = new PQueue({ concurrency: 1 });
  // A scrub cannot finish while a copy is being read, and would hold up every write as it waited.
  const wholeFile = new PQueue({ concurrency: 1 });
  const write = <T>(work: Work<T>) => turns.add(() => transact(writer, work)).catch(asUnavailable);

  return {
    read: (work) => work(reader).catch(asUnavailable),
    // This needs no transaction: only this process writes, and never to a project that is still opening.
    snapshot: (work) => work(reader).catch(asUnavailable),
    write,
    isWritable: writeProbe(directory, write),
    async scrub() {
      const rewrite = () => once(new Worker(new URL("./scrub.js", import.meta.url), { workerData: file }), "exit");
      await wholeFile.add(() => turns.add(rewrite)).catch(asUnavailable);
    },
    backup: () => wholeFile.add(() => openCopy(file)).catch(asUnavailable),
    async close() {
      await wholeFile.onIdle();
      await turns.onIdle();
      await reader.$disconnect();
      await writer.$disconnect();
      lock.close();
    },
  };
}

async function transact<T>(writer: PrismaClient, work: Work<T>): Promise<T> {
  try {
    return await writer.$transaction(work, transactionOptions);
  } catch (error) {
    // A COMMIT that fails can leave its transaction open, and Prisma sends no ROLLBACK after one. The next BEGIN would
    // then fail with the adapter's lock held, and no write would ever run again. Usually there is nothing to undo.
    await writer.$executeRaw`ROLLBACK`.catch(noop);
    throw error;
  }
}

function connect(file: string, options: Sqlite.Options): PrismaClient {
  const adapter = new PrismaBetterSqlite3({ url: `file:${file}`, ...options });
  // The fuller formats quote arguments, which would put skill text in the logs.
  return new PrismaClient({ adapter, errorFormat: "minimal" });
}

function migrate(file: string): void {
  const database = new Sqlite(file);
  try {
    for (const pragma of [...DURABLE_PRAGMAS, "journal_mode = WAL"]) database.pragma(pragma);
    const apply = database.transaction(() => {
      database.exec(CREATE_MIGRATION_TABLE);
      const applied = database.prepare<[], string>('SELECT "name" FROM "_migration"').pluck().all();
      for (const { name, sql } of pendingMigrations("sqlite", applied)) {
        database.exec(sql).prepare('INSERT INTO "_migration" VALUES (?)').run(name);
      }
    });
    apply.immediate();
  } finally {
    database.close();
  }
}

/** Keeps every other process off the data directory until the result is closed. */
export function lockDirectory(directory: string, ifTaken: string) {
  const file = join(directory, "lock");
  return lockFile(file, ifTaken, (error) =>
    error.code === "SQLITE_NOTADB"
      ? new Error(`${file} is not Skillwire's lock, which is empty. Move it away.`)
      : explainSqliteError(error, file),
  );
}
