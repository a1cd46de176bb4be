import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import pg from "pg";
import { type Caller, put } from "../kit/caller.js";
import { onCleanup, temporaryFolder } from "../kit/cleanup.js";
import { describeIfInstalled, ownCluster, startNode } from "../kit/nodes.js";
import { type PostgresCluster, runSql } from "../kit/postgres-cluster.js";
import { skillMd, writeFiles } from "../kit/samples.js";

describeIfInstalled("a redacted secret leaves PostgreSQL's table files", () => {
  const folder = temporaryFolder();
  let cluster: PostgresCluster;
  let root: Caller;
  beforeAll(async () => {
    cluster = await ownCluster();
    ({ root } = await startNode(cluster.url, ["--skills-dir", folder]));
  });

  async function filesHolding(secret) {
    const [{ oid }] = await runSql(cluster.url, "SELECT oid FROM pg_database WHERE datname = current_database()");
    await runSql(cluster.url, "CHECKPOINT");
    const tables = join(cluster.directory, "base", `${oid}`);
    return readdirSync(tables).filter((name) => readFileSync(join(tables, name)).includes(secret));
  }

  /** Version 1 comes from disk and version 2 from a save, both with the secret. Version 3 is clean. */
  async function leak(name) {
    const [skillId, secret] = [`project/${name}`, `hunter2-${name}`];
    writeFiles(join(folder, name), { "SKILL.md": skillMd(name, secret, secret), [`${secret}.md`]: secret });
    await root.query("mutation { refreshSkills { results { outcome } } }");
    await root.update(skillId, { config: { secret }, changeSummary: secret });
    await root.update(skillId, { ...put({ "SKILL.md": skillMd(name) }), deleteFiles: [`${secret}.md`], config: {} });
    expect(await filesHolding(secret)).not.toEqual([]);
    return { secret, redact: () => root.redact(skillId, [1, 2]) };
  }

  test("from text, paths, config, summaries and scan records", async () => {
    const { secret, redact } = await leak("plain");
    await redact();
    expect(await filesHolding(secret)).toEqual([]);
  });

  test("and is not kept among the planner's samples", async () => {
    const { secret, redact } = await leak("sampled");
    await runSql(cluster.url, "ANALYZE");
    await redact();
    expect(await filesHolding(secret)).toEqual([]);
    expect(JSON.stringify(await runSql(cluster.url, "SELECT pg_stats::text FROM pg_stats"))).not.toContain(secret);
  });

  test("even when an older transaction is open meanwhile", async () => {
    const { secret, redact } = await leak("held");
    const reader = new pg.Client(cluster.url);
    await reader.connect();
    onCleanup(() => reader.end());
    await reader.query("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
    await Promise.all([redact(), pause(1000).then(() => reader.query("COMMIT"))]);
    expect(await filesHolding(secret)).toEqual([]);
  });

  test("but a role that does not own the tables is told that it stays, until the owner starts a node", async () => {
    const { secret } = await leak("unowned");
    await runSql(
      cluster.url,
      `CREATE ROLE app LOGIN PASSWORD 'app';
      GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO app`,
    );
    const node = await startNode(Object.assign(new URL(cluster.url), { username: "app", password: "app" }).href);
    await node.root.create("project/by-app");
    await node.root.register("bot", ["by-app"]);
    const redact = () => node.root.redact("project/unowned", [1, 2]);
    for (const _ of ["first", "again"])
      await expect(redact()).rejects.toThrow(/no longer be read.*still be in the database's files.*does not own/);
    expect(await filesHolding(secret)).not.toEqual([]);
    await startNode(cluster.url);
    expect(await filesHolding(secret)).toEqual([]);
    await redact();
  });
});
