import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { parseSkillMd } from "../../src/format/skill-md/skill-md.js";

const BUILTIN = "src/skills/builtin";

function check(folder) {
  const { status, stdout } = spawnSync(`${BUILTIN}/writing-skills/data/check-skill.mjs`, [folder], {
    encoding: "utf8",
  });
  return { status, stdout };
}

test.each(readdirSync(BUILTIN))("%s has no warning from the parser or the checker", (name) => {
  expect(parseSkillMd(readFileSync(`${BUILTIN}/${name}/SKILL.md`), name).warnings).toEqual([]);
  expect(check(`${BUILTIN}/${name}`)).toEqual({ status: 0, stdout: "PASS\n" });
});

describe("the checker", () => {
  test.each([
    ["windows", 0, "PASS"],
    ["block", 0, "PASS"],
    ["wrapped", 0, "PASS"],
    ["緑茶", 0, "PASS"],
    ["carrier", 0, 'never names "reference/style-guide.md"'],
    ["colon", 1, "misread the description"],
    ["hash", 1, "misread the description"],
    ["backtick", 1, "misread the description"],
    ["bracketed", 1, "misread the description"],
    ["long", 1, "1,024"],
    ["bare", 1, "between two --- lines"],
    ["blank", 1, "Write the instructions"],
    ["Iced Tea", 1, "the folder's name"],
    ["drinks", 2, ""],
  ])("judges %s", (name, status, words) => {
    expect(check(`test/fixtures/odd-skills/${name}`)).toEqual({ status, stdout: expect.stringContaining(words) });
  });

  test("finds broken links, secrets and misplaced scripts", () => {
    const scratch = mkdtempSync(join(tmpdir(), "skillwire-check-"));
    const body = "Read [this](gone.md#top), [that](https://example.com) and `data/gone.sh`, not `[a](b)`.";
    const files = {
      "SKILL.md": `---\nname: tea\ndescription: "Brew: #1"\n---\n${body}`,
      ".env": "",
      "reference/run.sh": "",
    };
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(scratch, "tea", path)), { recursive: true });
      writeFileSync(join(scratch, "tea", path), text);
    }
    const { status, stdout } = check(join(scratch, "tea"));
    rmSync(scratch, { recursive: true });
    expect(status).toBe(1);
    expect(stdout.trim().split("\n")).toEqual([
      'error: SKILL.md links to "gone.md", which does not exist.',
      "warning: SKILL.md names data/gone.sh, which does not exist.",
      'error: ".env" may hold secrets. Remove it.',
      'warning: "reference/run.sh" is a script. Move it to data/.',
      "FAIL: 2 to fix",
    ]);
  });
});
