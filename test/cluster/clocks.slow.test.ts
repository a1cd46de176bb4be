import { expectToExpire, keepCalling, outliveAnother } from "../kit/expiry.js";
import { adminsOn, via } from "../kit/nodes.js";
import { runSql } from "../kit/postgres-cluster.js";
import { skillMd } from "../kit/samples.js";
import { startServer } from "../kit/server.js";
import { newDatabase } from "../kit/store.js";
import { eventually } from "../kit/wait.js";
import { DAY_MS, wrongClock } from "../kit/wrong-clock.js";

const clocks = [wrongClock(3 * DAY_MS), wrongClock(-3 * DAY_MS)];
let url: string;
/** The first is three days ahead, and the second three days behind. */
let nodes = [];

beforeAll(async () => {
  url = await newDatabase();
  nodes = await Promise.all(clocks.map(({ env }) => startServer({ store: ["--database-url", url], env })));
});

const databaseTime = async (laterMs = 0) =>
  new Date((await runSql(url, "SELECT now()"))[0].now.getTime() + laterMs).toISOString();

test("an agent in use on either node is kept, and expires once it is gone", async () => {
  const admins = await adminsOn(nodes);
  const stops = [];
  for (const [index, admin] of admins.entries()) {
    await admin.register(`bot-${index}`, [], { expireAfterSeconds: 1 });
    stops.push(keepCalling(admin, `bot-${index}`));
  }
  await outliveAnother(admins[0]);
  expect(await admins[0].query("{ agents { totalCount } }")).toEqual({ agents: { totalCount: 2 } });
  for (const stop of stops) await stop();
  for (const agentId of ["bot-0", "bot-1"]) await expectToExpire(admins[0], agentId);
});

test("a token expires by the database's clock on every node", async () => {
  const [ahead, behind] = await adminsOn(nodes);
  const lasting = await ahead.invite("ada", "READER", { expiresAt: await databaseTime(DAY_MS) });
  const brief = await behind.invite("bo", "READER", { expiresAt: await databaseTime(3000) });
  for (const node of nodes) {
    await eventually(async () => expect(await via(node, brief).thrown("{ cursor }")).toEqual(["UNAUTHENTICATED"]));
    expect(await via(node, lasting).thrown("{ cursor }")).toEqual([]);
  }
});

test("stored times are the database's, even just after a node's clock has stepped", async () => {
  const admins = await adminsOn(nodes);
  clocks[0].set(30 * DAY_MS);
  const [from, until] = [await databaseTime(-60_000), await databaseTime(60_000)];
  for (const [index, admin] of admins.entries()) {
    await admin.create(`project/tea-${index}`);
    await admin.register(`bot-${index}`);
    const { createdAt } = await admin.latest(`tea-${index}`, "createdAt");
    const { lastSeenAt } = await admin.agent(`bot-${index}`, "lastSeenAt");
    for (const time of [createdAt, lastSeenAt]) expect([until, time, from].sort()).toEqual([from, time, until]);
  }
});

test("a commit's time is not cut back by a node that is behind, so an older commit is still refused", async () => {
  const [, behind] = await adminsOn(nodes);
  const send = async (revision: string, laterMs: number) => {
    const skills = [{ source: "tea", files: [{ path: "SKILL.md", content: skillMd("tea", revision) }] }];
    const input = { origin: "cafe", revision, committedAt: await databaseTime(laterMs), skills };
    return (await behind.succeed("importSkills", input, "results { outcome }")).results[0].outcome;
  };
  expect(await send("newer", 0)).toBe("CREATED");
  expect(await send("older", -DAY_MS)).toBe("CONFLICT");
});
