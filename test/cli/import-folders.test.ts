import { join } from "node:path";
import { folderOf, isolateGit, repositoryOf } from "../folder/folder-kit.js";
import { skillMd } from "../kit/samples.js";
import { startServer, useServer } from "../kit/server.js";
import { transfer } from "./transfer-kit.js";

const server = useServer();
isolateGit();

const TEA = skillMd("tea");
const pathsOf = async (caller, name: string) =>
  (await caller.latest(name, "files { path }")).files.map(({ path }) => path);

test("import follows a folder of links, and a link out of a skill only when asked", async () => {
  const admin = await server.newProject();
  const home = folderOf({
    ".agents/skills/tea/SKILL.md": TEA,
    ".agents/skills/tea/style.md": "-> ../../../style.md",
    ".claude/skills/tea": "-> ../../.agents/skills/tea",
    "style.md": "Be brief.",
  });
  const skills = join(home, ".claude/skills");
  const first = await transfer(admin, "import", skills);
  expect(first).toMatchObject({ code: 0, messages: expect.stringMatching(/"style.md".*--follow-links/) });
  expect(await pathsOf(admin, "tea")).toEqual(["SKILL.md"]);
  await transfer(admin, "import", skills, "--follow-links");
  expect(await pathsOf(admin, "tea")).toEqual(["SKILL.md", "style.md"]);
  expect((await transfer(admin, "import", skills)).outcomes).toEqual({ "project/tea": "UNCHANGED" });
});

test("import sends an untracked file only with --add, and an ignored one never", async () => {
  const admin = await server.newProject();
  const folder = repositoryOf({ "tea/SKILL.md": TEA, "tea/.gitignore": "data/\n" });
  folderOf({ "tea/data/state.json": "A login", "tea/new.md": "New", "tea/.venv/a": "x", "tea/Icon\r": "" }, folder);
  expect((await transfer(admin, "import", folder)).messages).toMatch(/"new.md".*--add/);
  expect(await pathsOf(admin, "tea")).toEqual([".gitignore", "SKILL.md"]);
  await transfer(admin, "import", folder, "--add");
  expect(await pathsOf(admin, "tea")).toEqual([".gitignore", "SKILL.md", "new.md"]);
});

const CROWDED = {
  ".archive/deploy/SKILL.md": skillMd("deploy", "Retired."),
  "deploy/SKILL.md": "../ops/deploy/SKILL.md",
  "ops/deploy/SKILL.md": skillMd("deploy", "Live."),
};

test("import gives a name to the real skill, not to a retired copy or a link's text", async () => {
  const admin = await server.newProject();
  expect((await transfer(admin, "import", folderOf(CROWDED))).code).toBe(0);
  expect((await admin.latest("deploy")).content).toContain("Live.");
});

test("--skills-dir reads by the same rules, and takes untracked files", async () => {
  const elsewhere = folderOf({ "tea/SKILL.md": TEA });
  const folder = repositoryOf({ ...CROWDED, ".gitignore": "*.log\n", tea: `-> ${join(elsewhere, "tea")}` });
  folderOf({ "ops/deploy/new.md": "New", "ops/deploy/run.log": "A login" }, folder);
  const { root } = await startServer({ flags: ["--skills-dir", folder] });
  expect(await pathsOf(root, "deploy")).toEqual(["SKILL.md", "new.md"]);
  expect((await root.latest("tea")).content).toBe(TEA);
});

test("import skips and names an ignored folder, unless it is the one given", async () => {
  const admin = await server.newProject();
  const folder = repositoryOf({
    ".gitignore": "dist\nskills/private/\n",
    "dist/dep/SKILL.md": skillMd("dep", "Stale."),
    "skills/dep/SKILL.md": skillMd("dep", "Live."),
    "skills/private/tea/SKILL.md": TEA,
  });
  const first = await transfer(admin, "import", folder);
  expect(first).toMatchObject({ code: 0, messages: expect.stringContaining("git would ignore it") });
  expect((await admin.latest("dep")).content).toContain("Live.");
  const named = await transfer(admin, "import", join(folder, "skills/private"));
  expect(named.outcomes).toEqual({ "project/tea": "CREATED" });
});
