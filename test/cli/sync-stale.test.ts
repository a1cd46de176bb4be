import { rmSync } from "node:fs";
import { put } from "../kit/caller.js";
import { writeFiles } from "../kit/samples.js";
import { useServer } from "../kit/server.js";
import { Synced, syncedTea, TEA } from "./sync-kit.js";

const server = useServer();
const FIXED = TEA.replace("Boil", "Heat");

/** A folder that has followed one change by a colleague. */
async function afterFix(change: object = put({ "SKILL.md": FIXED }), otherFiles = {}) {
  const { admin, folder } = await syncedTea(server, otherFiles);
  await admin.update("project/tea", change);
  await folder.sync();
  return { admin, folder };
}

test.each([[["--add"]], [[]]])("git stash undoes nothing, with the flags %j", async (flags) => {
  const { admin, folder } = await syncedTea(server, { "old.md": "Old." });
  for (const args of [["init"], ["add", "."], ["commit", "-m", "Add skills"]]) folder.git(...args);
  await admin.update("project/tea", { ...put({ "SKILL.md": FIXED, "new.md": "New." }), deleteFiles: ["old.md"] });
  await folder.sync();
  folder.git("stash", "--include-untracked");
  expect(folder.files("tea")).toEqual({ "SKILL.md": TEA, "old.md": "Old." });
  const run = await folder.sync(flags);
  expect(run.results("tea")).toMatchObject([{ outcome: "refreshed", message: expect.stringContaining("revert") }]);
  expect(folder.files("tea")).toEqual({ "SKILL.md": FIXED, "new.md": "New." });
  expect((await admin.latest("project/tea")).number).toBe(2);
});

test("a stale file, even in CRLF, is refreshed while an edit to another is sent", async () => {
  const { admin, folder } = await afterFix(undefined, { "a.md": "One." });
  writeFiles(folder.path("tea"), { "SKILL.md": TEA.replaceAll("\n", "\r\n"), "a.md": "Two." });
  expect((await folder.sync(["--push"])).outcomes("tea")).toEqual(["refreshed", "pushed"]);
  expect(await admin.files("project/tea")).toEqual({ "SKILL.md": FIXED, "a.md": "Two." });
});

test("a version that the folder never held is stale too, and a fresh clone of one is brought up to date", async () => {
  const { admin, folder } = await syncedTea(server);
  await admin.edit("project/tea", "Boil", "Heat");
  await admin.edit("project/tea", "Heat", "Boil");
  const clone = new Synced(admin);
  for (const each of [folder, clone]) {
    writeFiles(each.path("tea"), { "SKILL.md": FIXED });
    await each.sync(["--push"]);
    expect(each.read("tea/SKILL.md")).toBe(TEA);
  }
  expect((await admin.latest("project/tea")).number).toBe(3);
});

test.each([
  ["changed a line", FIXED],
  ["added a line", TEA.replace("Rinse", "Mind the steam.\n\nRinse")],
])("an edit on top of a copy from before a fix that %s is a conflict, and is sent once settled", async (_, fixed) => {
  const { admin, folder } = await afterFix(put({ "SKILL.md": fixed }));
  const mine = TEA.replace("Pour", "Tip");
  writeFiles(folder.path("tea"), { "SKILL.md": mine });
  expect((await folder.sync(["--push"])).code).toBe(1);
  expect(folder.files("tea")).toEqual({ "SKILL.md": mine, "SKILL.md.server-copy": fixed });
  expect((await admin.latest("project/tea")).content).toBe(fixed);
  rmSync(folder.path("tea/SKILL.md.server-copy"));
  await folder.sync(["--push"]);
  expect((await admin.latest("project/tea")).content).toBe(mine);
});

test("rewording a colleague's new line, and deleting a file that is not the latest addition, are edits", async () => {
  const { admin, folder } = await afterFix(put({ "a.md": "A." }));
  await admin.update("project/tea", put({ "SKILL.md": `${TEA}\nMind the steam.\n` }));
  await folder.sync();
  folder.edit("tea/SKILL.md", "steam", "hot steam");
  rmSync(folder.path("tea/a.md"));
  expect((await folder.sync(["--push"])).outcomes("tea")).toEqual(["pushed"]);
  expect(await admin.files("project/tea")).toEqual({ "SKILL.md": `${TEA}\nMind the hot steam.\n` });
});

test("a copy that only lacks a file added since gets it back, and with an edit it is a conflict", async () => {
  const { admin, folder } = await afterFix(put({ "new.md": "New." }));
  rmSync(folder.path("tea/new.md"));
  expect((await folder.sync(["--push"])).outcomes("tea")).toEqual(["refreshed"]);
  rmSync(folder.path("tea/new.md"));
  folder.edit("tea/SKILL.md", "Boil", "Heat");
  expect((await folder.sync(["--push"])).outcomes("tea")).toEqual(["conflict"]);
  rmSync(folder.path("tea/new.md.server-copy"));
  await folder.sync(["--push"]);
  expect(await admin.files("project/tea")).toEqual({ "SKILL.md": FIXED });
});

test("the command that the message names undoes a change on purpose", async () => {
  const { folder } = await afterFix();
  writeFiles(folder.path("tea"), { "SKILL.md": TEA });
  const [{ message }] = (await folder.sync(["--push"])).results("tea");
  const command = /"skillwire (.*?)"/.exec(message)[1].replace("VERSION", "1");
  expect(await folder.start(command.split(" ")).ended()).toBe(0);
  await folder.sync(["--push"]);
  expect(folder.read("tea/SKILL.md")).toBe(TEA);
});
