import { existsSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { digestOf } from "../../src/format/files/files.js";
import { put } from "../kit/caller.js";
import { writeFiles } from "../kit/samples.js";
import { startServer, useServer } from "../kit/server.js";
import { eventually } from "../kit/wait.js";
import { Synced, syncedTea, TEA } from "./sync-kit.js";

const server = useServer();
const HEATED = TEA.replace("Boil", "Heat");
const RAW_ERROR = /\bE[A-Z]{4,}\b/;
const shows = (folder, text) => eventually(async () => expect(folder.read("tea/SKILL.md")).toBe(text));
const watchWith = (folder, interrupt) => folder.start(["sync", folder.directory, "--json", "--watch"], interrupt);

test("a name that the disk cannot hold fails that skill alone, and leaves it as it was", async () => {
  const files = { "a.md": "One.", "gone/b.md": "B." };
  const { admin, folder } = await syncedTea(server, files);
  await admin.update("project/tea", { ...put({ "a.md": "Two.", "new/long.md": "" }), deleteFiles: ["gone/b.md"] });
  await admin.create("project/coffee");
  const fresh = new Synced(admin);
  for (const each of [folder, fresh]) {
    const run = await each.sync([], { tooLong: "long.md" });
    expect([run.code, run.outcomes("tea"), run.outcomes("coffee")]).toEqual([1, ["failed"], ["written"]]);
    expect(run.results("tea")[0].message).toContain(`${each.path("tea/new/long.md")}: name too long`);
  }
  expect(folder.files("tea")).toEqual({ "SKILL.md": TEA, ...files });
  expect([existsSync(folder.path("tea/new")), existsSync(fresh.path("tea"))]).toEqual([false, false]);
});

test("a full disk at any step is explained, and loses nothing", async () => {
  const { admin, folder } = await syncedTea(server, { shape: "" });
  let failures = 0;
  for (let failAt = 1; failures === failAt - 1; failAt++) {
    const [gone, added] = failAt % 2 ? ["shape", "shape/inner"] : ["shape/inner", "shape"];
    const theirs = { "SKILL.md": `${TEA}${failAt}\n`, [added]: `${failAt}` };
    const before = folder.files("tea");
    await admin.update("project/tea", { ...put(theirs), deleteFiles: [gone] });
    const run = await folder.sync([], { failAt });
    failures += run.code;
    expect(run.stdout + run.stderr).not.toMatch(RAW_ERROR);
    if (existsSync(folder.path("tea"))) expect([before, theirs]).toContainEqual(folder.files("tea"));
    expect((await folder.sync(["--add"])).code).toBe(0);
    expect(folder.files("tea")).toEqual(theirs);
  }
  expect(failures).toBeGreaterThan(10);
}, 120_000);

test("a folder from release 0.1.0 opens, even one that a name of 270 bytes left out of sight", async () => {
  const admin = await server.newProject();
  await admin.create("project/tea", TEA, { "desktop.ini": "" });
  const { viewer } = await admin.query("{ viewer { project } }");
  const entry = (path, text) => ({ path, size: text.length, digest: digestOf(text), executable: false });
  const base = { skillId: "project/tea", number: 1, files: [entry("SKILL.md", TEA), entry("desktop.ini", "")] };
  const long = entry(`reference/${"説".repeat(90)}`, "x");
  const next = { ...base, number: 2, files: [...base.files, long] };
  const folder = new Synced(admin);
  writeFiles(folder.path(".skillwire-sync"), {
    project: viewer.project,
    "bases/tea.json": JSON.stringify({ ...base, stamp: "5f0c6c0e-0b5c-4d58-9d0c-3f1a5e0f7c11" }),
    "work/plan": JSON.stringify({ name: "tea", steps: [{ path: long.path, after: long }], base: next }),
    "work/checked": "",
    "work/0": "x",
    "work/folder/SKILL.md": HEATED,
    "work/folder/desktop.ini": "",
  });
  const run = await folder.sync(["--push"]);
  expect([run.code, run.outcomes("tea")]).toEqual([0, ["pushed"]]);
  expect(readdirSync(folder.path("tea")).sort()).toEqual(["SKILL.md", "desktop.ini"]);
  expect(await admin.files("project/tea")).toEqual({ "SKILL.md": HEATED, "desktop.ini": "" });
});

test("a file where the folder should be is explained", async () => {
  const folder = new Synced(await server.newProject());
  writeFileSync(folder.directory, "");
  const { code, stderr } = await folder.sync();
  expect([code, stderr]).toEqual([1, expect.stringContaining(folder.directory)]);
  expect(stderr).not.toMatch(RAW_ERROR);
});

describe("--watch", () => {
  test("waits for space, at its start and later, and catches up", async () => {
    const admin = await server.newProject();
    await admin.create("project/tea", TEA);
    const folder = new Synced(admin);
    const [full, spare] = [folder.path("../full"), folder.path("../spare")];
    writeFileSync(full, "");
    const run = watchWith(folder, { fullWhile: full });
    await eventually(async () => expect(run.stderr).toMatch(/no space left.*Trying again/));
    renameSync(full, spare);
    await eventually(async () => expect(run.stderr).toContain("Watching"));
    renameSync(spare, full);
    await admin.edit("project/tea", "Boil", "Heat");
    await eventually(async () => expect(run.stderr).toContain("Trying tea again"));
    rmSync(full);
    await shows(folder, HEATED);
    await eventually(async () => expect(run.outcomes("tea")).toEqual(["written", "failed", "written"]));
  });

  test("waits for a server that is down when it starts", async () => {
    const own = await startServer();
    await own.root.create("project/tea", TEA);
    await own.stop();
    const folder = new Synced(own.root);
    const run = watchWith(folder, undefined);
    await eventually(async () => expect(run.stderr).toContain("Trying again"));
    await own.start();
    await shows(folder, TEA);
  });

  test("closes a folder's watchers to move it, as Windows needs, and watches it again", async () => {
    const { admin, folder } = await syncedTea(server, { "reference/a.md": "One." });
    const run = watchWith(folder, { windows: true });
    await eventually(async () => expect(run.stderr).toContain("Watching"));
    await admin.edit("project/tea", "Boil", "Heat");
    await shows(folder, HEATED);
    folder.edit("tea/reference/a.md", "One", "Two");
    await eventually(async () => expect(run.outcomes("tea")).toEqual(["written", "edited"]));
  });
});
