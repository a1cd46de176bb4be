import { symlinkSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { accessibilityFaults, shows, useBrowser } from "../kit/browser.js";
import { temporaryFolder } from "../kit/cleanup.js";
import { envOf, runCli } from "../kit/cli.js";
import { skillMd, writeFiles } from "../kit/samples.js";
import { useServer } from "../kit/server.js";
import { writeZip } from "../kit/zip.js";

const server = useServer();
const browser = useBrowser();

const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });
const dialog = (page: Page) => page.getByRole("dialog");
const origin = (page: Page) => page.getByLabel(/^Origin of/);

function folderOf(files: Record<string, string | Buffer>) {
  const folder = join(temporaryFolder(), "skills");
  writeFiles(folder, files);
  return folder;
}

/** As the system does it, so that the page gets real folders. */
async function drop(page: Page, ...files: string[]) {
  await button(page, "Import").waitFor();
  const devtools = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await devtools.send("Input.dispatchDragEvent", {
      type,
      x: 600,
      y: 300,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
}

async function pick(page: Page, picker: string, path: string) {
  await button(page, "Import").click();
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, picker).click()]);
  await chooser.setFiles(path);
}

async function confirm(page: Page) {
  await button(page, /^Import \d+ skill/).click();
  await button(page, "Done").waitFor();
  return page.getByRole("dialog").innerText();
}

async function start() {
  const admin = await server.newProject();
  return { admin, page: await browser.open(admin) };
}

const ways = [
  ["dropped", drop],
  ["picked", (page, folder) => pick(page, "Choose a folder", folder)],
] as const;

test.each(ways)("a %s folder gives what the command would, and its secrets stay behind", async (_, choose) => {
  const { admin, page } = await start();
  const folder = folderOf({
    ".git/config":
      '[remote "fork"]\n\turl = git@example.com:me/x\n[remote "origin"]\n\turl = https://me:hunter2@example.com/Team/skills.git\n',
    ".gitignore": "*.log\n",
    "a/tea/SKILL.md": skillMd("tea"),
    "a/tea/.gitignore": "data/\n",
    "a/tea/cup.png": Buffer.from([0x89, 0xff, 0x00, 0x0d]),
    "a/tea/empty.txt": "",
    "a/tea/link.md": "../../b/tea/SKILL.md",
    "a/tea/.env": "hunter2",
    "a/tea/run.log": "hunter2",
    "a/tea/data/state.json": "hunter2",
    "a/tea/env/pyvenv.cfg": "hunter2",
    "b/tea/SKILL.md": skillMd("chai"),
    "c/tea/SKILL.md": "../../a/tea/SKILL.md",
    "blank/SKILL.md": " ",
    "lfs/SKILL.md": skillMd("lfs"),
    "lfs/big.bin": `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 9\n`,
  });
  const sent: string[] = [];
  page.on("request", (request) => sent.push(request.postData() ?? ""));
  await choose(page, folder);
  await shows(dialog(page), "2 to create, 3 to skip");
  expect(await origin(page).inputValue()).toBe("example.com/team/skills");
  const report = await confirm(page);
  for (const part of ["2 created, 3 skipped", "git-LFS pointer", 'Left out ".env"', "Kept local", "Warning"]) {
    expect(report).toContain(part);
  }
  expect(Object.keys(await admin.files("project/tea"))).toEqual([".gitignore", "SKILL.md", "cup.png", "empty.txt"]);
  expect(sent.join()).toContain("cup.png");
  expect(sent.join()).not.toMatch(new RegExp(`hunter2|${btoa("hunter2")}`));
  const { stdout } = await runCli(["import", folder, "--origin", "example.com/team/skills"], { env: envOf(admin) });
  expect(stdout).toMatch("3 skipped, 2 unchanged.");
});

test.each(ways)("a %s folder's links bring nothing in, and cost the skill no file or mode", async (_, choose) => {
  const { admin, page } = await start();
  const files = [
    { path: "SKILL.md", content: skillMd("tea") },
    { path: "Case.md", content: "old" },
    { path: "brew", content: "old", executable: true },
    { path: "held.log", content: "old" },
    { path: "notes.md", content: "old" },
    { path: "plain.sh", content: "#!/bin/sh" },
  ];
  await admin.succeed("importSkills", { origin: "cafe", skills: [{ source: ".", files }] });
  const folder = folderOf({
    "build-1/SKILL.md": skillMd("tea"),
    "build-1/.gitignore": "*.log",
    "build-1/case.md": "new",
    "build-1/brew": "new",
    "build-1/held.log": "new",
    "build-1/other.log": "hunter2",
    "build-1/plain.sh": "#!/bin/sh",
    "private/key": "hunter2",
  });
  symlinkSync("../private/key", join(folder, "build-1/notes.md"));
  symlinkSync("../private", join(folder, "build-1/more"));
  await choose(page, join(folder, "build-1"));
  await button(page, "Use that origin").click();
  await shows(dialog(page), /1 to update[\s\S]+cannot see links/);
  await confirm(page);
  const stored = (await admin.latest("project/tea", "files { path executable text }")).files;
  expect(Object.fromEntries(stored.map(({ path, text }) => [path, text]))).toEqual({
    ".gitignore": "*.log",
    "SKILL.md": skillMd("tea"),
    brew: "new",
    "case.md": "new",
    "held.log": "new",
    "notes.md": "old",
    "plain.sh": "#!/bin/sh",
  });
  expect(stored.filter(({ executable }) => executable).map(({ path }) => path)).toEqual(["brew"]);
});

