import { execFile, execFileSync, spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import {
  appendFileSync,
  chownSync,
  closeSync,
  existsSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { promisify } from "node:util";
import pg from "pg";

const DEBIAN = "/usr/lib/postgresql";
const STOP_SIGNALS = { smart: "SIGTERM", fast: "SIGINT", immediate: "SIGQUIT" };
const START_TIMEOUT_MS = 60_000;
// Its stdin closes when the process that made the cluster ends, even by a signal that skips all cleanup.
const CLEAN_UP = 'read _; "$1/pg_ctl" stop -m immediate -D "$2/data"; rm -rf "$2"';

/** The folder of PostgreSQL's server programs, or undefined if they are not installed. */
export function findPostgres() {
  const configured = spawnSync("pg_config", ["--bindir"], { encoding: "utf8" }).stdout?.trim();
  const newestFirst = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => b - a) : [];
  const initdb = [
    ...(process.env.PATH ?? "").split(delimiter),
    configured,
    ...newestFirst.map((version) => join(DEBIAN, version, "bin")),
  ]
    .filter(Boolean)
    .map((folder) => join(folder, "initdb"))
    .find(existsSync);
  return initdb && dirname(realpathSync(initdb));
}

/** Runs one statement on a connection of its own, and gives the rows. */
export async function runSql(url, sql, values) {
  const client = new pg.Client(url);
  // A lost connection also fails the query, which is where it is reported.
  client.on("error", () => {});
  await client.connect();
  try {
    return (await client.query(sql, values)).rows;
  } finally {
    await client.end();
  }
}

/** Makes an empty database on the server that `serverUrl` names, and gives its URL. */
export async function createDatabase(serverUrl, prefix = "skillwire_") {
  const name = prefix + randomUUID().slice(-12);
  await runSql(serverUrl, `CREATE DATABASE "${name}"`);
  return Object.assign(new URL(serverUrl), { pathname: name }).href;
}

/** Drops what `createDatabase` made, whoever is still connected. */
export function dropDatabase(serverUrl, url) {
  return runSql(serverUrl, `DROP DATABASE "${new URL(url).pathname.slice(1)}" WITH (FORCE)`);
}

/** A throwaway PostgreSQL server on a free loopback port. */
export class PostgresCluster {
  /** The superuser's URL, on database `postgres`. */
  url;
  /** The data directory. Its parent is scratch space that `run` can write to, and goes with the cluster. */
  directory;
  #programs = findPostgres();
  #spawnOptions;
  #cleaner;
  #server;
  #exited;

  /** Resolves once it is running. `settings` go into postgresql.conf, such as `{ fsync: "off" }`. */
  static create(settings = {}) {
    return PostgresCluster.#create(settings);
  }

  /** A running, read-only copy that follows this one. */
  createStandby() {
    return PostgresCluster.#create({}, this);
  }

  static async #create(settings, primary) {
    const cluster = new PostgresCluster();
    try {
      await cluster.#initialise(settings, primary);
      await cluster.start();
      return cluster;
    } catch (error) {
      await cluster.destroy();
      throw error;
    }
  }

  createDatabase() {
    return createDatabase(this.url);
  }

  async start() {
    if (this.#isRunning) return;
    const logFile = join(this.#spawnOptions.cwd, "log");
    const log = openSync(logFile, "w");
    this.#server = spawn(join(this.#programs, "postgres"), ["-D", this.directory], {
      ...this.#spawnOptions,
      stdio: ["ignore", log, log],
    });
    closeSync(log);
    this.#exited = once(this.#server, "exit");
    this.#server.unref();
    const deadline = Date.now() + START_TIMEOUT_MS;
    while (!(await runSql(this.url, "SELECT").catch(() => false))) {
      if (!this.#isRunning || Date.now() > deadline)
        throw new Error(`PostgreSQL did not start:\n${readFileSync(logFile)}`);
      await pause(25);
    }
  }

  /** The modes are pg_ctl's. "immediate" is a crash: the next start recovers from the write-ahead log. */
  async stop(mode = "fast") {
    this.#server?.ref();
    this.#server?.kill(STOP_SIGNALS[mode]);
    await this.#exited;
  }

  /** Runs one of PostgreSQL's programs as the cluster's owner, and gives its output. */
  async run(program, args = []) {
    const options = { ...this.#spawnOptions, maxBuffer: Number.POSITIVE_INFINITY };
    return (await promisify(execFile)(join(this.#programs, program), args, options)).stdout;
  }

  async destroy() {
    await this.stop("immediate");
    if (!this.#cleaner || this.#cleaner.stdin.destroyed) return;
    this.#cleaner.ref();
    this.#cleaner.stdin.destroy();
    await once(this.#cleaner, "exit");
  }

  get #isRunning() {
    return this.#server?.exitCode === null && this.#server.signalCode === null;
  }

  async #initialise(settings, primary) {
    if (!this.#programs) throw new Error("PostgreSQL is not installed: initdb was not found.");
    const [port, owner] = [await freePort(), unprivilegedUser()];
    const password = primary ? new URL(primary.url).password : randomUUID();
    const cwd = mkdtempSync(join(tmpdir(), "skillwire-postgres-"));
    if (owner) chownSync(cwd, owner.uid, owner.gid);
    this.directory = join(cwd, "data");
    this.url = `postgresql://postgres:${password}@127.0.0.1:${port}/postgres`;
    const connection = { PGHOST: "127.0.0.1", PGPORT: `${port}`, PGUSER: "postgres", PGPASSWORD: password };
    this.#spawnOptions = { ...owner, cwd, env: { PATH: process.env.PATH, LC_ALL: "C", ...connection } };

    this.#cleaner = spawn("sh", ["-c", CLEAN_UP, "sh", this.#programs, cwd], {
      ...this.#spawnOptions,
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
    });
    this.#cleaner.unref();
    this.#cleaner.stdin.unref();

    writeFileSync(join(cwd, "password"), password);
    const [program, ...options] = primary
      ? ["pg_basebackup", "--port", new URL(primary.url).port, "--write-recovery-conf", "--checkpoint=fast"]
      : ["initdb", "--pwfile=password", "--auth=scram-sha-256", "--encoding=UTF8"];
    await this.run(program, ["-D", this.directory, "-U", "postgres", "--no-sync", ...options]);
    const lines = Object.entries({ listen_addresses: "127.0.0.1", port, unix_socket_directories: "", ...settings });
    appendFileSync(
      join(this.directory, "postgresql.conf"),
      lines.map(([name, value]) => `${name} = '${value}'\n`).join(""),
    );
  }
}

/** PostgreSQL refuses to run as root. */
function unprivilegedUser() {
  if (process.getuid?.() !== 0) return undefined;
  const [uid, gid] = ["-u", "-g"].map((flag) => Number(execFileSync("id", [flag, "nobody"])));
  return { uid, gid };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
