import { randomUUID } from "node:crypto";
import { setTimeout as pause } from "node:timers/promises";
import type { Caller } from "../kit/caller.js";
import { onCleanup } from "../kit/cleanup.js";
import { expectToExpire, keepCalling, outliveAnother, whileFrozen } from "../kit/expiry.js";
import { adminsOn, startNode, via } from "../kit/nodes.js";
import { runSql } from "../kit/postgres-cluster.js";
import { newDatabase } from "../kit/store.js";
import { eventually } from "../kit/wait.js";

/** Longer than a term of 2 s with the 4 s that nodes add to it. */
const OUTAGE_MS = 9000;

let url: string;
let nodes = [];
/** Each node has a role of its own, so that the database can turn one away. */
const roles = ["here", "there"].map((name) => `${name}_${randomUUID().slice(-12)}`);
let here: Caller;
let there: Caller;

beforeAll(async () => {
  const serverUrl = process.env.TEST_DATABASE_URL;
  const password = randomUUID();
  for (const role of roles) {
    await runSql(serverUrl, `CREATE ROLE ${role} LOGIN SUPERUSER PASSWORD '${password}'`);
    onCleanup(() => runSql(serverUrl, `DROP ROLE ${role}`));
  }
  url = await newDatabase();
  nodes = await Promise.all(
    roles.map((username) => startNode(Object.assign(new URL(url), { username, password }).href)),
  );
});
beforeEach(async () => {
  [here, there] = await adminsOn(nodes);
  await there.register("bot", [], { expireAfterSeconds: 2 });
  // A node watches only the projects that it has opened.
  await here.cursor();
});

async function cutOff(...names: string[]) {
  for (const role of names) await runSql(url, `ALTER ROLE ${role} NOLOGIN`);
  await runSql(url, "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = ANY($1)", [names]);
  await pause(OUTAGE_MS);
  for (const role of names) await runSql(url, `ALTER ROLE ${role} LOGIN`);
}

/** The node goes on reading, and renewing its lease. */
async function refuseSaves(role: string) {
  await runSql(
    url,
    `CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
     CREATE TRIGGER refuse BEFORE UPDATE ON "Project" FOR EACH ROW WHEN (session_user = '${role}') EXECUTE FUNCTION refuse()`,
  );
  await pause(OUTAGE_MS);
  await runSql(url, "DROP FUNCTION refuse CASCADE");
}

test.each([
  ["every node loses the database", () => cutOff(...roles)],
  ["its node loses the database", () => cutOff(roles[1])],
  ["its node is frozen", () => whileFrozen(nodes[1], () => pause(OUTAGE_MS))],
  ["its node cannot save", () => refuseSaves(roles[1])],
])("an agent in use is kept when %s, and expires once it is gone", async (_, outage) => {
  const stop = keepCalling(there, "bot");
  await outage();
  await stop();
  await pause(1000);
  expect(await eventually(() => here.agent("bot"))).toEqual({ id: "bot" });
  await expectToExpire(here, "bot");
});

test("an agent is kept while it is online on any node", async () => {
  const memory = await there.connect().memory("bot");
  await here.register("bot", [], { expireAfterSeconds: 1 });
  await outliveAnother(here);
  expect(await here.agent("bot")).toEqual({ id: "bot" });
  memory.stream.close();
  await expectToExpire(here, "bot");
});

test("an agent that was online on a silent node is waited for until that node is given up, and no other is", async () => {
  const doomed = await startNode(url);
  await via(doomed, here).register("bot", [], { expireAfterSeconds: 1 });
  await via(doomed, here).connect().memory("bot");
  await eventually(async () => expect(await here.agent("bot", "online")).toEqual({ online: true }));
  await doomed.stop("SIGKILL");
  await eventually(async () => expect(await here.agent("bot", "online")).toEqual({ online: false }));

  await outliveAnother(here);
  expect(await here.agent("bot")).toEqual({ id: "bot" });

  await runSql(
    url,
    `UPDATE "Node" SET "expiresAt" = "expiresAt" - interval '5 minutes' WHERE "expiresAt" < now() AT TIME ZONE 'UTC'`,
  );
  await expectToExpire(here, "bot");
});
