import { join } from "node:path";
import { envOf, runCli } from "../kit/cli.js";
import { RECIPE, skillMd, upTo, writeFiles } from "../kit/samples.js";
import { startServer, useServer } from "../kit/server.js";
import { checkout, transfer } from "./transfer-kit.js";

const server = useServer({ own: true });
const TEA = skillMd("tea", RECIPE);
const KITCHEN = ["--origin", "kitchen"];
const tea = (content = TEA) => checkout({ "tea/SKILL.md": content });
const outcomeOfTea = async (caller, content?: string) =>
  (await transfer(caller, "import", tea(content), ...KITCHEN)).outcomes["project/tea"];

test("importing again keeps a save, merges beside it, and leaves a conflict alone", async () => {
  const editor = await (await server.newProject()).invite("ci");
  expect(await outcomeOfTea(editor)).toBe("CREATED");
  expect(await editor.latest("tea", "author { user }")).toEqual({ author: { user: "ci" } });
  await editor.edit("project/tea", "Boil", "Heat");
  expect(await outcomeOfTea(editor)).toBe("UNCHANGED");
  expect(await outcomeOfTea(editor, TEA.replace("Pour", "Tip"))).toBe("UPDATED");
  const clash = await transfer(editor, "import", tea(TEA.replace("Boil", "Warm")), ...KITCHEN);
  expect(clash).toMatchObject({ code: 1, outcomes: { "project/tea": "CONFLICT" } });
  expect(await editor.latest("tea")).toEqual({
    number: 3,
    content: TEA.replace("Boil", "Heat").replace("Pour", "Tip"),
  });
});

test("a skill that no import made conflicts until an identical copy is imported", async () => {
  const admin = await server.newProject();
  await admin.create("project/tea", TEA);
  const mine = TEA.replace("Pour", "Tip");
  expect(await transfer(admin, "import", tea(mine))).toMatchObject({
    code: 1,
    messages: expect.stringContaining("no import made it"),
  });
  expect([await outcomeOfTea(admin), await outcomeOfTea(admin, mine)]).toEqual(["UNCHANGED", "UPDATED"]);
});

test("namesakes keep their names wherever an import starts, and across batches", async () => {
  const admin = await server.newProject();
  const filler = Object.fromEntries(upTo(130).map((n) => [`b/s${n}/SKILL.md`, skillMd(`s${n}`)]));
  const files = { "a/tea/SKILL.md": "Green.", "c/tea/SKILL.md": "Black.", "d/tea/SKILL.md": "Green.", ...filler };
  const folder = checkout(files);
  expect((await transfer(admin, "import", join(folder, "c/tea"))).outcomes).toEqual({
    "project/tea": "CREATED",
  });
  expect(await transfer(admin, "import", folder)).toMatchObject({
    code: 0,
    outcomes: { "project/tea": "UNCHANGED", "project/a-tea": "CREATED", "d/tea": "SKIPPED" },
  });
  writeFiles(folder, { "a/tea/SKILL.md": "White." });
  const alone = join(folder, "a/tea");
  expect((await transfer(admin, "import", alone)).outcomes).toEqual({ "project/a-tea": "UPDATED" });
  expect(await admin.skill("tea", "archived latest { content }")).toEqual({
    archived: false,
    latest: { content: "Black." },
  });
});

test("a skill first imported with no path around it is known in its tree by its files", async () => {
  const admin = await server.newProject();
  await transfer(admin, "import", tea("Black."), ...KITCHEN);
  const { outcomes } = await transfer(
    admin,
    "import",
    checkout({ "a/tea/SKILL.md": "Green.", "b/tea/SKILL.md": "Black." }),
    ...KITCHEN,
  );
  expect(outcomes).toEqual({ "project/a-tea": "CREATED", "project/tea": "UNCHANGED" });
});

test("uploads and the skills directory leave each other's skills alone", async () => {
  const { root } = await startServer({ flags: ["--skills-dir", tea()] });
  await transfer(root, "import", checkout({ "coffee/SKILL.md": "Grind." }));
  expect([await outcomeOfTea(root), await outcomeOfTea(root, "Other.")]).toEqual(["UNCHANGED", "CONFLICT"]);
  const { refreshSkills } = await root.query("mutation { refreshSkills { results { skillId outcome } } }");
  expect(refreshSkills.results).toEqual([{ skillId: "project/tea", outcome: "UNCHANGED" }]);
  expect(await root.skill("coffee", "archived")).toEqual({ archived: false });
});

test("a dry run writes nothing, and one bad skill stops no other", async () => {
  const admin = await server.newProject();
  const folder = checkout({ "Green Tea/skill.md": TEA, "blank/SKILL.md": " \n" });
  const expected = { code: 1, outcomes: { "project/green-tea": "CREATED", blank: "SKIPPED" } };
  expect(await transfer(admin, "import", folder, "--dry-run")).toMatchObject(expected);
  expect(await admin.skill("green-tea")).toBeNull();
  expect(await transfer(admin, "import", folder)).toMatchObject(expected);
});

test("each skill written counts as a save, and the command waits for its turn", async () => {
  const { root } = await startServer({ flags: ["--saves-per-minute", "60"] });
  const skills = upTo(70).map((n) => ({ source: `s${n}`, files: [{ path: "SKILL.md", content: "Brew." }] }));
  const { results } = await root.succeed("importSkills", { skills }, "results { outcome retryAfterSeconds }");
  expect(results).toContainEqual({ outcome: "SKIPPED", retryAfterSeconds: 1 });
  const { outcomes } = await transfer(root, "import", checkout({ "a/SKILL.md": "A.", "b/SKILL.md": "B." }));
  expect(outcomes).toEqual({ "project/a": "CREATED", "project/b": "CREATED" });
});

test("the server applies the rules itself", async () => {
  const admin = await server.newProject();
  const folder = (source: string, path: string) => ({
    source,
    files: ["SKILL.md", path].map((path) => ({ path, content: "Brew." })),
  });
  const skills = [folder("tea", "a/.env"), folder("coffee", "../a")];
  const { results } = await admin.succeed("importSkills", { skills }, "results { outcome }");
  expect(results).toEqual([{ outcome: "CREATED" }, { outcome: "SKIPPED" }]);
  expect(await admin.files("tea")).toEqual({ "SKILL.md": "Brew." });
  expect(await admin.refusal("importSkills", { skills: [skills[0], skills[0]] })).toEqual([{ code: "INVALID_INPUT" }]);
  const reader = await admin.invite("bob", "READER");
  expect(await reader.refusal("importSkills", { skills, dryRun: true })).toEqual([{ code: "FORBIDDEN" }]);
});

test.each([
  [".", "There are no skills in"],
  ["broken.zip", "could not be read as a zip"],
  ["missing", "no such file or directory"],
])("importing %s gives one plain line", async (path, message) => {
  const cwd = checkout({ "broken.zip": "PK\x03\x04 and no more" });
  expect(await runCli(["import", path], { cwd, env: envOf(server.root) })).toEqual({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(new RegExp(`^skillwire: .*${message}.*\n$`)),
  });
});
