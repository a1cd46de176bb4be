import { join } from "node:path";
import { openSource } from "../../src/folder/open-source.js";
import { temporaryFolder } from "../kit/cleanup.js";
import { writeZip } from "../kit/zip.js";
import { folderOf, git, isolateGit, readAll, repositoryOf } from "./folder-kit.js";

isolateGit();

test("skills that a folder links to are read, each within what its link names", async () => {
  const home = folderOf({
    ".agents/skills/tea/SKILL.md": "Tea",
    ".agents/skills/tea/a.md": "A",
    ".agents/skills/tea/b.md": "-> a.md",
    ".agents/skills/tea/diary.md": "-> ../../../diary.md",
    "diary.md": "Private",
    "node_modules/pkg/cocoa/SKILL.md": "Cocoa",
    "notes/coffee.md": "Coffee",
    ".claude/skills/tea": "-> ../../.agents/skills/tea",
    ".claude/skills/cocoa": "-> ../../node_modules/pkg/cocoa",
    ".claude/skills/coffee/SKILL.md": "-> ../../../notes/coffee.md",
    ".claude/skills/home": "-> ../..",
  });
  const read = await readAll(join(home, ".claude/skills"));
  expect(Object.keys(read)).toEqual(["cocoa", "coffee", "tea"]);
  expect(read.coffee.paths).toEqual(["SKILL.md"]);
  expect(read.tea).toMatchObject({ paths: ["SKILL.md", "a.md", "b.md"], unread: ["diary.md"] });
  expect((await readAll(join(home, ".claude/skills"), { followLinks: true })).tea.paths).toContain("diary.md");
});

test("no link leads to a secret or the service's data, and a SKILL.md leads outside only to Markdown", async () => {
  const home = folderOf({
    ".env": "KEY=1",
    key: "A private key",
    "data/admin-token": "A token",
    "data/inner/SKILL.md": "Inner",
    "skills/inner": "-> ../data/inner",
    "skills/key/SKILL.md": "-> ../../key",
    "skills/tea/SKILL.md": "Tea",
    "skills/tea/env": "-> ../../.env",
    "skills/tea/token": "-> ../../data/admin-token",
  });
  const options = { followLinks: true, exclude: [join(home, "data")] };
  expect(await readAll(join(home, "skills"), options)).toEqual({
    tea: expect.objectContaining({ paths: ["SKILL.md"], unread: ["env", "token"] }),
  });
  expect((await openSource(join(home, "skills"), options)).skipped).toMatchObject([
    { source: "inner", byRule: true },
    { source: "key", byRule: false, message: expect.stringContaining("not Markdown") },
  ]);
});

test.each(["true", "false"])("a checkout with core.symlinks=%s gives the same skills", async (symlinks) => {
  const origin = repositoryOf({
    "common/a.md": "A",
    "deploy/SKILL.md": "-> ../ops/deploy/SKILL.md",
    "ops/deploy/SKILL.md": "Deploy",
    "ops/deploy/a.md": "-> ../../common/a.md",
    "ops/deploy/b.md": "-> a.md",
    "ops/deploy/dead": "-> nowhere",
    "ops/deploy/docs": "-> ../../common",
  });
  const clone = temporaryFolder();
  git(clone, "clone", "-c", `core.symlinks=${symlinks}`, origin, ".");
  const read = await readAll(clone);
  expect(Object.keys(read)).toEqual(["ops/deploy"]);
  expect(read["ops/deploy"]).toMatchObject({
    paths: ["SKILL.md", "a.md", "b.md", "docs/a.md"],
    unread: ["dead"],
    uncommitted: false,
  });
  expect([...read["ops/deploy"].blobs.values()].map(String)).toEqual(["Deploy", "A"]);
  expect((await readAll(join(clone, "ops/deploy")))["."].unread).toEqual(["a.md", "b.md", "dead", "docs"]);
});

test("outside a checkout, a SKILL.md that is only a path is no skill", async () => {
  const folder = folderOf({
    "SKILL.md": "./My Skills/deploy/SKILL.md",
    "deploy/SKILL.md": "../My Skills/deploy/SKILL.md",
    "My Skills/deploy/SKILL.md": "Read guide.md",
  });
  expect(await openSource(folder)).toMatchObject({
    skills: [{ source: "My Skills/deploy" }],
    skipped: [".", "deploy"].map((source) => ({ source, message: expect.stringContaining("only a path") })),
  });
});

test.each(["a copy", "a zip"])("in %s, a file that is a link's text is unread", async (kind) => {
  const files = {
    "common/a.md": "A",
    "tea/SKILL.md": "Tea",
    "tea/docs": "../common",
    "tea/a.md": "../common/a.md",
    "tea/setting": "../common\n",
    "tea/sample": "../nowhere",
  };
  const entries = Object.entries(files).map(([name, content]) => ({ name, content }));
  const { tea } = await readAll(kind === "a zip" ? writeZip(entries) : folderOf(files));
  expect(tea).toMatchObject({ paths: ["SKILL.md", "sample", "setting"], unread: ["a.md", "docs"] });
});
