import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setTimeout as pause } from "node:timers/promises";
import { jest } from "@jest/globals";
import PQueue from "p-queue";
import pg from "pg";
import { connectionConfig } from "../../src/store/postgres/url.js";
import { Watchdog } from "../../src/store/postgres/watchdog.js";
import { edit } from "../kit/caller.js";
import { onCleanup } from "../kit/cleanup.js";
import { describeIfInstalled, ownCluster, startNode, via } from "../kit/nodes.js";
import { type PostgresCluster, runSql } from "../kit/postgres-cluster.js";
import { TcpProxy } from "../kit/tcp-proxy.js";
import { eventually, inTime } from "../kit/wait.js";

const skillId = "project/tea";
const UPDATE = "mutation ($input: UpdateSkillInput!) { updateSkill(input: $input) { saved } }";
const SAVING = 'INSERT INTO "Version"';
const UNAVAILABLE = ["UNAVAILABLE"];

jest.setTimeout(180_000);
// Starting is the one part of these tests that takes the processor, and all at once they would not start in time.
const starts = new PQueue({ concurrency: 1 });
const startInTurn = (url) => starts.add(() => startNode(url));

const readiness = async ({ url }) => (await fetch(new URL("/readyz", url))).status;
const refusal = (admin, more = {}) => admin.thrown(UPDATE, { input: { skillId, ...edit("Boil", "Warm"), ...more } });
/** The kit's patience is the 15 seconds that a caller is promised. */
const promptly = (promise) => inTime(promise, () => "A call hung.");
const versions = async (url) => (await runSql(url, 'SELECT FROM "Version" WHERE "skillId" = $1', [skillId])).length;

