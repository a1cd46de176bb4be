import { openSource } from "../../src/folder/open-source.js";
import { onCleanup } from "../kit/cleanup.js";
import { skillMd, upTo } from "../kit/samples.js";
import { writeZip, type ZipEntry } from "../kit/zip.js";

const MiB = 1024 * 1024;
const TEA = { name: "tea/SKILL.md", content: skillMd("tea") };

async function open(entries: ZipEntry[]) {
  const source = await openSource(writeZip(entries));
  onCleanup(source.close);
  return source;
}

test.each<[string, (string | Buffer)[]]>([
  ["a top folder", ["tea/SKILL.md", "tea/docs/café.md"]],
  ["no top folder", ["SKILL.md", "docs/café.md"]],
  ["paths that start with a dot", ["./tea/SKILL.md", "./tea/docs/café.md"]],
  ["Windows names", ["tea\\Skill.MD", Buffer.from("tea\\docs\\caf\x82.md", "latin1"), "tea\\docs\\", "tea\\Thumbs.db"]],
  ["macOS names", ["tea/SKILL.md", "tea/docs/cafe\u0301.md", "__MACOSX/tea/._SKILL.md", "tea/.DS_Store"]],
])("a zip with %s holds the same skill", async (_, names) => {
  const { skills, skipped } = await open(names.map((name) => ({ name, content: TEA.content })));
  expect(skills).toMatchObject([{ source: "." }]);
  expect((await skills[0].read()).files.map(({ path }) => path)).toEqual(["SKILL.md", "docs/café.md"]);
  expect(skipped).toEqual([]);
});

test("links, secrets and paths that climb out are left out and reported", async () => {
  const climbers = ["../a", "tea/../../b", "/c", "C:\\d", "tea\\..\\..\\e"];
  const { skills, skipped } = await open([
    TEA,
    { name: "tea/link", content: "../elsewhere", mode: 0o120777 },
    { name: "tea/.env", content: "KEY=1" },
    ...climbers.map((name) => ({ name, content: "x" })),
  ]);
  const { files, notes, unread } = await skills[0].read();
  expect(unread).toEqual(["link"]);
  expect(files.map(({ path }) => path)).toEqual(["SKILL.md"]);
  expect(notes).toEqual(['Left out ".env": it may hold secrets.', 'Left out "link": it is a link.']);
  expect(skipped.map(({ source }) => source)).toEqual(climbers.map((name) => name.replaceAll("\\", "/")));
});

test.each<[string, ZipEntry[], RegExp]>([
  ["a file over the limit", [{ name: "tea/a", content: "x", size: 17 * MiB }], /limit of 16 MiB/],
  ["files over the limit together", upTo(5).map((n) => ({ name: `tea/${n}`, content: "", size: 15 * MiB })), /64 MiB/],
  ["a file larger than it claims", [{ name: "tea/a", content: Buffer.alloc(MiB), size: 10 }], /too many bytes/],
  ["a damaged file", [{ name: "tea/a", content: "x", crc: 1 }], /checksum/],
  ["one path twice", [TEA], /twice/],
])("a skill with %s is refused, and its neighbour is not", async (_, entries, message) => {
  const { skills } = await open([{ ...TEA, name: "coffee/SKILL.md" }, TEA, ...entries]);
  expect((await skills[0].read()).files).toHaveLength(1);
  await expect(skills[1].read()).rejects.toThrow(message);
});

test("a zip that unpacks past the limit is refused on opening", async () => {
  const entries = upTo(200).map((n) => ({ name: `s${n}/a`, content: "", size: 15 * MiB }));
  await expect(open(entries)).rejects.toThrow("2048 MiB unpacked");
});

const named = (...names: (string | Buffer)[]) => names.map((name) => ({ name, content: TEA.content }));

test("a single top folder is the end of the root, and no part of the sources", async () => {
  expect(await open(named("tidy (1)/SKILL.md", "__MACOSX/a"))).toMatchObject({
    root: "tidy (1)",
    skills: [{ source: ".", folderName: "tidy (1)" }],
    place: { isZip: true },
  });
  expect(await open(named("repo-main/a/SKILL.md", "repo-main/b/SKILL.md"))).toMatchObject({
    root: "Archive/repo-main",
    skills: [{ source: "a" }, { source: "b" }],
  });
});

test.each([
  ["a link", 0o120777],
  ["a link that was checked out as a file", 0],
])("a SKILL.md that is %s is no skill", async (_, mode) => {
  const link = { name: "tea/SKILL.md", content: "../drinks/tea/SKILL.md", mode };
  expect(await open([link, ...named("drinks/tea/SKILL.md")])).toMatchObject({
    skills: [{ source: "drinks/tea" }],
    skipped: [{ source: "tea", byRule: true }],
  });
});

test("what a zip's .gitignore files exclude stays out, and so does a virtual environment", async () => {
  const { skills } = await open([
    { name: "repo/.gitignore", content: "*.log\n" },
    { name: "repo/tea/.gitignore", content: "data/\n" },
    ...named(...["SKILL.md", "a.log", "data/login", "py/pyvenv.cfg", "py/a"].map((path) => `repo/tea/${path}`)),
  ]);
  expect(await skills[0].read()).toMatchObject({
    files: [{ path: ".gitignore" }, { path: "SKILL.md" }],
    withheld: ["a.log", "data"],
  });
});

test.each([
  ["GBK", "\xcb\xb5\xc3\xf7.md"],
  ["Shift-JIS kanji", "\x90\xe0\x96\xbe.md"],
  ["Shift-JIS katakana", "\x83e\x83X\x83g.md"],
  ["code page 866", "\xaf\xa0\xaf\xaa\xa0.md"],
  ["Windows-1252", "caf\xe9.md"],
])("a name in %s is refused with the cause", async (_, name) => {
  await expect(open([TEA, ...named(Buffer.from(`tea/${name}`, "latin1"))])).rejects.toThrow(/not UTF-8.*GBK/);
});

test("a name that reads well in code page 437 is kept, with a note", async () => {
  const { skills } = await open([TEA, ...named(Buffer.from("tea/Gr\x94\xe1e.md", "latin1"))]);
  expect((await skills[0].read()).notes).toEqual([expect.stringContaining('code page 437: "Größe.md"')]);
});

test("Info-ZIP's Unicode form of a name is used", async () => {
  const name = Buffer.from("tea/\xcb\xb5\xc3\xf7.md", "latin1");
  const { skills } = await open([TEA, { name, unicodeName: "tea/说明.md", content: "x" }]);
  expect(await skills[0].read()).toMatchObject({ files: [{ path: "SKILL.md" }, { path: "说明.md" }], notes: [] });
});

test.each([
  ["private/", ["tea"]],
  ["*", ["private", "tea"]],
])("a zip whose .gitignore says %s holds %j", async (content, sources) => {
  const { skills } = await open([TEA, { name: "private/SKILL.md", content: "Mine." }, { name: ".gitignore", content }]);
  expect(skills.map(({ source }) => source)).toEqual(sources);
});
