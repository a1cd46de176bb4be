import { readdirSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { transfer } from "../cli/transfer-kit.js";
import { put } from "../kit/caller.js";
import { temporaryFolder } from "../kit/cleanup.js";
import { runSql } from "../kit/postgres-cluster.js";
import { skillMd } from "../kit/samples.js";
import { Server } from "../kit/server.js";
import { newStore } from "../kit/store.js";

const LONG = `${"茶".repeat(85)}.md`;
const TOO_LONG = [{ code: "LIMIT_EXCEEDED", path: LONG, message: expect.stringContaining("258 bytes") }];
const filesWith = (path: string) => [
  { path: "SKILL.md", content: skillMd("new") },
  { path, content: "Text" },
];

let server: Server;
const refusals = async (name: string, input: object) =>
  (await server.root.mutate(name, input, "userErrors { code path message }")).userErrors;

// Version 0.1.0 took such a name, so it is put straight into the rows.
beforeAll(async () => {
  const store = await newStore();
  server = await new Server({ store }).start();
  for (const name of ["old", "mended"]) await server.root.create(`project/${name}`, skillMd(name), { "stand-in": "A" });
  await server.root.create("project/tea");
  await server.stop();
  const sql = `UPDATE "Version" SET "files" = replace("files", 'stand-in', '${LONG}')`;
  if (globalThis.JEST_PROJECT === "postgres") await runSql(store[1], sql);
  else new Sqlite(join(store[1], "skillwire.db")).exec(sql).close();
  await server.start();
});

test.each([
  ["createSkill", { skillId: "project/new", files: filesWith(LONG) }],
  ["createSkill", { skillId: "project/new", extends: "project/old" }],
  ["updateSkill", { skillId: "project/tea", ...put({ [LONG]: "Text" }) }],
  ["updateSkill", { skillId: "project/tea", ...put({ [LONG]: "Text" }), dryRun: true }],
])("%s refuses a new name over 255 bytes (%#)", async (name, input) => {
  expect(await refusals(name, input)).toEqual(TOO_LONG);
});

test("an import skips a skill with such a name", async () => {
  const skills = [{ source: "new", files: filesWith(`${LONG}/a.md`) }];
  const { results } = await server.root.succeed("importSkills", { skills }, "results { outcome message }");
  expect(results).toEqual([{ outcome: "SKIPPED", message: expect.stringContaining("258 bytes") }]);
});

test("a stored skill with such a name is read, edited, merged and mended", async () => {
  const { root } = server;
  const skillId = "project/mended";
  expect(await root.files(skillId)).toEqual({ "SKILL.md": skillMd("mended"), [LONG]: "A" });
  expect(await root.latest(skillId, "warnings { code path }")).toEqual({
    warnings: [{ code: "PATH_NOT_PORTABLE", path: LONG }],
  });
  await root.edit(skillId, "Boil", "Heat");
  await root.update(skillId, { ...put({ "notes.md": "B" }), baseVersion: 1 });
  await root.update(skillId, { deleteFiles: [LONG] });
  expect(await root.files(skillId)).toEqual({ "SKILL.md": skillMd("mended", "Heat the water."), "notes.md": "B" });
  expect(await refusals("revertSkill", { skillId, toVersion: 1 })).toEqual(TOO_LONG);
});

test.each([
  [[], ["tea", "tea/SKILL.md"]],
  [["--zip"], ["skills.zip"]],
])("export %j fails only that skill, and writes none of it", async (flags, written) => {
  const target = temporaryFolder();
  expect(await transfer(server.root, "export", target, "project/old", "project/tea", ...flags)).toEqual({
    code: 1,
    outcomes: { "project/old": "SKIPPED", "project/tea": "WRITTEN" },
    messages: expect.stringContaining(LONG),
  });
  expect(readdirSync(target, { recursive: true }).sort()).toEqual(written);
});

test("a save warns once of each name that Windows or macOS cannot hold", async () => {
  const odd = [
    "aux",
    "data/NUL.tar.gz",
    "Com¹ .md",
    "dot.",
    "space /a",
    "a\uffff",
    ...[...'<>:"|?*'].map((c) => `ab${c}`),
  ];
  const fine = ["console.md", "com10", "a.nul", ".env.example", "a b/茶 😀.md", "x".repeat(255)];
  const files = Object.fromEntries([...odd, "space /b", ...fine].map((path) => [path, "Text"]));
  await server.root.create("project/odd");
  const { warnings } = await server.root.update("project/odd", put(files), "warnings { code path }");
  expect(warnings).toEqual(odd.sort().map((path) => ({ code: "PATH_NOT_PORTABLE", path })));
});

test("a skill's own name is a folder's too", async () => {
  await server.root.create("project/con");
  expect(await server.root.latest("project/con", "warnings { message }")).toEqual({
    warnings: [{ message: expect.stringContaining("Windows keeps for a device") }],
  });
});
