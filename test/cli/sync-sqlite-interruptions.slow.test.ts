import { cpSync, existsSync, readdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { put } from "../kit/caller.js";
import { temporaryFolder } from "../kit/cleanup.js";
import { RECIPE, skillMd, writeFiles } from "../kit/samples.js";
import { startServer, useServer } from "../kit/server.js";
import { eventually } from "../kit/wait.js";
import { Synced } from "./sync-kit.js";

const server = useServer();
const TEA = skillMd("tea", RECIPE);

async function syncedTea(admin, otherFiles = {}) {
  await admin.create("project/tea", TEA, otherFiles);
  const folder = new Synced(admin);
  await folder.sync();
  return folder;
}

test("a kill at each step loses no edit, saves nothing twice and shows no half-written skill", async () => {
  const admin = await server.newProject();
  const folder = await syncedTea(admin, { "mine.md": "", shape: "" });
  writeFiles(folder.path("tea"), { ".env": "KEY=1" });
  const secondKills = fc.sample(fc.integer({ min: 1, max: 12 }), { seed: 6, numRuns: 60 });
  let hidden = 0;
  for (let killAt = 1, code = "SIGKILL"; code === "SIGKILL"; killAt++) {
    const mine = `Edit ${killAt}.`;
    writeFiles(folder.path("tea"), { "mine.md": mine });
    const before = folder.files("tea");
    const [gone, added] = killAt % 2 ? ["shape", "shape/inner"] : ["shape/inner", "shape"];
    const theirs = { "SKILL.md": `${TEA}${killAt}\n`, [added]: `${killAt}` };
    const { version } = await admin.update("project/tea", { ...put(theirs), deleteFiles: [gone] });
    const after = { ...theirs, "mine.md": mine, ".env": "KEY=1" };
    const expectWhole = () =>
      existsSync(folder.path("tea")) ? expect([before, after]).toContainEqual(folder.files("tea")) : hidden++;

    ({ code } = await folder.sync(["--push"], { killAt }));
    expectWhole();
    if (!existsSync(folder.path("tea"))) {
      await folder.sync(["--push"], { killAt: secondKills[killAt] });
      expectWhole();
    }
    expect((await folder.sync(["--push"])).code).toBe(0);
    expect(folder.files("tea")).toEqual(after);
    expect((await admin.latest("project/tea")).number).toBe(version.number + 1);
  }
  expect(hidden).toBeGreaterThan(5);
}, 180_000);

test("a kill during the first sync leaves only whole skills", async () => {
  const admin = await server.newProject();
  const whole = await syncedTea(admin, { "reference/a.md": "A." });
  for (const killAt of fc.sample(fc.integer({ min: 3, max: 30 }), { seed: 6, numRuns: 5 })) {
    const folder = new Synced(admin);
    await folder.sync([], { killAt });
    for (const name of readdirSync(folder.directory).filter((name) => !name.startsWith("."))) {
      expect(folder.files(name)).toEqual(whole.files(name));
    }
    expect((await folder.sync(["--push"])).code).toBe(0);
    expect(folder.files("tea")).toEqual(whole.files("tea"));
  }
});

test.each([
  ["tea", "../../../../outside/file"],
  ["tea", "link/file"],
  ["../outside/folder", "file"],
])("a plan for %s and %s, which sync did not write, is refused", async (name, path) => {
  const folder = new Synced(await server.newProject());
  const [work, outside] = [folder.path(".skillwire-sync/work"), folder.path("../outside")];
  const plan = { name, steps: [{ path, after: {} }], base: { files: [{}] } };
  writeFiles(work, { plan: JSON.stringify(plan), checked: "", 0: "New.", "folder/SKILL.md": TEA });
  writeFiles(outside, { file: "Old." });
  symlinkSync(outside, join(work, "folder/link"));
  const { code, stderr } = await folder.sync();
  expect([code, stderr]).toEqual([1, expect.stringContaining("leads outside")]);
  expect(folder.files("../outside")).toEqual({ file: "Old." });
});

describe("an edit that lands during a swap", () => {
  const LATE = TEA.replace("Boil", "Heat");

  async function interrupted(before: string, write: string) {
    const admin = await server.newProject();
    const folder = await syncedTea(admin);
    await admin.edit("project/tea", "Pour", "Tip");
    return { folder, run: await folder.sync(["--push"], { before, write: folder.path(write), text: LATE }) };
  }

  test("is merged, if it comes before the folder is moved", async () => {
    const { folder } = await interrupted("/tea", "tea/SKILL.md");
    expect(folder.read("tea/SKILL.md")).toBe(LATE.replace("Pour", "Tip"));
  });

  test.each([
    ["through an open file", ".skillwire-sync/work/folder/SKILL.md"],
    ["in a folder made anew", "tea/SKILL.md"],
  ])("is kept and reported, if it comes later %s", async (_, write) => {
    const { folder, run } = await interrupted("/folder/SKILL.md", write);
    expect([run.code, run.outcomes(".")]).toEqual([1, ["rescued"]]);
    expect(Object.values(folder.files(".skillwire-sync/kept"))).toEqual([LATE]);
    expect(Object.keys(folder.files(".skillwire-sync")).filter((path) => path.endsWith("SKILL.md"))).toEqual([]);
  });
});

test("a restored backup that reuses a version number overwrites neither side", async () => {
  const [data, backup] = [join(temporaryFolder(), "data"), temporaryFolder()];
  const own = await startServer({ store: ["--data", data] });
  const [stopped, watching] = [await syncedTea(own.root), new Synced(own.root)];
  await own.stop();
  cpSync(data, backup, { recursive: true });
  await own.start();
  await own.root.edit("project/tea", "Boil", "Heat");
  await own.root.create("project/later");
  await stopped.sync();
  stopped.edit("tea/SKILL.md", "leaves", "mint");
  const run = await watching.watch();

  await own.stop();
  rmSync(data, { recursive: true });
  renameSync(backup, data);
  await own.start();
  await eventually(async () => expect(run.outcomes("tea")).toContain("conflict"));
  expect(watching.files("tea")).toEqual({ "SKILL.md": TEA.replace("Boil", "Heat"), "SKILL.md.server-copy": TEA });

  await own.root.edit("project/tea", "Pour", "Tip");
  const theirs = TEA.replace("Pour", "Tip");
  expect((await stopped.sync(["--push"])).code).toBe(1);
  expect(await own.root.latest("project/tea")).toEqual({ number: 2, content: theirs });
  expect(stopped.files("tea")).toEqual({
    "SKILL.md": TEA.replace("Boil", "Heat").replace("leaves", "mint"),
    "SKILL.md.server-copy": theirs,
  });
  expect(stopped.read("later/SKILL.md")).toBe(skillMd("later"));
});
