import { writeFileSync } from "node:fs";
import { put } from "../kit/caller.js";
import { temporaryFolder } from "../kit/cleanup.js";
import { envOf, runCli } from "../kit/cli.js";
import { skillMd, upTo, writeFiles } from "../kit/samples.js";
import { startServer, useServer } from "../kit/server.js";
import { eventually } from "../kit/wait.js";
import { syncedTea } from "./sync-kit.js";

const server = useServer();
const ID = "project/tea";
const HIDDEN = "Boil.\nStir.\u202e\n";
const REFUSAL = /HIDDEN_TEXT in a\.md:2: .*a maintainer can run this with --allow HIDDEN_TEXT\./s;
const run = (caller, ...args) => runCli(args, { env: envOf(caller) });

test("import names a finding and its flag, which works only for a maintainer, and log shows it", async () => {
  const admin = await server.newProject();
  const folder = temporaryFolder();
  writeFiles(folder, { "tea/SKILL.md": skillMd("tea"), "tea/a.md": HIDDEN });

  const refused = await run(admin, "import", folder);
  expect(refused).toMatchObject({ code: 1, stdout: expect.stringMatching(REFUSAL) });
  expect(refused.stdout).not.toMatch(/Allow |line 2/);
  const byEditor = await run(await admin.invite("ed"), "import", folder, "--allow", "HIDDEN_TEXT");
  expect(byEditor.code).toBe(1);
  expect(byEditor.stdout + byEditor.stderr).toMatch(/maintainer/i);
  expect((await run(admin, "import", "--allow", "secret", folder)).stderr).toContain("after the other arguments");
  expect((await run(admin, "import", folder, "--allow", "secret", "hidden-text")).code).toBe(0);
  expect((await run(admin, "log", ID)).stdout).toMatch(/ALLOWED +SUMMARY\n1 .* HIDDEN_TEXT\b/);
});

test("revert is refused until the check is allowed, and passes on a warning", async () => {
  const admin = await server.newProject();
  await admin.create(ID);
  const files = { "a.md": HIDDEN, "SKILL.md": skillMd(ID, "Today is !`date`.") };
  await admin.update(ID, { ...put(files), allow: ["HIDDEN_TEXT"] });
  await admin.succeed("revertSkill", { skillId: ID, toVersion: 1 });

  expect(await run(admin, "revert", ID, "2")).toMatchObject({ code: 1, stderr: expect.stringMatching(REFUSAL) });
  expect(await run(admin, "revert", ID, "2", "--allow", "HIDDEN_TEXT")).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/warning: SKILL\.md:\d+: /),
  });
});

test("a refused push stays on disk, and goes up once it is allowed", async () => {
  const { admin, folder } = await syncedTea(server, { "a.md": "Boil.\n" });
  writeFileSync(folder.path("tea/a.md"), HIDDEN);
  const refused = await folder.sync(["--push"]);
  expect(refused.code).toBe(1);
  expect(refused.results("tea")).toMatchObject([{ outcome: "refused", message: expect.stringMatching(REFUSAL) }]);
  expect(folder.read("tea/a.md")).toBe(HIDDEN);

  expect((await folder.sync(["--allow", "HIDDEN_TEXT"])).stderr).toContain("add --push");
  expect((await folder.sync(["--push", "--allow", "HIDDEN_TEXT"])).outcomes("tea")).toEqual(["pushed"]);
  expect(await admin.latest(ID, "allowed")).toEqual({ allowed: ["HIDDEN_TEXT"] });
});

test("--watch sends a refused edit once, and a person's cut is not taken for a slip", async () => {
  // Enough for the creation and two pushes, so a push that was repeated would meet the limit.
  const limited = await startServer({ flags: ["--saves-per-minute", "3"] });
  const { folder } = await syncedTea(limited, {
    "a.md": upTo(30)
      .map((n) => `Rule ${n}.\n`)
      .join(""),
  });
  const watching = await folder.watch("--push");
  writeFileSync(folder.path("tea/a.md"), HIDDEN);
  await eventually(async () => expect(watching.outcomes("tea")).toEqual(["refused"]));
  for (const name of ["1.log.md", "2.log.md"]) {
    writeFileSync(folder.path(`tea/${name}`), "Touched.");
    await eventually(async () => expect(watching.stdout).toContain(name));
  }
  writeFileSync(folder.path("tea/a.md"), "The other rules are unchanged.\n");
  await eventually(async () => expect(watching.outcomes("tea")).toContain("pushed"));
  expect(watching.stderr).not.toMatch(/a minute/);
});
