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
  const { root, skills, skipped } = await open(names.map((name) => ({ name, content: TEA.content })));
  expect(skills.map(({ source }) => (source === "." ? root : source))).toEqual(["tea"]);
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
  const { files, notes } = await skills[0].read();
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
