import { isUtf8 } from "node:buffer";
import { crc32 } from "node:zlib";
import yauzl, { type Entry, type ZipFile } from "yauzl";
import { Refusal, refuse } from "../../errors/refusal.js";
import { describeFailure } from "../../errors/system-errors.js";
import type { ReadableTree } from "../readable-tree.js";
import { checkEntryCount, ZipIndex } from "./zip-index.js";

const UTF8_FLAG = 0x800;
const UNICODE_PATH_FIELD = 0x7075;

/** A zip under the scanning rules. Nothing is unpacked until it is read, and nothing is ever written. */
export class ZipTree extends ZipIndex<Entry> implements ReadableTree {
  private constructor(private readonly zip: ZipFile) {
    super();
  }

  static async open(path: string): Promise<ZipTree> {
    let zip: ZipFile | undefined;
    try {
      // Left to decode names, yauzl gives up on the whole zip at the first that it dislikes.
      zip = await yauzl.openPromise(path, { autoClose: false, decodeStrings: false });
      return await new ZipTree(zip).index();
    } catch (error) {
      zip?.close();
      if (error instanceof Refusal) throw error;
      return refuse("INVALID_INPUT", `${path} could not be read as a zip: ${describeFailure(error)}`);
    }
  }

  close(): void {
    this.zip.close();
  }

  measure(realPath: string): { size: number; mode: number } {
    const entry = this.file(realPath);
    return { size: entry.uncompressedSize, mode: modeOf(entry) };
  }

  async read(realPath: string): Promise<Buffer> {
    const entry = this.file(realPath);
    if (entry.isEncrypted()) refuse("INVALID_INPUT", "The zip is encrypted. Unpack it, and import the folder.");
    // yauzl stops a stream as soon as it passes the size that was measured, but checks no sum.
    const bytes = await this.zip
      .openReadStreamPromise(entry)
      .then(async (stream) => Buffer.concat(await stream.toArray()))
      .catch((error: Error) => refuse("INVALID_INPUT", `${nameOf(entry)} could not be unpacked: ${error.message}.`));
    if (crc32(bytes) !== entry.crc32) refuse("INVALID_INPUT", `${nameOf(entry)} is damaged: its checksum is wrong.`);
    return bytes;
  }

  private async index(): Promise<this> {
    checkEntryCount(this.zip.entryCount);
    for await (const entry of this.zip.eachEntry()) {
      const nameBytes = entry.fileNameLength + entry.extraFieldLength + entry.fileCommentLength;
      this.addEntry(
        {
          name: nameOf(entry),
          mode: modeOf(entry),
          unpackedBytes: entry.uncompressedSize,
          nameBytes,
          legacyName: legacyNameOf(entry),
        },
        entry,
      );
    }
    return this;
  }
}

/** macOS writes UTF-8 without saying so. Other unmarked names are in the format's own code page, 437. */
function nameOf({ generalPurposeBitFlag, fileNameRaw, extraFields }: Entry): string {
  const flags = generalPurposeBitFlag | (isUtf8(fileNameRaw) ? UTF8_FLAG : 0);
  return yauzl.getFileNameLowLevel(flags, fileNameRaw, extraFields, false);
}

/** Info-ZIP's field holds the name in UTF-8, after a version and a checksum of the name that it stands for. */
function legacyNameOf({ fileNameRaw, extraFields }: Entry): Buffer | undefined {
  const hasUnicodeForm = extraFields.some(
    ({ id, data }) => id === UNICODE_PATH_FIELD && data.length > 5 && data.readUInt32LE(1) === crc32(fileNameRaw),
  );
  return hasUnicodeForm || isUtf8(fileNameRaw) ? undefined : fileNameRaw;
}

function modeOf({ externalFileAttributes }: Entry): number {
  return externalFileAttributes >>> 16;
}
