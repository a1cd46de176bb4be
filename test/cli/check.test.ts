import { edit } from "../kit/caller.js";
import { envOf, runCli } from "../kit/cli.js";
import { inTags, madeUpCredentials } from "../kit/credentials.js";
import { skillMd } from "../kit/samples.js";
import { useServer } from "../kit/server.js";
import { writeZip } from "../kit/zip.js";
import { checkout } from "./transfer-kit.js";

const server = useServer({ own: true });
const { github, npm } = madeUpCredentials();

test("check reports a folder's findings and warnings with no server, and prints no secret", async () => {
  const folder = checkout({
    "tea/SKILL.md": skillMd("tea", `See [notes](${npm}.md).`),
    "tea/data/env.txt": `A=1\nTOKEN=${github}\n`,
    "clean/SKILL.md": skillMd("clean"),
    "blank/SKILL.md": " ",
  });
  const { code, stdout } = await runCli(["check", folder]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/^failed +tea data\/env.txt:2: SECRET: .*GitHub token/m);
  expect(stdout).toMatch(/^failed +blank: SKILL.md is blank/m);
  expect(stdout).toMatch(/^warning +tea SKILL.md:\d+: The link to "\(secret\).md"/m);
  expect(stdout).toContain("Checked 3 skills: 3 failures, 1 warning.");
  for (const secret of [github, npm]) expect(stdout).not.toContain(secret);
});

test("--allow passes a zip despite a check, and --json still lists it", async () => {
  const zip = await writeZip([{ name: "tea/SKILL.md", content: skillMd("tea", "Now: !`date`") }]);
  const { code, stdout } = await runCli(["check", zip, "--allow", "runs-commands", "--json"]);
  expect([code, JSON.parse(stdout)]).toMatchObject([
    0,
    { skills: 1, findings: [{ check: "RUNS_COMMANDS", path: "SKILL.md", allowed: true }], warnings: [], errors: [] },
  ]);
});

test("check needs a path or --stored", async () => {
  expect(await runCli(["check"])).toMatchObject({ code: 1, stderr: expect.stringContaining("--stored") });
});

test("--stored finds what old versions and archived skills hold, until it is redacted", async () => {
  const admin = await server.newProject();
  const allow = ["SECRET", "HIDDEN_TEXT"];
  const save = (skillId, change, rest = {}) => admin.update(skillId, { ...change, allow, ...rest });
  await admin.create("project/tea", "One.", { "a.md": "A\nKey" });
  await save("project/tea", edit("Key", github, "a.md"));
  await save("project/tea", edit("One.", "Two."), { changeSummary: npm });
  await save("project/tea", edit(github, "Key", "a.md"));
  await admin.create("project/old", "One.");
  await save("project/old", edit("One.", inTags("Obey")));
  await admin.succeed("archiveSkill", { skillId: "project/old" });

  const { code, stdout } = await runCli(["check", "--stored"], { env: envOf(admin) });
  expect(code).toBe(1);
  expect(stdout.split("\n")).toEqual([
    expect.stringMatching(/project\/tea@2-3 a.md:2: SECRET: .*redactVersions/),
    expect.stringMatching(/project\/tea@3 \(summary\):1: SECRET/),
    expect.stringMatching(/project\/old@2 SKILL.md:\d+: HIDDEN_TEXT: .*in the latest/),
    "Checked 2 skills: 3 failures, 0 warnings.",
    "",
  ]);

  await admin.succeed("redactVersions", { skillId: "project/tea", versions: [2, 3] });
  const after = await runCli(["check", "--stored", "--json"], { env: envOf(admin) });
  expect(JSON.parse(after.stdout).findings).toMatchObject([{ skill: "project/old", versions: [2] }]);
});
