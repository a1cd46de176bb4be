import { sumBy } from "es-toolkit/math";
import PQueue from "p-queue";
import type { Client } from "../../client/create-client.js";
import { quote } from "../../errors/refusal.js";
import type { FileBytes } from "../../folder/write-skill-folder.js";
import { digestOf, type FileEntry } from "../../format/files/files.js";
import { MiB } from "../../util/sizes.js";
import { DownloadAllDocument, DownloadListDocument, DownloadOneDocument } from "./operations.generated.js";

/** A larger version comes one file to a reply. */
const WHOLE_BYTES = 8 * MiB;
const FILES_AT_ONCE = 4;

type WantedFile = Pick<FileEntry, "path" | "size" | "digest" | "executable">;

/** All of a version's files. */
export async function downloadVersion(client: Client, skillId: string, number: number) {
  const listed = (await client.request(DownloadListDocument, { id: skillId, number })).skill?.version;
  if (!listed || listed.redacted) throw new Error(`${skillId}@${number} does not exist, or has been redacted.`);
  return downloadFiles(client, { skillId, number, files: listed.files }, listed.files);
}

/** Some files of a version that is already listed, each checked against its digest. */
export async function downloadFiles(
  client: Client,
  { skillId, number, files }: { skillId: string; number: number; files: readonly WantedFile[] },
  wanted: readonly WantedFile[],
): Promise<(FileBytes & { bytes: Buffer; digest: string })[]> {
  const version = { id: skillId, number };
  const mostOfIt = wanted.length * 2 > files.length && sumBy(files, ({ size }) => size) <= WHOLE_BYTES;
  const whole = mostOfIt ? (await client.request(DownloadAllDocument, version)).skill?.version?.files : undefined;
  const fetched = new Map(whole?.map(({ path, base64 }) => [path, base64]));

  return new PQueue({ concurrency: FILES_AT_ONCE }).addAll(
    wanted.map(({ path, digest, executable }) => async () => {
      const base64 =
        fetched.get(path) ??
        (await client.request(DownloadOneDocument, { ...version, path })).skill?.version?.file?.base64;
      if (typeof base64 !== "string") throw new Error(`${skillId}@${number} no longer has ${quote(path)}.`);
      const bytes = Buffer.from(base64, "base64");
      if (digestOf(bytes) !== digest) throw new Error(`${quote(path)} of ${skillId}@${number} did not arrive intact.`);
      return { path, bytes, digest, executable };
    }),
  );
}