test("a second folder called skills replaces nothing until the user picks a way out", async () => {
  const { admin, page } = await start();
  const [first, second] = ["First.", "Second."].map((body) => skillMd("tea", body));
  await drop(page, folderOf({ "tea/SKILL.md": first }));
  await confirm(page);
  await button(page, "Done").click();
  await drop(page, folderOf({ "tea/SKILL.md": second }));
  await shows(dialog(page), "1 in conflict");
  expect(await dialog(page).innerText()).not.toContain("--");
  expect(await button(page, "Import 0 skills").isDisabled()).toBe(true);
  expect(await accessibilityFaults(page)).toEqual([]);

  await page.getByLabel("Keep both").fill("cafe");
  await shows(dialog(page), /To create\s+project\/cafe-tea/);
  await page.getByLabel("Take over").check();
  await shows(dialog(page), /To update\s+project\/tea/);
  expect(await admin.latest("project/tea", "number")).toEqual({ number: 1 });
  await origin(page).fill(" ");
  await shows(page.getByRole("alert"), "Give it an origin");
  await origin(page).fill("cafe");
  expect(await confirm(page)).toContain("1 updated");
  expect(await admin.latest("project/tea", "number importedFrom { origin }")).toEqual({
    number: 2,
    importedFrom: { origin: "cafe" },
  });
});

test("history shows an origin and commit, and a CI job does not undo what was dropped", async () => {
  const { admin, page } = await start();
  const revision = "0123456789abcdef0123456789abcdef01234567";
  const skills = [{ source: "tea", files: [{ path: "SKILL.md", content: skillMd("tea") }] }];
  const job = () => admin.succeed("importSkills", { origin: "example.com/team/skills", revision, skills });
  await job();
  const config = '[remote "origin"]\r\n\turl = git@example.com:team/skills.git\r\n';
  await drop(page, folderOf({ ".git/config": config, "tea/SKILL.md": skillMd("tea", "Not committed.") }));
  expect(await confirm(page)).toContain("1 updated");
  await job();
  await drop(page, writeZip([{ name: "main/tea/SKILL.md", content: skillMd("tea", "From a zip.") }]));
  await button(page, "Use that origin").click();
  expect(await confirm(page)).toContain("1 updated");
  await job();
  expect(await admin.latest("project/tea", "number")).toEqual({ number: 3 });

  const history = await browser.open(admin, "/skills/project/tea?tab=history&version=1");
  await shows(history.getByRole("list", { name: "Versions" }), /example\.com\/team\/skills\s+0123456/);
  await shows(history.getByRole("region", { name: "Changes" }), `from example.com/team/skills, commit ${revision}`);
});

test("a zip keeps its modes and names, and is named by its frontmatter whatever its top folder", async () => {
  const { admin, page } = await start();
  const zip = writeZip([
    { name: "tea-main/SKILL.md", content: skillMd("tea") },
    { name: "tea-main/scripts\\thé.py", content: "print()", mode: 0o100755 },
    { name: Buffer.from("tea-main/caf\x82.md", "latin1"), content: "x" },
    { name: Buffer.from("tea-main/\xd6\xd0.md", "latin1"), unicodeName: "tea-main/中.md", content: "x" },
    { name: "tea-main/skills/inner/SKILL.md", content: skillMd("inner") },
    { name: "tea-main/link", content: "SKILL.md", mode: 0o120777 },
    { name: "../outside", content: "x" },
  ]);
  await pick(page, "Choose a zip", zip);
  expect(await confirm(page)).toMatch(/leads outside[\s\S]+project\/tea[\s\S]+is a link.+code page 437.+other skills/);
  const { files } = await admin.latest("project/tea", "files { path executable }");
  expect(files.filter(({ executable }) => executable)).toEqual([{ path: "scripts/thé.py", executable: true }]);
  expect((await runCli(["import", zip], { env: envOf(admin) })).stdout).toMatch("1 unchanged");
});

test.each([
  ["is too big", { content: Buffer.alloc(17 << 20) }, "over its limit of 16 MiB"],
  ["lies about its size", { content: Buffer.alloc(17 << 20), size: 10 }, "could not be read"],
  ["is damaged", { content: "x", crc: 1 }, "could not be read"],
])("a file in a zip that %s stops only its own skill", async (_, entry, message) => {
  const admin = await server.newProject();
  const page = await browser.open(admin);
  const sound = ["bad", "good"].map((name) => ({ name: `${name}/SKILL.md`, content: skillMd(name) }));
  await drop(page, writeZip([...sound, { name: "bad/data", ...entry }]));
  expect(await confirm(page)).toContain(message);
  expect(await dialog(page).getByRole("link").allInnerTexts()).toEqual(["project/good"]);
});

test.each([
  ["a zip that claims gigabytes", () => writeZip([{ name: "a", content: "x", size: 3e9 }]), "2048 MiB unpacked"],
  ["a zip with GBK names", () => writeZip([{ name: Buffer.from("d6d0cec42e6d64", "hex"), content: "x" }]), "GBK"],
  ["a false zip", () => join(folderOf({ "a.zip": "text" }), "a.zip"), "could not be read as a zip"],
  ["a SKILL.md alone", () => join(folderOf({ "SKILL.md": "text" }), "SKILL.md"), "Choose the folder"],
  ["a folder with no skill", () => folderOf({ "notes.md": "text" }), "A skill is a folder with a SKILL.md"],
])("%s is refused with the reason", async (_, make, reason) => {
  const page = await browser.open(await server.newProject());
  await drop(page, make());
  await shows(page.getByRole("alert"), reason);
});
