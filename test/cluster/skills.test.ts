import { readdirSync } from "node:fs";
import { type Caller, edit, put } from "../kit/caller.js";
import { temporaryFolder } from "../kit/cleanup.js";
import { transports } from "../kit/connection.js";
import { adminsOn, startNode } from "../kit/nodes.js";
import { runSql } from "../kit/postgres-cluster.js";
import { skillMd, upTo, writeFiles } from "../kit/samples.js";
import { newDatabase } from "../kit/store.js";

const skillId = "project/tea";
const folder = temporaryFolder();
let url: string;
let nodes = [];
let here: Caller;
let there: Caller;

beforeAll(async () => {
  url = await newDatabase();
  nodes = await Promise.all([startNode(url, ["--skills-dir", folder]), startNode(url), startNode(url)]);
});
beforeEach(async () => {
  [here, there] = await adminsOn(nodes);
  await here.create(skillId);
});

const either = (n: number) => (n % 2 ? here : there);
const save = (caller: Caller, n: number) => caller.update(skillId, put({ "n.md": `${n}` }));

test("nodes that start together migrate once, and import the built-in skills once", async () => {
  const applied = await runSql(url, 'SELECT "name" FROM "_migration" ORDER BY 1');
  expect(applied.map(({ name }) => name)).toEqual(readdirSync("prisma/postgres/migrations").sort());
  const { skills } = await nodes[2].root.query("{ skills(scope: BUILTIN) { nodes { latest { number } } } }");
  expect(new Set(skills.nodes.map(({ latest }) => latest.number))).toEqual(new Set([1]));
});

test("a write on one node is seen at once on another, over HTTP and over a socket that was already open", async () => {
  const socket = there.connect();
  // The client keeps its socket open only while something is subscribed.
  socket.skillChanged({});
  for (const n of upTo(20)) {
    const { version } = await save(here, n);
    const latest =
      n % 2
        ? await there.latest(skillId, "number")
        : (await socket.subscribe('{ skill(id: "tea") { latest { number } } }').next()).latest;
    expect(latest).toEqual({ number: version.number });
  }
});

test.each(transports)(
  "%s subscribers get every node's saves in one order, and resume on any node",
  async (transport) => {
    const after = await here.cursor();
    const streams = [here, there].map((caller) => caller.connect(transport).skillChanged({ after }));
    await Promise.all(upTo(40).map((n) => save(either(n), n)));
    const [events, others] = await Promise.all(streams.map((stream) => stream.take(40)));
    expect(events.map(({ version }) => version.id)).toEqual(upTo(40).map((n) => `${skillId}@${n + 1}`));
    expect(others).toEqual(events);
    expect(await there.connect(transport).skillChanged({ after: events[9].cursor }).take(30)).toEqual(events.slice(10));
  },
);

test("racing edits all survive", async () => {
  const lines = (state) => upTo(30).map((n) => `Step ${n} is ${state}.`);
  await here.update(skillId, put({ "steps.md": lines("open").join("\n") }));
  await Promise.all(upTo(30).map((n) => either(n).edit(skillId, `Step ${n} is open`, `Step ${n} is done`, "steps.md")));
  for (const caller of [here, there]) expect((await caller.files(skillId))["steps.md"]).toBe(lines("done").join("\n"));
});

test("of callers that expect the same version, one saves", async () => {
  const refusals = await Promise.all(
    upTo(10).map((n) => either(n).refusal("updateSkill", { skillId, expectedVersion: 1, ...put({ "n.md": `${n}` }) })),
  );
  expect(refusals.flat()).toEqual(Array(9).fill({ code: "VERSION_CONFLICT" }));
});

test("one idempotency key saves once, whichever nodes it reaches", async () => {
  const input = { ...edit("water", "water again"), idempotencyKey: "once" };
  const replies = await Promise.all(upTo(10).map((n) => either(n).update(skillId, input)));
  expect(replies.map(({ version }) => version.number)).toEqual(Array(10).fill(2));
  expect(await there.latest(skillId)).toEqual({ number: 2, content: skillMd("tea", "Boil the water again.") });
});

