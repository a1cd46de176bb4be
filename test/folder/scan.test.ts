import { execFileSync } from "node:child_process";
import {
  chmodSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { assignNames } from "../../src/folder/naming.js";
import { scanDirectory } from "../../src/folder/scan.js";
import { parseSkillMd } from "../../src/format/skill-md/skill-md.js";
import { MiB } from "../../src/util/sizes.js";
import { unprivileged } from "../kit/unprivileged.js";

const ODD_SKILLS = "test/fixtures/odd-skills";

let scratch: string;
beforeEach(() => {
  scratch = mkdtempSync(join(tmpdir(), "skillwire-scan-"));
});
afterEach(() => rmSync(scratch, { recursive: true }));

const at = (path = "") => join(scratch, "skills", path);
const sources = (list) => list.map(({ source }) => source);
const paths = ({ files }) => files.map(({ path }) => path);
const readFirst = async (options = {}) => (await scanDirectory(at(), options)).skills[0].read();
const refusal = (code, words) => ({ problems: [{ code, message: expect.stringContaining(words) }] });

/** "a -> b" makes a link. */
function create(...specs) {
  for (const [path, target] of specs.map((spec) => spec.split(" -> "))) {
    mkdirSync(dirname(at(path)), { recursive: true });
    if (target) symlinkSync(target, at(path));
    else writeFileSync(at(path), `Text of ${path}`);
  }
}

test("the odd skills give their expected results", async () => {
  const { skills } = await scanDirectory(ODD_SKILLS);
  const names = assignNames(
    skills.map((skill) => ({ ...skill, fingerprint: skill.source })),
    new Map(),
  );
  const results = { descriptions: {}, skipped: [] };
  for (const [index, { source, name }] of names.entries()) {
    const read = await skills[index].read().catch(() => void results.skipped.push(source));
    const bytes = read?.blobs.get(read.files.find(({ path }) => path === "SKILL.md").digest);
    if (bytes) results.descriptions[`project/${name}`] = parseSkillMd(bytes, name).description;
  }
  expect(results).toEqual(JSON.parse(readFileSync(`${ODD_SKILLS}/expected.json`, "utf8")));
});

test("a directory can be the skill, and its files come back as they are", async () => {
  const { skills } = await scanDirectory(`${ODD_SKILLS}/carrier/`);
  expect(skills).toMatchObject([{ source: ".", folderName: "carrier", parentName: undefined }]);
  const { files, blobs } = await skills[0].read();
  expect(files.map(({ path, executable }) => [path, executable])).toEqual([
    ["SKILL.md", false],
    ["assets/.editorconfig", false],
    ["assets/a.bin", false],
    ["data/empty.txt", false],
    ["data/verify_row.sh", true],
    ["examples/inner/SKILL.md", false],
    ["reference/style-guide.md", false],
  ]);
  for (const { path, digest } of files)
    expect(blobs.get(digest)).toEqual(readFileSync(`${ODD_SKILLS}/carrier/${path}`));
});

test("skills are found at any depth, outermost first", async () => {
  create(
    "a/b/tea/skill.md",
    "z/SKILL.md",
    ".claude/skills/x/SKILL.md",
    "node_modules/y/SKILL.md",
    "q/SKILL.md/notes.txt",
  );
  const { skills } = await scanDirectory(at());
  expect(skills.map(({ source, parentName }) => [source, parentName])).toEqual([
    ["z", undefined],
    [".claude/skills/x", "skills"],
    ["a/b/tea", "b"],
  ]);
});

test.each([
  ...[".archive", "archive", "_old", "Backup-2024", "skills.bak", "deprecated", ".trash/skills", ".cache"].map(
    (folder) => [folder, true],
  ),
  ...[".claude/skills", ".agents/skills", ".config/opencode/skills", "gold", "backup-tools"].map((folder) => [
    folder,
    false,
  ]),
])("a skill in %s comes after a deeper live one: %s", async (folder, retired) => {
  create(`${folder}/backup/SKILL.md`, "z/z/z/z/backup/SKILL.md");
  const { skills } = await scanDirectory(at());
  expect(sources(skills).indexOf(`${folder}/backup`)).toBe(Number(retired));
});

test("tools' litter is left out, and names that an author could mean are not", async () => {
  const litter = [
    ".venv/a",
    "env/pyvenv.cfg",
    "env/lib/a.py",
    "Icon\r",
    "._SKILL.md",
    "Desktop.ini",
    ".hg/a",
    ".SKILL.md.swp",
    "SKILL.md~",
    "#SKILL.md#",
    ".envrc",
  ];
  const meant = [".vscode/settings.json", "Icon", "SKILL.md", "build/a.sh", "sediments", "venv/setup.md"];
  create(...[...litter, ...meant].map((path) => `tea/${path}`), "py/pyvenv.cfg", "py/lib/pkg/SKILL.md");
  expect(sources((await scanDirectory(at())).skills)).toEqual(["tea"]);
  expect(await readFirst()).toMatchObject({ files: meant.map((path) => ({ path })), unread: [], withheld: [] });
});

test("a skill that holds other skills says how to import them, even when it is refused", async () => {
  create("SKILL.md", "skills/alpha/SKILL.md", "skills/beta/SKILL.md", "examples/sample/SKILL.md");
  const words = '"skills/alpha", "skills/beta". To make them skills of their own, import its folder "skills"';
  expect((await readFirst()).notes).toEqual([expect.stringContaining(words)]);
  truncateSync(at("skills/beta/SKILL.md"), 17 * MiB);
  await expect(readFirst()).rejects.toMatchObject(refusal("LIMIT_EXCEEDED", words));
});

test("a git-LFS pointer refuses its skill, and a page about pointers does not", async () => {
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${"a".repeat(64)}\nsize 12\n`;
  create("SKILL.md");
  writeFileSync(at("lfs.md"), `A pointer looks like this:\n\n${pointer}`);
  expect(paths(await readFirst())).toContain("lfs.md");
  writeFileSync(at("logo.png"), pointer);
  await expect(readFirst()).rejects.toThrow(/"logo.png" is a git-LFS pointer.*git lfs pull/);
});

test("secrets, clutter, pipes and the service's data are left out, also behind links, and reported", async () => {
  const hidden = [".env", ".ENV.local", ".git/config", ".DS_Store", ".skillwire-sync.json", "state/admin-token"];
  const links = [
    "env -> .env",
    "git -> .git/config",
    "token -> state/admin-token",
    "out -> ../../outside",
    "dead -> x",
  ];
  create("../outside", ...["SKILL.md", ".env.example", ...hidden, ...links].map((spec) => `tea/${spec}`));
  execFileSync("mkfifo", [at("tea/pipe")]);
  const read = await readFirst({ exclude: [at("tea/state")] });
  expect(paths(read)).toEqual([".env.example", "SKILL.md"]);
  // The pipe has a note, and .git has none.
  expect(read.notes).toHaveLength(hidden.length + links.length);
  expect(read.notes).toContainEqual(expect.stringMatching(/"out": it links to something outside.*--follow-links/));
  expect(read.unread).toEqual(["dead", "env", "git", "out", "pipe", "token"]);
});

test("the data directory is never read as a skill", async () => {
  create("SKILL.md", "admin-token");
  await expect(readFirst({ exclude: [at()] })).rejects.toMatchObject(refusal("SKILL_MD_REQUIRED", "own data"));
});

test("links inside the directory are followed, and loops end", async () => {
  create(
    "tea/SKILL.md",
    "common/a.md",
    "tea/docs -> ../common",
    "common/back -> ../tea",
    "tea/up -> ..",
    "tea/me -> me",
  );
  create("common/loop -> ..", "../elsewhere/SKILL.md", "far -> ../elsewhere");
  const { skills, skipped } = await scanDirectory(at());
  expect(sources(skills)).toEqual(["far", "tea", "common/back"]);
  expect(sources(skipped)).toEqual(["common/loop"]);
  expect(paths(await skills[1].read())).toEqual(["SKILL.md", "docs/a.md"]);
});

test("links that multiply folders are refused", async () => {
  create("tea/SKILL.md", "tea/in -> ../0");
  for (let level = 0; level < 30; level++) create(`${level}/a -> ../${level + 1}`, `${level}/b -> ../${level + 1}`);
  const { skills } = await scanDirectory(at());
  await expect(skills[0].read()).rejects.toMatchObject(refusal("LIMIT_EXCEEDED", "folders"));
});

test("a folder swapped for a link after it was found is not read", async () => {
  create("tea/SKILL.md", "../elsewhere/SKILL.md");
  const { skills } = await scanDirectory(at());
  rmSync(at("tea"), { recursive: true });
  create("tea -> ../elsewhere");
  await expect(skills[0].read()).rejects.toMatchObject(refusal("INVALID_INPUT", "link"));
});

test.each([
  ["16 MiB", 1, 4096 * MiB],
  ["64 MiB", 5, 16 * MiB],
  ["2000", 2000, 0],
])("a skill past the limit of %s is refused", async (limit, count, size) => {
  create("tea/SKILL.md");
  for (let index = 0; index < count; index++) {
    create(`tea/${index}`);
    truncateSync(at(`tea/${index}`), size);
  }
  await expect(readFirst()).rejects.toMatchObject(refusal("LIMIT_EXCEEDED", limit));
});

test("a missing directory is reported without its path", async () => {
  expect(await scanDirectory(at())).toEqual({
    skills: [],
    skipped: [{ source: ".", message: "The folder could not be read: no such file or directory." }],
  });
});

test.each(["tea/data", "tea/data/a.txt"])("an unreadable %s refuses its skill alone", async (path) => {
  create("tea/SKILL.md", "tea/data/a.txt", "shut/SKILL.md", "water/SKILL.md");
  chmodSync(scratch, 0o755);
  for (const locked of [path, "shut"]) chmodSync(at(locked), 0);
  try {
    const { skills, skipped } = await unprivileged(() => scanDirectory(at()));
    expect(sources(skipped)).toEqual(["shut"]);
    await expect(unprivileged(() => skills[0].read())).rejects.toMatchObject(
      refusal("INVALID_INPUT", "permission denied"),
    );
    expect(paths(await unprivileged(() => skills[1].read()))).toEqual(["SKILL.md"]);
  } finally {
    for (const locked of [path, "shut"]) chmodSync(at(locked), 0o700);
  }
});
