import { edit, put } from "../kit/caller.js";
import { RECIPE, skillMd, upTo } from "../kit/samples.js";
import { useServer } from "../kit/server.js";

const server = useServer({ own: true });
const skillId = "project/tea";

test("labels, locks, archives, pins, upstreams and idempotency keys survive a kill", async () => {
  const admin = await server.newProject();
  await admin.create(skillId, skillMd("tea", RECIPE));
  await admin.succeed("createSkill", { skillId: "project/chai", extends: skillId });
  await admin.create("project/mate");
  const save = () =>
    admin.update(skillId, { ...edit("Boil", "Warm"), idempotencyKey: "once" }, "saved version { id } diff { patch }");
  const saved = await save();
  await admin.succeed("mergeUpstream", { skillId: "project/chai" });
  await admin.edit(skillId, "Warm", "Heat");
  for (const label of ["stable", "canary", "gone"]) await admin.label(skillId, label, 1);
  await admin.succeed("removeLabel", { skillId, label: "gone" });
  await admin.register("bot", ["mate@latest", "tea", "chai@1"], { defaultLabel: "stable" });
  await admin.succeed("acknowledgeMemory", { agentId: "bot", cursor: await admin.cursor() });
  await admin.label(skillId, "stable", 2);
  await admin.succeed("lockSkill", { skillId });
  await admin.succeed("archiveSkill", { skillId: "project/mate" });
  const state = () =>
    admin.query(`{
      skills(scope: PROJECT) { nodes { id locked updatedAt labels { name version { id } } latest { upstream { id } } } }
      archived: skills(archived: true) { nodes { id } }
      agent(id: "bot") { defaultLabel memoryBlocks { value } loadedSkills { follows applied version { id } } }
      events { nodes { cursor kind label version { id } } }
    }`);
  const before = await state();

  await server.restart("SIGKILL");

  expect(await state()).toEqual(before);
  expect(await save()).toEqual(saved);
  await admin.succeed("mergeUpstream", { skillId: "project/chai" });
  expect((await admin.latest("chai")).content).toContain("Heat the water.");
  await admin.succeed("restoreSkill", { skillId: "project/mate" });
  expect((await admin.blocks("bot")).loaded_skills).toMatch(/^# Skill: project\/mate\n/);
});

test("versions that share files with redacted ones stay whole, before and after a kill", async () => {
  const admin = await server.newProject();
  const files = Object.fromEntries(upTo(40).map((n) => [`reference/${n}.md`, `Page ${n}`]));
  await admin.create(skillId, undefined, files);
  const history = [await admin.files("tea")];
  const save = async () => {
    await admin.update(skillId, put({ [`reference/${history.length}.md`]: `Revision ${history.length}` }));
    history.push(await admin.files("tea"));
  };
  const redact = async (numbers) => {
    await admin.redact(skillId, numbers);
    for (const number of numbers) history[number - 1] = {};
  };
  const expectHistory = async () => {
    const { versions } = await admin.skill("tea", "versions { nodes { files { path text } } }");
    const stored = versions.nodes.map(({ files }) => Object.fromEntries(files.map(({ path, text }) => [path, text])));
    expect(stored.reverse()).toEqual(history);
  };

  for (const _ of upTo(9)) await save();
  await admin.label(skillId, "stable", 4);
  await redact([1, 3, 8]);
  await expectHistory();
  await save();
  await redact([2, 9]);
  await save();
  await expectHistory();

  await server.restart("SIGKILL");

  await expectHistory();
  await save();
  await expectHistory();
});
