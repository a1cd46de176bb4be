import { copyFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { limitFileSize } from "./file-size-limit.js";
import { Node } from "./node.js";

/** One node on SQLite. */
export class SqliteSystem {
  faults = ["dropSockets", "stallSubscriber", "fillDisk", "restoreBackup", "skewClock"];

  constructor(folder) {
    this.file = join(folder, "data", "skillwire.db");
    this.backupFile = join(folder, "backup.db");
    this.nodes = [new Node(folder, ["--data", join(folder, "data")])];
  }

  async backUp() {
    await rm(this.backupFile, { force: true });
    const database = new Sqlite(this.file, { readonly: true });
    database.prepare("VACUUM INTO ?").run(this.backupFile);
    database.close();
  }

  async restore() {
    for (const suffix of ["-wal", "-shm"]) await rm(this.file + suffix, { force: true });
    await copyFile(this.backupFile, this.file);
  }

  /** The limit falls anywhere in the write-ahead log, so that some commit is cut off part of the way through. */
  async fillDisk(random) {
    const { size } = await stat(`${this.file}-wal`);
    await limitFileSize(this.nodes[0].process.pid, random.below(size + 1));
  }

  async freeDisk() {
    await limitFileSize(this.nodes[0].process.pid, "unlimited");
  }

  async destroy() {
    await this.nodes[0].kill();
  }
}
