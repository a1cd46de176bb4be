import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { onCleanup, temporaryFolder } from "../kit/cleanup.js";
import { describeIfInstalled, ownCluster, startNode } from "../kit/nodes.js";
import { type PostgresCluster, runSql } from "../kit/postgres-cluster.js";
import { runScript } from "../kit/program.js";
import { startServer } from "../kit/server.js";

const PATH = `${process.env.PATH}:/usr/sbin`;
const isMissing = spawnSync("pgbouncer", ["--version"], { env: { PATH } }).error !== undefined;
const testIfPgBouncer = isMissing && process.env.CI !== "true" ? test.skip : test;

describeIfInstalled("?schema=", () => {
  let cluster: PostgresCluster;
  beforeAll(async () => {
    cluster = await ownCluster();
  });
  const schemasIn = async (url) =>
    (await runSql(url, "SELECT schemaname FROM pg_tables WHERE tablename = 'Skill'")).map((row) => row.schemaname);

  async function expectToWork(node) {
    await node.root.create("project/tea");
    await node.root.edit("project/tea", "Boil", "Warm");
    await node.root.redact("project/tea", [1]);
    await node.restart();
    expect((await node.root.latest("tea")).content).toContain("Warm");
  }

  test("is where move puts the store, and where serve finds it", async () => {
    const [data, url] = [join(temporaryFolder(), "data"), await cluster.createDatabase()];
    const source = await startServer({ store: ["--data", data] });
    await source.root.create("project/moved");
    await source.stop();
    const named = `${url}?schema=My%20$%26Skills`;
    expect(await runScript("dist/cli/main.js", "move", "--data", data, "--database-url", named)).toMatchObject({
      code: 0,
    });
    const node = await startNode(named);
    expect(await node.root.skill("moved")).not.toBeNull();
    await expectToWork(node);
    expect(await schemasIn(url)).toEqual(["My $&Skills"]);
  });

  test("never hides a store in the default schema", async () => {
    const url = await cluster.createDatabase();
    await (await startNode(`${url}?schema=public`)).stop();
    await expect(startNode(`${url}?schema=skills`)).rejects.toThrow(/store is in "public".*remove schema/);
    expect(await schemasIn(url)).toEqual(["public"]);
  });

  testIfPgBouncer("holds behind PgBouncer in transaction mode", async () => {
    const url = await cluster.createDatabase();
    const { port, password, pathname } = new URL(url);
    const folder = dirname(cluster.directory);
    const settings = [
      "[databases]",
      `pooled = host=127.0.0.1 port=${port} dbname=${pathname.slice(1)} user=postgres password=${password}`,
      "[pgbouncer]",
      `unix_socket_dir = ${folder}`,
      `listen_port = ${port}`,
      "auth_type = any",
      "pool_mode = transaction",
      // Nothing that a client sets outlives its transaction.
      "server_reset_query_always = 1",
    ];
    writeFileSync(join(folder, "pgbouncer.ini"), settings.join("\n"));
    const asUser = process.getuid() === 0 ? ["-u", "nobody"] : [];
    const bouncer = spawn("pgbouncer", [...asUser, join(folder, "pgbouncer.ini")], { env: { PATH } });
    onCleanup(() => bouncer.kill("SIGKILL"));
    for (let log = ""; !log.includes("process up"); ) log += (await once(bouncer.stderr, "data"))[0];
    await expectToWork(
      await startNode(`postgres://any@/pooled?host=${folder}&port=${port}&schema=skills&pgbouncer=true`),
    );
    expect(await schemasIn(url)).toEqual(["skills"]);
  });
});
