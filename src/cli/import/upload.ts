import { sumBy } from "es-toolkit/math";
import type { Client } from "../../client/create-client.js";
import type { ImportOutcome, ImportSkillsInput } from "../../client/operations.generated.js";
import { accepted } from "../../client/skillwire-error.js";
import { toName } from "../../folder/naming.js";
import type { Source } from "../../folder/open-source.js";
import { type FoundSkill, survey } from "../../folder/scan.js";
import { type Packed, type Result, uploadBatches } from "../../folder/upload/upload-batches.js";
import type { FileBytes } from "../../folder/write-skill-folder.js";
import type { Progress } from "../shared/progress.js";

/** The results come back in the order of the scan. */
export async function uploadSkills(
  client: Client,
  { skills }: Source,
  settings: Omit<ImportSkillsInput, "skills">,
  bar: Progress,
) {
  const outgoing = skills.map((skill) => ({
    source: skill.source,
    name: toName(skill.folderName),
    fingerprint: async () => (await survey(skill)).fingerprint,
    pack: (held?: ReadonlySet<string>) => pack(skill, held),
  }));
  const batches = uploadBatches(
    outgoing,
    async (batch) => accepted(await client.importSkills({ ...settings, ...batch })).results,
  );
  const results = new Map<string, Result<ImportOutcome>>();
  for await (const some of batches) {
    for (const result of some) results.set(result.source, result);
    bar.advance(some.length);
  }
  return skills.flatMap(({ source }) => results.get(source) ?? []);
}

async function pack({ read }: FoundSkill, held?: ReadonlySet<string>): Promise<Packed> {
  const { files, blobs, notes, unread, withheld, uncommitted, readCommitted } = await read(held);
  const committed = await readCommitted?.();
  return {
    notes,
    unread,
    uncommitted,
    ...(committed && { committed: { files: committed.files.map(toInput), lacks: committed.lacks } }),
    filtered: true,
    withholds: withheld.length > 0,
    size: sumBy(files, ({ size }) => size) + sumBy(committed?.files ?? [], ({ bytes }) => bytes.length),
    files: files.map((file) => toInput({ ...file, bytes: blobs.get(file.digest) as Buffer })),
  };
}

function toInput({ path, executable, bytes }: FileBytes): Packed["files"][number] {
  const content = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("base64");
  return { path, executable, encoding: "BASE64", content };
}
