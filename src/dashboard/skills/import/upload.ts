import { sha256 } from "@noble/hashes/sha2";
import { bytesToHex } from "@noble/hashes/utils";
import { sumBy } from "es-toolkit/math";
import type { Client } from "../../../client/create-client.js";
import type { ImportOutcome } from "../../../client/operations.generated.js";
import { accepted } from "../../../client/skillwire-error.js";
import type { Folder } from "../../../folder/find-skills.js";
import { toName } from "../../../folder/naming.js";
import { isExecutable, readSkillFiles } from "../../../folder/read-skill-files.js";
import { type Packed, type Result as ResultOf, uploadBatches } from "../../../folder/upload/upload-batches.js";
import type { CheckCode } from "../../../format/checks/finding.js";
import type { Source } from "./find-sources.js";
import { checkoutId, isRepository } from "./origins.js";
import { importKeepingUnseen } from "./unseen.js";

export type Result = ResultOf<ImportOutcome>;

/** What the user may decide about a source. */
export interface Choices {
  origin: string;
  prefix: string;
  takeOver: boolean;
}

export function upload(
  client: Client,
  source: Source,
  choices: Choices,
  run: { dryRun: boolean; allow: CheckCode[] },
): AsyncGenerator<Result[]> {
  const { kind, root, skills } = source;
  // A page cannot ask git what is committed. Counted as a save, the changes are not undone by the next CI job.
  const uncommitted = kind === "checkout" || isRepository(choices.origin);
  const settings = { ...choices, ...run, root, checkout: uncommitted ? checkoutId() : null };
  return uploadBatches(
    skills.map((folder) => ({
      source: folder.source,
      name: toName(`${root}/${folder.source}`.split("/").findLast((name) => name !== ".") ?? ""),
      fingerprint: () => fingerprint(source, folder),
      pack: async (held) => ({ ...(await pack(source, folder, held)), uncommitted }),
    })),
    async (batch) =>
      kind === "zip"
        ? accepted(await client.importSkills({ ...settings, ...batch })).results
        : importKeepingUnseen(client, { ...settings, ...batch }),
  );
}

async function read({ kind, tree }: Source, folder: Folder, held: Iterable<string> = []) {
  const files: { path: string; bytes: Uint8Array; executable: boolean }[] = [];
  const rest = await readSkillFiles(tree, folder, { add: true, held }, ({ path, bytes, mode }) => {
    // A folder's modes cannot be seen. This guess stands only for a file that the skill does not have yet.
    const executable = kind === "zip" ? isExecutable(mode) : String.fromCharCode(...bytes.subarray(0, 2)) === "#!";
    files.push({ path, bytes, executable });
  });
  return { ...rest, files };
}

async function pack(source: Source, folder: Folder, held?: ReadonlySet<string>): Promise<Packed> {
  const { files, notes, unread, withheld } = await read(source, folder, held);
  const inputs = files.map(async ({ bytes, ...file }) => ({
    ...file,
    encoding: "BASE64" as const,
    content: await toBase64(bytes),
  }));
  return {
    notes,
    unread,
    filtered: true,
    withholds: withheld.length > 0,
    size: sumBy(files, ({ bytes }) => bytes.length),
    files: await Promise.all(inputs),
  };
}

/** Equal for identical copies. One that cannot be read is like no other. */
function fingerprint(source: Source, folder: Folder): Promise<string> {
  const digest = (content: Uint8Array | string) => bytesToHex(sha256(content));
  return read(source, folder).then(
    ({ files }) => digest(JSON.stringify(files.map(({ bytes, ...rest }) => [rest, digest(bytes)]))),
    () => folder.source,
  );
}

function toBase64(bytes: Uint8Array): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(new Blob([bytes as Uint8Array<ArrayBuffer>]));
  });
}
