import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ignoredByGit } from "../../src/folder/git/git-ignore.js";
import { openSource } from "../../src/folder/open-source.js";
import { scanDirectory } from "../../src/folder/scan.js";
import { folderOf, git, isolateGit, readAll, repositoryOf } from "./folder-kit.js";

isolateGit();

const filesAt = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, "Text\n"]));
const sources = (list) => list.map(({ source }) => source);
const SKILLS = filesAt("dist/dep/SKILL.md", "skills/dep/SKILL.md", "skills/private/mine/SKILL.md");

describe.each([
  ["a checkout", repositoryOf],
  ["a plain folder", folderOf],
])("in %s", (_, make) => {
  test.each([
    ["dist\nskills/private/\n", ".", ["skills/dep"], ["dist", "skills/private"]],
    ["dist\nskills/private/\n", "skills", ["dep"], ["private"]],
    ["dist\nskills/private/\n", "skills/private", ["mine"], []],
    ["skills/\nprivate/\n", "skills", ["dep"], ["private"]],
    ["**/mine/*.md\n", "skills", ["dep"], ["private/mine"]],
    ["/*\n!/skills\n", ".", ["skills/dep", "skills/private/mine"], ["dist"]],
    ["*\nprivate\n", ".", ["dist/dep", "skills/dep"], ["skills/private"]],
    ["*\n", "skills", ["dep", "private/mine"], []],
  ])("the rules %j and the directory %s give %j", async (rules, directory, found, skipped) => {
    const path = join(make({ ...SKILLS, ".gitignore": rules }), directory);
    for (const scan of [await openSource(path), await scanDirectory(path)]) {
      expect(sources(scan.skills)).toEqual(found);
      expect(scan.skipped).toMatchObject(skipped.map((source) => ({ source, byRule: true })));
    }
  });

  test.each([".claude/", "*", ".claude/**", "# Nothing"])("other rules still count beside %s", async (rule) => {
    const secrets = ["credentials.json", "state.json"];
    const top = make({ ".gitignore": `${rule}\ncredentials.json\n/.claude/skills/kk/state.json\n` });
    const skill = folderOf(filesAt("SKILL.md", "a.md", ...secrets), join(top, ".claude/skills/kk"));
    for (const directory of [skill, join(skill, ".."), folderOf({ linked: `-> ${skill}` })]) {
      expect(Object.values(await readAll(directory))).toMatchObject([
        { paths: ["SKILL.md", "a.md"], withheld: secrets },
      ]);
    }
    expect([...(await ignoredByGit(skill, ["a.md", ...secrets]))]).toEqual(secrets);
  });
});

test("private and global excludes count in a skill that is itself ignored", async () => {
  const top = repositoryOf({ ".gitignore": ".claude/\n" });
  folderOf({ ".git/info/exclude": "private\n" }, top);
  folderOf({ "git/ignore": "global\n", chosen: "other\n" }, process.env.HOME);
  const skill = folderOf(filesAt("SKILL.md", "global", "other", "private"), join(top, ".claude/skills/kk"));
  expect((await readAll(skill))["."].withheld).toEqual(["global", "private"]);
  git(top, "config", "core.excludesFile", "~/chosen");
  expect([...(await ignoredByGit(skill, ["global", "other", "private"]))]).toEqual(["other", "private"]);
});

test("a tracked skill is found in an ignored folder, and its .git needs no note", async () => {
  const top = folderOf({ ".gitignore": "dist\n" }, repositoryOf(SKILLS));
  expect(Object.keys(await readAll(top))).toContain("dist/dep");
  expect((await readAll(repositoryOf(filesAt("SKILL.md"))))["."].notes).toEqual([]);
});

// Other systems do not allow such names.
(process.platform === "linux" ? test : test.skip).each([
  ["file", writeFileSync],
  ["folder", mkdirSync],
])("a %s with a GBK name refuses its skill with the cause", async (_, create) => {
  const skill = folderOf(filesAt("SKILL.md"));
  create(Buffer.concat([Buffer.from(`${skill}/`), Buffer.from("d6d0cec4", "hex")]), create === mkdirSync ? {} : "x");
  await expect(readAll(skill)).rejects.toThrow("is not UTF-8");
});
