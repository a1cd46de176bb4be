import type { Caller } from "../kit/caller.js";
import { transports } from "../kit/connection.js";
import { useServer } from "../kit/server.js";
import { eventually } from "../kit/wait.js";

const server = useServer();
let admin: Caller;
beforeEach(async () => {
  admin = await server.newProject();
  await admin.create("project/tea");
});

const expectOnline = (online) => eventually(async () => expect(await admin.agent("bot", "online")).toEqual({ online }));

test.each(transports)("an agent is online while it holds a subscription over %s", async (transport) => {
  await admin.register("bot");
  const memory = await admin.connect(transport).memory("bot");
  await expectOnline(true);
  memory.stream.close();
  await expectOnline(false);
  expect(await admin.agent("bot", "lastSeenAt")).toEqual({ lastSeenAt: expect.stringMatching(/^\d{4}-.*Z$/) });
});

test("an agent stays online until its last socket drops", async () => {
  await admin.register("bot");
  await admin.register("sentinel");
  const [first, second] = [admin.connect(), admin.connect()];
  await Promise.all([first.memory("bot"), first.memory("sentinel"), second.memory("bot")]);

  first.client.terminate();
  await eventually(async () =>
    expect(await admin.query("{ agents(online: true) { nodes { id } } }")).toEqual({
      agents: { nodes: [{ id: "bot" }] },
    }),
  );
  second.client.terminate();
  await expectOnline(false);
});

test("agents are listed by skill and by presence", async () => {
  await admin.register("away", ["tea"]);
  await admin.register("bot", ["tea"]);
  await admin.register("idle");
  await admin.connect().memory("bot");
  await expectOnline(true);
  const list = (...ids) => ({ totalCount: ids.length, nodes: ids.map((id) => ({ id })) });
  expect(
    await admin.query(`{
      loaded: agents(skillId: "tea") { ...list }
      offline: agents(online: false) { ...list }
      both: agents(skillId: "project/tea", online: true) { ...list }
    } fragment list on AgentConnection { totalCount nodes { id } }`),
  ).toEqual({ loaded: list("away", "bot"), offline: list("away", "idle"), both: list("bot") });
});

test("agentsChanged tells of agents that come, load, connect, acknowledge, unload, leave and go", async () => {
  const updates = admin
    .connect()
    .subscribe("subscription { agentsChanged { agents { id online loadedSkills { applied } } deleted } }");
  const told = (online, loadedSkills) => {
    const expected = JSON.stringify({ agents: [{ id: "bot", online, loadedSkills }], deleted: [] });
    return updates.until((update) => JSON.stringify(update) === expected);
  };
  expect(await updates.next()).toEqual({ agents: [], deleted: [] });

  await admin.register("bot");
  await told(false, []);
  await admin.load("bot", ["tea"]);
  await told(false, [{ applied: false }]);
  const memory = await admin.connect().memory("bot");
  await told(true, [{ applied: false }]);
  await admin.succeed("acknowledgeMemory", { agentId: "bot", cursor: memory.update.cursor });
  await told(true, [{ applied: true }]);
  await admin.unload("bot", ["tea"]);
  await told(true, []);
  memory.stream.close();
  await told(false, []);
  await admin.succeed("deleteAgent", { agentId: "bot" });
  expect((await updates.until(({ deleted }) => deleted.length > 0)).at(-1)).toEqual({ agents: [], deleted: ["bot"] });
});
