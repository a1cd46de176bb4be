import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { checkout } from "../cli/transfer-kit.js";
import { envOf, startCli } from "../kit/cli.js";
import { skillMd, upTo } from "../kit/samples.js";
import { writeZip } from "../kit/zip.js";
import { CAPPED_HEAP, MiB, useCappedServer } from "./capped-server.js";

const server = useCappedServer();
const TEA = { name: "tea/SKILL.md", content: skillMd("tea") };

/** The skill's own folder counts. */
function withFolders(count: number) {
  const tree = checkout({ [TEA.name]: TEA.content });
  for (const number of upTo(count - 1)) mkdirSync(join(tree, "tea", `${number}`));
  return tree;
}

/** Splits a total into parts of at most this size. */
const partsOf = (total: number, most: number) =>
  upTo(Math.ceil(total / most)).map((number) => Math.min(most, total - (number - 1) * most));

// What fills these zips lies outside the skill, so it counts against the zip's limits and is never unpacked.
const beside = (entries) => writeZip([TEA, ...entries.map((entry) => ({ content: "", ...entry }))]);
const withEntries = (count: number) => beside(upTo(count - 2).map((number) => ({ name: `${number}` })));
const withNames = (bytes: number) =>
  beside(partsOf(bytes - TEA.name.length, 60_000).map((length, at) => ({ name: `${at}`.padEnd(length, "a") })));
const withBytes = (bytes: number) =>
  beside(partsOf(bytes - TEA.content.length, 16 * MiB).map((size, at) => ({ name: `${at}`, size })));

test.each([
  ["a scanned skill", "4000 folders", 4000, withFolders],
  ["a zip", "200000 files and folders", 200_000, withEntries],
  ["a zip", "32 MiB of names", 32 * MiB, withNames],
  ["a zip", "2048 MiB unpacked", 2048 * MiB, withBytes],
])(
  "%s may reach %s and no more",
  async (_, name, limit, sourceOf) => {
    const admin = await server.newProject();
    const before = await admin.cursor();
    const run = async (size: number) => {
      const cli = startCli(["import", sourceOf(size)], { env: { ...envOf(admin), ...CAPPED_HEAP } });
      const [code] = await once(cli.process, "close");
      return { code, output: cli.stdout + cli.stderr };
    };
    expect(await run(limit + 1)).toEqual({ code: 1, output: expect.stringContaining(name) });
    expect(await admin.cursor()).toBe(before);
    expect(await run(limit)).toEqual({ code: 0, output: expect.stringContaining("project/tea") });
    expect(await admin.files("tea")).toEqual({ "SKILL.md": TEA.content });
  },
  180_000,
);