test("search follows another node's saves", async () => {
  const found = async () => (await there.query('{ skills(search: "samovar") { nodes { id } } }')).skills.nodes;
  expect(await found()).toEqual([]);
  await here.edit(skillId, "Brews a drink", "Lights the samovar");
  expect(await found()).toEqual([{ id: skillId }]);
  await here.succeed("archiveSkill", { skillId });
  expect(await found()).toEqual([]);
});

test("a redaction empties another node's caches", async () => {
  await here.update(skillId, { ...put({ "key.md": "hunter2" }), changeSummary: "hunter2" });
  await here.succeed("revertSkill", { skillId, toVersion: 1 });
  const history = async () =>
    JSON.stringify(await there.skill(skillId, "versions { nodes { changeSummary files { text } } }"));
  expect(await history()).toContain("hunter2");
  await here.redact(skillId, [2]);
  expect(await history()).not.toContain("hunter2");
});

test("a refresh imports on the node that has the folder, and archives nothing on the others", async () => {
  const [scanner, other] = nodes.map(({ root }) => root);
  const refresh = async (caller) =>
    (await caller.query("mutation { refreshSkills { results { outcome } } }")).refreshSkills.results;
  const events = other.connect().skillChanged({ after: await other.cursor() });
  writeFiles(folder, { "coffee/SKILL.md": skillMd("coffee") });
  expect(await refresh(scanner)).toHaveLength(1);
  expect((await events.next()).version.id).toBe("project/coffee@1");
  expect(await refresh(other)).toEqual([{ outcome: "SKIPPED" }]);
  expect(await other.skill("coffee", "archived")).toEqual({ archived: false });
  await other.register("bot");
  expect(await other.blocks("bot")).toEqual(await scanner.blocks("bot"));
  expect((await other.blocks("bot")).skills).toContain(folder);
});

describe.each(["a\0b", "\ufeff\uffff\u{10ffff}", "e\u0301 é 👩‍👩‍👧 \u202eabc\u2028", "\\u0000 \\x00 '; $1 %"])(
  "the text %j",
  (text) => {
    test("comes back the same from another node", async () => {
      const files = { "SKILL.md": skillMd("tea", text, JSON.stringify(`Brews ${text}`)), "odd.md": text };
      await here.update(skillId, {
        ...put(files),
        config: { [text]: text },
        idempotencyKey: text,
        allow: ["HIDDEN_TEXT"],
      });
      expect(await there.files(skillId)).toEqual(files);
      expect(await there.latest(skillId, "description config")).toEqual({
        ...(await here.latest(skillId, "description")),
        config: { [text]: text },
      });
    });

    test("is never taken for an outage when it is given as a name or an id", async () => {
      const operations = [
        "query ($text: ID!) { skill(id: $text) { id } }",
        "query ($text: ID!) { agent(id: $text) { id } }",
        "query ($text: String!) { skills(search: $text) { totalCount } }",
        "query ($text: String!) { skills(after: $text) { totalCount } }",
        "query ($text: ID!) { events(skillId: $text) { nodes { kind } } }",
        "query ($text: String!) { events(after: $text) { nodes { kind } } }",
        "mutation ($text: ID!) { revokeToken(input: { tokenId: $text }) { userErrors { code } } }",
        `mutation ($text: String!) { updateSkill(input: { skillId: "${skillId}", config: { a: 1 }, changeSummary: $text }) { saved } }`,
        'mutation ($text: String!) { createToken(input: { name: $text, user: "ann", role: READER }) { secret } }',
      ];
      const codes = await Promise.all(operations.map((operation) => there.thrown(operation, { text })));
      expect(
        operations.filter((_, index) =>
          codes[index].some((code) => !["INVALID_INPUT", "INVALID_CURSOR", "NOT_FOUND"].includes(code)),
        ),
      ).toEqual([]);
    });
  },
);
