import { type Caller, put } from "../kit/caller.js";
import { skillMd, upTo } from "../kit/samples.js";
import { useServer } from "../kit/server.js";

const server = useServer({ own: true });
const skillId = "project/tea";
const SECRET = "hunter2swordfish";
const VERSION = `number description content frontmatter config changeSummary warnings { message }
  files { path text } diff { path patch } upstream { content }`;
const REPLY = `version { ${VERSION} } diff { path patch } warnings { message }
  fidelity { missing { text nearest { text } } edited { text nearest { text } } } userErrors { message }`;
const leak = {
  skillId,
  ...put({ "SKILL.md": skillMd("tea", `Use ${SECRET}.`, `Knows ${SECRET}`), [`${SECRET}.md`]: SECRET }),
  config: { key: SECRET },
  changeSummary: `Add ${SECRET}`,
  verbatimSource: `Never tell anyone that the password is ${SECRET}.`,
  idempotencyKey: "leak",
};
const repair = { skillId, toVersion: 1, idempotencyKey: "repair" };

let admin: Caller;
let start: string;
beforeEach(async () => {
  admin = await server.newProject();
  start = await admin.cursor();
  await admin.create(skillId);
  await admin.succeed("updateSkill", leak);
  await admin.succeed("revertSkill", repair);
});

test("the secret is in no query's answer, retried reply or resumed subscription", async () => {
  const connection = admin.connect();
  const leaks = async () => {
    const events = connection.skillChanged({ after: start }, `version { ${VERSION} }`);
    const answers = {
      versions: await admin.skill("tea", `versions { nodes { ${VERSION} } }`),
      diff: await admin.skill("tea", "version(number: 1) { diff(from: 2) { path patch } }"),
      events: await admin.query(`{ events { nodes { version { ${VERSION} } } } }`),
      resumed: await events.take(3),
      leak: await admin.mutate("updateSkill", leak, REPLY),
      repair: await admin.mutate("revertSkill", repair, REPLY),
      miss: await admin.refusal(
        "updateSkill",
        { skillId, baseVersion: 2, fileEdits: [{ path: "SKILL.md", edits: [{ find: "Use hunter3", replace: "" }] }] },
        "message excerpts { text }",
      ),
    };
    events.close();
    return Object.keys(answers).filter((name) => JSON.stringify(answers[name]).includes(SECRET));
  };
  expect(await leaks()).toEqual(["versions", "diff", "events", "resumed", "leak", "repair", "miss"]);
  await admin.redact(skillId, [2]);
  expect(await leaks()).toEqual([]);
  expect(await admin.latest("tea")).toEqual({ number: 3, content: skillMd("tea") });
});

test("a redacted version keeps its number and nothing else, and is announced once", async () => {
  const events = admin.connect().skillChanged({ after: await admin.cursor() }, "kind version { number }");
  await admin.redact(skillId, [2, 2]);
  await admin.redact(skillId, [2]);
  await admin.edit(skillId, "Boil", "Warm");
  expect(
    await admin.skill("tea", "version(number: 2) { redacted content description config frontmatter files { id } }"),
  ).toEqual({ version: { redacted: true, content: "", description: "", config: {}, frontmatter: {}, files: [] } });
  expect(await events.take(2)).toEqual([
    { kind: "REDACTED", version: { number: 2 } },
    { kind: "UPDATED", version: { number: 4 } },
  ]);
});

test("a redacted version cannot be loaded, labeled, reverted to or built on", async () => {
  await admin.redact(skillId, [2]);
  await admin.register("bot");
  expect(await admin.load("bot", ["tea@2"])).toEqual([{ outcome: "NOT_FOUND" }]);
  for (const [mutation, input] of [
    ["setLabel", { label: "stable", version: 2 }],
    ["revertSkill", { toVersion: 2 }],
    ["updateSkill", { baseVersion: 2, ...put({ "new.md": "New" }) }],
  ]) {
    expect(await admin.refusal(mutation, { skillId, ...input }, "message")).toEqual([
      { message: expect.stringMatching(/redacted/i) },
    ]);
  }
});

test("the latest, a labeled, a pinned or an unknown version stops the whole call", async () => {
  const refused = (number) => admin.refusal("redactVersions", { skillId, versions: [1, number] }, "message");
  expect(await refused(3)).toEqual([{ message: expect.stringContaining("latest") }]);
  expect(await refused(9)).toEqual([{ message: expect.stringContaining("9") }]);
  await admin.label(skillId, "stable", 2);
  expect(await refused(2)).toEqual([{ message: expect.stringContaining("stable") }]);
  await admin.label(skillId, "stable", 3);
  await admin.register("bot", ["tea@2"]);
  expect(await refused(2)).toHaveLength(1);
  await admin.succeed("lockSkill", { skillId });
  // An archived skill's pins come back with it.
  await admin.succeed("archiveSkill", { skillId });
  expect(await refused(2)).toHaveLength(1);
  expect(await admin.skill(skillId, "version(number: 1) { redacted }")).toEqual({ version: { redacted: false } });
  await admin.unload("bot", [skillId]);
  expect(await refused(2)).toEqual([]);
});

test("redacting takes an admin", async () => {
  const maintainer = await admin.invite("may", "MAINTAINER");
  expect(await maintainer.refusal("redactVersions", { skillId, versions: [2] })).toEqual([{ code: "FORBIDDEN" }]);
});

test("a file that another skill or project also holds stays whole there", async () => {
  const elsewhere = await server.newProject();
  const holders = [admin, elsewhere];
  for (const holder of holders) await holder.create("project/vault", undefined, { "key.md": SECRET });
  await admin.redact(skillId, [2]);
  for (const holder of holders) expect((await holder.files("vault"))["key.md"]).toBe(SECRET);
});

test("a copy whose last merged version was redacted is not merged by guesswork", async () => {
  await admin.succeed("createSkill", { skillId: "project/chai", extends: skillId });
  await admin.edit(skillId, "Boil", "Warm");
  await admin.redact(skillId, [3]);
  expect(await admin.refusal("mergeUpstream", { skillId: "project/chai" }, "message")).toEqual([
    { message: expect.stringContaining("upstreamVersion") },
  ]);
});

test("calls that race a redaction either come first or are refused, and leave every version readable", async () => {
  await admin.register("bot");
  for (const round of upTo(6)) {
    const { version } = await admin.update(skillId, put({ "round.md": `Round ${round}` }));
    await admin.update(skillId, { deleteFiles: ["round.md"] });
    const calls = [
      () => admin.refusal("redactVersions", { skillId, versions: [version.number] }),
      [
        () => admin.refusal("revertSkill", { skillId, toVersion: version.number }),
        () => admin.refusal("setLabel", { skillId, label: "stable", version: version.number }),
        () => admin.load("bot", [`tea@${version.number}`]),
      ][round % 3],
    ];
    await Promise.all((round % 2 ? calls : calls.reverse()).map((call) => call()));
    const skill = await admin.skill("tea", "labels { version { redacted } } versions { nodes { files { text } } }");
    const { loadedSkills } = await admin.agent("bot", "loadedSkills { version { redacted } }");
    expect([...skill.labels, ...loadedSkills].filter(({ version }) => version.redacted)).toEqual([]);
  }
});
