import type { Caller } from "../kit/caller.js";
import { temporaryFolder } from "../kit/cleanup.js";
import { skillMd, upTo } from "../kit/samples.js";
import { useServer } from "../kit/server.js";

const folder = temporaryFolder();
const server = useServer({ flags: ["--skills-dir", folder] });

test("lists each skill that the owner can load, with its description", async () => {
  const ada = await (await server.newProject()).invite("ada");
  await ada.create("project/tea", skillMd("tea", "Boil.", "Brews tea"));
  await ada.create("user/diary", skillMd("diary", "Write.", "Keeps a diary"));
  await ada.register("bot");
  const { skills } = await ada.query("{ skills { nodes { id description } } }");
  const lines = (await ada.blocks("bot")).skills.split("\n");

  expect(skills.nodes).toHaveLength(4);
  for (const { id, description } of skills.nodes) {
    expect(lines.find((line) => line.includes(description))).toContain(id);
  }
});

test("names the skills directory only in the project that has it", async () => {
  const other = await server.newProject();
  await other.register("bot");
  await server.root.register("bot");
  expect((await server.root.blocks("bot")).skills).toContain(folder);
  expect((await other.blocks("bot")).skills).not.toContain(folder);
});

test("changes with a description, and not with a body", async () => {
  const admin = await server.newProject();
  await admin.create("project/tea");
  await admin.register("bot");
  const { skills } = await admin.blocks("bot");
  await admin.edit("project/tea", "Boil", "Warm");
  expect((await admin.blocks("bot")).skills).toBe(skills);
  await admin.edit("project/tea", "Brews a drink", "Pours a cup");
  expect((await admin.blocks("bot")).skills).toBe(skills.replace("Brews a drink", "Pours a cup"));
});

describe("with 100 skills", () => {
  const description = `Opening words ${"and then more words ".repeat(14)}closing words`;
  const ids = upTo(100).map((number) => `project/a-skill-numbered-${1000 + number}`);
  let admin: Caller;
  beforeAll(async () => {
    admin = await server.newProject();
    await Promise.all(ids.map((id) => admin.create(id, skillMd(id, "Body.", description))));
  });

  async function catalogueWithin(skillsLimit) {
    await admin.register("bot", [], { skillsLimit });
    const { value, overLimit } = (await admin.agent("bot", 'memoryBlock(label: "skills") { value overLimit }'))
      .memoryBlock;
    expect(overLimit).toBe(false);
    expect([...value].length).toBeLessThanOrEqual(skillsLimit);
    return value;
  }

  test.each([
    ["gives whole descriptions when they fit", 50_000, { openings: 100, closings: 100 }],
    ["then shortens descriptions", 20_000, { openings: 100, closings: 0 }],
    ["then gives ids alone", 4400, { openings: 0, closings: 0 }],
  ])("%s", async (_, limit, expected) => {
    const value = await catalogueWithin(limit);
    const count = (text) => value.split(text).length - 1;
    expect(ids.filter((id) => !value.includes(id))).toEqual([]);
    expect({ openings: count("Opening words"), closings: count("closing words") }).toEqual(expected);
  });

  test("then says how many are left out", async () => {
    const value = await catalogueWithin(2000);
    const { skills } = await admin.query("{ skills(first: 200) { nodes { id } } }");
    const leftOut = skills.nodes.filter(({ id }) => !value.includes(id)).length;
    expect(leftOut).toBeLessThan(100);
    expect(value).toMatch(new RegExp(`\\b${leftOut}\\b`));
  });
});

test("follows labels, archiving and private skills as they change", async () => {
  const admin = await server.newProject();
  const ada = await admin.invite("ada");
  await ada.register("bot", [], { defaultLabel: "stable" });
  const listed = async () => (await ada.blocks("bot")).skills.match(/(?<=^- )(project|user)\/.*/gm) ?? [];
  await admin.create("project/tea");
  await admin.create("user/secret");
  await admin.label("user/secret", "stable", 1);
  expect(await listed()).toEqual([]);
  await admin.label("project/tea", "stable", 1);
  await admin.edit("project/tea", "Brews a drink", "Pours a cup");
  expect(await listed()).toEqual(["project/tea: Brews a drink"]);
  await admin.succeed("archiveSkill", { skillId: "project/tea" });
  expect(await listed()).toEqual([]);
  await admin.succeed("restoreSkill", { skillId: "project/tea" });
  await admin.label("project/tea", "stable", 2);
  expect(await listed()).toEqual(["project/tea: Pours a cup"]);
  await admin.succeed("removeLabel", { skillId: "project/tea", label: "stable" });
  expect(await listed()).toEqual([]);
});
