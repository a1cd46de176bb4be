import { edit } from "../kit/caller.js";
import { adminsOn, describeIfInstalled, ownCluster, startNode } from "../kit/nodes.js";
import { runSql } from "../kit/postgres-cluster.js";
import { newDatabase } from "../kit/store.js";
import { eventually } from "../kit/wait.js";

const skillId = "project/tea";
const UPDATE = "mutation ($input: UpdateSkillInput!) { updateSkill(input: $input) { saved } }";

test("a node that loses its LISTEN connection misses no push, and listens again", async () => {
  const url = await newDatabase();
  const [here, there] = await adminsOn(await Promise.all([startNode(url), startNode(url)]));
  const events = there.connect().skillChanged({ after: await there.cursor() });
  await here.create(skillId);
  await events.next();
  const listeners = "FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%'";
  const cut = await runSql(url, `SELECT pid, pg_terminate_backend(pid) ${listeners}`);
  expect(cut).toHaveLength(2);
  await here.edit(skillId, "Boil", "Warm");
  expect((await events.next()).version.id).toBe(`${skillId}@2`);
  await eventually(async () =>
    expect(await runSql(url, `SELECT ${listeners} AND pid <> ALL($1)`, [cut.map(({ pid }) => pid)])).toHaveLength(2),
  );
});

describeIfInstalled("nodes ride out a database restart", () => {
  test.each(["fast", "immediate"])("after a %s stop", async (mode) => {
    const cluster = await ownCluster();
    const nodes = await Promise.all([startNode(cluster.url), startNode(cluster.url)]);
    const [here, there] = await adminsOn(nodes);
    const readiness = () => Promise.all(nodes.map(async ({ url }) => (await fetch(new URL("/readyz", url))).status));
    await here.create(skillId);
    await here.register("bot", ["tea"]);
    const socket = there.connect();
    const events = socket.skillChanged({ after: await there.cursor() });
    const memory = await socket.memory("bot");

    await cluster.stop(mode);
    expect(await there.thrown("{ cursor }")).toEqual(["UNAVAILABLE"]);
    expect(await here.thrown(UPDATE, { input: { skillId, ...edit("Boil", "Lose") } })).toEqual(["UNAVAILABLE"]);
    expect((await socket.subscribe("{ cursor }").ended()).codes).toEqual(["UNAVAILABLE"]);
    expect(await readiness()).toEqual([503, 503]);

    await cluster.start();
    await eventually(async () => expect(await readiness()).toEqual([200, 200]));
    await here.edit(skillId, "Boil", "Warm");
    expect((await events.next()).version.id).toBe(`${skillId}@2`);
    await memory.until((blocks) => blocks.loaded_skills.includes("Warm"));
    await eventually(async () => expect(await here.agent("bot", "online")).toEqual({ online: true }));
    for (const { output } of nodes) expect(output).not.toContain(new URL(cluster.url).password);
  });
});