describeIfInstalled("a node and the network to its database", () => {
  let cluster: PostgresCluster;
  beforeAll(async () => {
    cluster = await ownCluster();
  });

  async function proxyTo(url) {
    const proxy = await TcpProxy.to(url);
    onCleanup(() => proxy.close());
    return proxy;
  }

  async function behindProxy(on = cluster) {
    const url = await on.createDatabase();
    const proxy = await proxyTo(url);
    const node = await startInTurn(proxy.url);
    const admin = await node.newProject();
    await admin.create(skillId);
    return { url, proxy, node, admin };
  }

  test.concurrent("silence in a save fails it, and the next save gets its lock", async () => {
    const { url, proxy, admin } = await behindProxy();
    void proxy.after([SAVING], () => proxy.silence());
    expect(await promptly(refusal(admin))).toEqual(UNAVAILABLE);
    await promptly(admin.edit(skillId, "Boil", "Heat"));
    expect(await versions(url)).toBe(2);
  });

  test.concurrent("a save whose COMMIT goes unanswered is stored once", async () => {
    const { url, proxy, admin } = await behindProxy();
    const retried = { idempotencyKey: "once" };
    void proxy.after([SAVING, "COMMIT"], () => proxy.silence());
    expect(await promptly(refusal(admin, retried))).toEqual(UNAVAILABLE);
    expect(await versions(url)).toBe(2);
    await admin.succeed("updateSkill", { skillId, ...edit("Boil", "Warm"), ...retried }, "saved");
    expect(await versions(url)).toBe(2);
  });

  test.concurrent("a partition fails every waiting call, and other nodes get the lock", async () => {
    const { url, proxy, node, admin } = await behindProxy();
    const there = via(await startInTurn(url), admin);
    const partitioned = proxy.after([SAVING], () => proxy.partition());
    const together = Array.from({ length: 20 }, (_, index) => `project/s${index}`).map((id) =>
      admin.create(id).then(
        () => "saved",
        (error) => error.message,
      ),
    );
    await partitioned;
    const [outcomes, later] = await promptly(
      Promise.all([Promise.all(together), refusal(admin), there.edit(skillId, "Boil", "Heat")]),
    );
    expect(outcomes).toEqual(together.map(() => expect.stringMatching(/unavailable/i)));
    expect(later).toEqual(UNAVAILABLE);
    expect(await readiness(node)).toBe(503);

    proxy.heal();
    await eventually(async () => expect(await readiness(node)).toBe(200));
    // A save may still queue behind a handshake that began during the partition.
    await eventually(() => admin.edit(skillId, "Heat", "Warm"));
    expect(await versions(url)).toBe(3);
  });

  test.concurrent("a silent listener is replaced, and a node stops though nothing answers", async () => {
    const { url, proxy, node } = await behindProxy();
    const listeners = () =>
      runSql(url, "SELECT FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%'");
    await eventually(async () => expect(await listeners()).toHaveLength(1));
    proxy.silence((firstPacket) => firstPacket.includes("listener"));
    await pause(5000);
    await eventually(async () => expect(await listeners()).toHaveLength(2));
    proxy.partition();
    expect(await node.stop()).toBe(0);
  });

  test.concurrent("a long statement, and a long wait for its lock, are not cut off", async () => {
    const { url, node, admin } = await behindProxy();
    const there = via(await startInTurn(url), admin);
    const holder = new pg.Client(url);
    await holder.connect();
    onCleanup(() => holder.end());
    await holder.query('BEGIN; LOCK "Version" IN SHARE MODE');
    const saves = Promise.all([admin.edit(skillId, "Boil", "Warm"), there.create("project/coffee")]);
    await holder.query("SELECT pg_sleep(14)");
    expect(await readiness(node)).toBe(200);
    await holder.query("COMMIT");
    await saves;
    expect(await versions(url)).toBe(2);
    expect(node.output).not.toContain("silent");
  });

  test.concurrent("silence during the migration fails the start, and the next start gets its lock", async () => {
    const url = await cluster.createDatabase();
    const proxy = await proxyTo(url);
    void proxy.after(["pg_advisory_xact_lock"], () => proxy.silence());
    await expect(startInTurn(proxy.url)).rejects.toThrow("went silent");
    expect(await readiness(await startInTurn(url))).toBe(200);
  });

  // No call is reliably slow between two statements, so this one uses the connections themselves.
  test.concurrent("a node that is busy between statements keeps its lock", async () => {
    const watchdog = new Watchdog(await connectionConfig(await cluster.createDatabase()));
    const [busy, waiting] = [watchdog.newClient(), watchdog.newClient()];
    for (const client of [busy, waiting]) {
      await client.connect();
      onCleanup(() => client.end());
    }
    await busy.query("BEGIN");
    await busy.query("SELECT pg_advisory_xact_lock(1)");
    const turn = waiting.query("SELECT pg_advisory_xact_lock(1)");
    await pause(14_000);
    expect((await busy.query("COMMIT")).command).toBe("COMMIT");
    expect((await turn).rowCount).toBe(1);
  });

  async function watchedClient(url) {
    const client = new Watchdog(connectionConfig(url)).newClient();
    await client.connect();
    onCleanup(() => client.end());
    return client;
  }

  test.concurrent("an honest statement is not cut off when the user takes another role, and a lost one is", async () => {
    const url = await cluster.createDatabase();
    await runSql(
      url,
      "CREATE ROLE owner; CREATE ROLE app LOGIN PASSWORD 'app' IN ROLE owner; ALTER ROLE app SET role = owner",
    );
    const proxy = await proxyTo(Object.assign(new URL(url), { username: "app", password: "app" }).href);
    const client = await watchedClient(proxy.url);
    expect((await client.query("SELECT current_user, pg_sleep(9)")).rows).toMatchObject([{ current_user: "owner" }]);
    proxy.silence();
    await expect(promptly(client.query("SELECT 1"))).rejects.toThrow("went silent");
  });

  test.concurrent("an honest statement is not cut off while it crosses a slow link", async () => {
    const url = new URL(await cluster.createDatabase());
    const target = { host: url.hostname, port: Number(url.port) };
    const link = createServer((near) => {
      const far = connect(target).on("error", () => near.destroy());
      far
        .pipe(near)
        .on("error", () => {})
        .on("close", () => far.destroy());
      near.on("data", (bytes) => {
        near.pause();
        far.write(bytes);
        setTimeout(() => near.resume(), bytes.length / 200);
      });
    });
    await once(link.listen(0, "127.0.0.1").unref(), "listening");
    const client = await watchedClient(Object.assign(url, { port: link.address().port }).href);
    expect((await client.query("SELECT length($1)", ["x".repeat(2e6)])).rows).toEqual([{ length: 2e6 }]);
  });

  test.concurrent("a lagging standby is neither read nor taken for a backup, and is left again", async () => {
    const primary = await ownCluster();
    const { url, proxy, node, admin } = await behindProxy(primary);
    const standby = await primary.createStandby();
    onCleanup(() => standby.destroy());
    await runSql(standby.url, "SELECT pg_wal_replay_pause()");
    const events = admin.connect().skillChanged({ after: await admin.cursor() });
    await admin.edit(skillId, "Boil", "Heat");
    await events.next();
    const stranger = await node.newProject();

    proxy.pointAt(standby.url);
    proxy.cut();
    await eventually(async () => expect(await readiness(node)).toBe(503));
    expect(await admin.thrown("{ cursor }")).toEqual(UNAVAILABLE);
    expect(await stranger.thrown("{ cursor }")).toEqual(UNAVAILABLE);
    expect(await refusal(admin)).toEqual(UNAVAILABLE);
    expect(await readiness(node)).toBe(503);

    proxy.pointAt(url);
    await eventually(async () => expect(await readiness(node)).toBe(200));
    await admin.edit(skillId, "Heat", "Warm");
    expect((await events.next()).version.id).toBe(`${skillId}@3`);
  });

  test.concurrent("a primary that is read-only for a while is not ready meanwhile", async () => {
    const { url, proxy, node, admin } = await behindProxy();
    const setReadOnly = (value) =>
      runSql(
        cluster.url,
        `ALTER DATABASE "${new URL(url).pathname.slice(1)}" SET default_transaction_read_only = ${value}`,
      );
    await setReadOnly("on");
    proxy.cut();
    await pause(2500);
    expect(await readiness(node)).toBe(503);
    expect(await refusal(admin)).toEqual(UNAVAILABLE);
    await setReadOnly("off");
    await eventually(async () => expect(await readiness(node)).toBe(200));
    await admin.edit(skillId, "Boil", "Warm");
  });
});
