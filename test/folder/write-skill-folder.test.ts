import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { writeSkillFolder } from "../../src/folder/write-skill-folder.js";
import { temporaryFolder } from "../kit/cleanup.js";
import { writeFiles } from "../kit/samples.js";

const file = (path: string) => ({ path, bytes: Buffer.from("new"), executable: false });

test.each(["../a", "a/../../b", "..\\a", "C:/a", ".git/config", "", "skill.md", "SKILL.md/a", `${"a".repeat(256)}/b`])(
  "the path %j is refused before anything is written",
  async (path) => {
    const parent = temporaryFolder();
    await expect(writeSkillFolder(join(parent, "tea"), [file("SKILL.md"), file(path)])).rejects.toThrow();
    expect(readdirSync(parent)).toEqual([]);
  },
);

test("a link in a folder's place is refused", async () => {
  const [folder, outside] = [temporaryFolder(), temporaryFolder()];
  symlinkSync(outside, join(folder, "docs"));
  await expect(writeSkillFolder(folder, [file("docs/a.md")])).rejects.toThrow("is a link");
  await expect(writeSkillFolder(`${folder}/docs/`, [file("a.md")])).rejects.toThrow("is a link");
  expect(readdirSync(outside)).toEqual([]);
});

test("a link in a file's place is replaced, and its target is left alone", async () => {
  const [folder, outside] = [temporaryFolder(), temporaryFolder()];
  writeFiles(outside, { kept: "old" });
  symlinkSync(join(outside, "kept"), join(folder, "a.md"));
  await writeSkillFolder(folder, [file("a.md")]);
  expect([join(folder, "a.md"), join(outside, "kept")].map((path) => readFileSync(path, "utf8"))).toEqual([
    "new",
    "old",
  ]);
});
