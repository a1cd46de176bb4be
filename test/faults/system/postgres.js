import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { PostgresCluster, runSql } from "../../kit/postgres-cluster.js";
import { TcpProxy } from "../../kit/tcp-proxy.js";
import { insistOn } from "../patience.js";
import { limitFileSize } from "./file-size-limit.js";
import { Node } from "./node.js";

const NODES = 3;
const LISTENERS = "FROM pg_stat_activity WHERE application_name = 'skillwire listener' AND query LIKE 'LISTEN%'";

/** Several nodes on a PostgreSQL cluster of their own. */
export class PostgresSystem {
  faults = [
    "dropSockets",
    "stallSubscriber",
    "fillDisk",
    "restoreBackup",
    "restoreUnderNodes",
    "crashDatabase",
    "cutListeners",
    "partition",
    "switchToStandby",
    "skewClock",
  ];

  static async create(folder) {
    // The server must ask for a sync itself: with this default, a crash loses commits that did not.
    const cluster = await PostgresCluster.create({ synchronous_commit: "off" });
    const url = await cluster.createDatabase();
    const proxies = await Promise.all(Array.from({ length: NODES }, () => TcpProxy.to(url)));
    return new PostgresSystem(folder, cluster, url, proxies);
  }

  constructor(folder, cluster, url, proxies) {
    this.cluster = cluster;
    this.url = url;
    /** Each node's own way to the database. */
    this.proxies = proxies;
    this.nodes = proxies.map((proxy) => new Node(folder, ["--database-url", proxy.url]));
  }

  listeners() {
    return runSql(this.url, `SELECT pid ${LISTENERS}`);
  }

  async cutListeners() {
    await runSql(this.url, `SELECT pg_terminate_backend(pid) ${LISTENERS}`);
  }

  /** A standby that stays at the present moment, and so lags ever more. */
  async startStandby() {
    this.standby = await this.cluster.createStandby();
    await runSql(this.standby.url, "SELECT pg_wal_replay_pause()");
  }

  async backUp() {
    await this.cluster.run("pg_dump", ["--format=custom", "--file=backup", this.url]);
  }

  async restore() {
    const args = ["--clean", "--single-transaction", "--dbname", this.url, "backup"];
    await insistOn("the restore", async () => {
      try {
        await this.cluster.run("pg_restore", args);
      } catch (error) {
        // It drops tables that running nodes are using.
        if (error.stderr?.includes("deadlock detected")) return false;
        throw error;
      }
      // Or a later crash could undo a restore that was not synced.
      return runSql(this.url, "CHECKPOINT");
    });
  }

  /** The write-ahead log takes no more, which makes PostgreSQL panic as it does on a full disk. */
  async fillDisk() {
    const { uid, gid } = await stat(this.cluster.directory);
    const postmaster = Number.parseInt(await readFile(join(this.cluster.directory, "postmaster.pid"), "utf8"), 10);
    const children = await runSql(this.url, "SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()");
    await limitFileSize(postmaster, 8192, { uid, gid });
    // Some will have gone by now. The run waits for saves to be refused, so it cannot pass if all were missed.
    await Promise.allSettled(children.map(({ pid }) => limitFileSize(pid, 8192, { uid, gid })));
  }

  /** After a panic that it cannot recover from, PostgreSQL stays down until it is started again. */
  async freeDisk() {
    await this.cluster.stop("immediate");
    await this.cluster.start();
  }

  async destroy() {
    await Promise.all(this.nodes.map((node) => node.kill()));
    await Promise.all(this.proxies.map((proxy) => proxy.close()));
    await this.standby?.destroy();
    await this.cluster.destroy();
  }
}
