import { existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { RECIPE, skillMd, writeFiles } from "../kit/samples.js";
import { startServer, useServer } from "../kit/server.js";
import { eventually } from "../kit/wait.js";
import { Synced } from "./sync-kit.js";

const server = useServer();
const TEA = skillMd("tea", RECIPE);
const shows = (folder: Synced, text: string, path = "tea/SKILL.md") =>
  eventually(async () => expect(folder.read(path)).toBe(text));

async function projectWithTea() {
  const admin = await server.newProject();
  await admin.create("project/tea", TEA);
  return admin;
}

test("two folders converge: different lines merge, and a conflict loses neither side", async () => {
  const admin = await projectWithTea();
  const [left, right] = [new Synced(admin), new Synced(admin)];
  await Promise.all([left.watch("--push"), right.watch("--push")]);
  left.edit("tea/SKILL.md", "Boil", "Heat");
  right.edit("tea/SKILL.md", "Pour", "Tip");
  const merged = TEA.replace("Boil", "Heat").replace("Pour", "Tip");
  await Promise.all([shows(left, merged), shows(right, merged)]);

  left.edit("tea/SKILL.md", "leaves", "mint");
  right.edit("tea/SKILL.md", "leaves", "sage");
  const loser = await eventually(async () => {
    const found = [left, right].find((folder) => existsSync(folder.path("tea/SKILL.md.server-copy")));
    expect(found).toBeDefined();
    return found;
  });
  expect(Object.values(loser.files("tea")).sort()).toEqual(
    ["mint", "sage"].map((herb) => merged.replace("leaves", herb)),
  );
  const settled = merged.replace("leaves", "mint and sage");
  writeFileSync(loser.path("tea/SKILL.md"), settled);
  rmSync(loser.path("tea/SKILL.md.server-copy"));
  await Promise.all([shows(left, settled), shows(right, settled)]);
  // The first version and four edits: writing a folder caused no save.
  expect(await admin.latest("project/tea")).toEqual({ number: 5, content: settled });
});

test("new skills, new subfolders and saves by rename are followed, and a deleted folder comes back", async () => {
  const admin = await server.newProject();
  const folder = new Synced(admin);
  await folder.watch("--add");
  await admin.create("project/tea", TEA);
  await shows(folder, TEA);
  const saved = (text: string) =>
    eventually(async () => expect(await admin.files("project/tea")).toEqual({ "SKILL.md": TEA, "a/b/c.md": text }));
  writeFiles(folder.path("tea"), { "a/b/c.md": "One.", "a/b/c.md.tmp": "Two." });
  await saved("One.");
  renameSync(folder.path("tea/a/b/c.md.tmp"), folder.path("tea/a/b/c.md"));
  await saved("Two.");
  rmSync(folder.path("tea"), { recursive: true });
  await shows(folder, "Two.", "tea/a/b/c.md");
  await admin.succeed("archiveSkill", { skillId: "project/tea" });
  await eventually(async () => expect(existsSync(folder.path("tea"))).toBe(false));
});

test("a locked skill's refusal is said once, and the edit goes up when it is unlocked", async () => {
  const admin = await projectWithTea();
  await admin.succeed("lockSkill", { skillId: "project/tea" });
  const folder = new Synced(admin);
  const run = await folder.watch("--push");
  folder.edit("tea/SKILL.md", "Boil", "Heat");
  await eventually(async () => expect(run.outcomes("tea")).toContain("refused"));
  await admin.label("project/tea", "stable", 1);
  await admin.create("project/later");
  await shows(folder, skillMd("later"), "later/SKILL.md");
  await admin.succeed("unlockSkill", { skillId: "project/tea" });
  await eventually(async () => expect(run.outcomes("tea")).toEqual(["written", "refused", "pushed"]));
});

test("it rides out a restart, and pushes what was edited meanwhile", async () => {
  const own = await startServer();
  await own.root.create("project/tea", TEA);
  const folder = new Synced(own.root);
  const run = await folder.watch("--push");
  await own.stop("SIGKILL");
  folder.edit("tea/SKILL.md", "Boil", "Heat");
  await eventually(async () => expect(run.stderr).toContain("Trying again"));
  await own.start();
  await own.root.edit("project/tea", "Pour", "Tip");
  await shows(folder, TEA.replace("Boil", "Heat").replace("Pour", "Tip"));
});

test("it ends when its token is revoked", async () => {
  const admin = await projectWithTea();
  const ann = await admin.invite("ann");
  const run = await new Synced(ann).watch();
  await admin.succeed("revokeToken", { tokenId: ann.tokenId });
  expect(await run.ended()).toBe(1);
});
