import { BlobReader, type FileEntry, ZipReader } from "@zip.js/zip.js/lib/zip-core-native.js";
import { quote, Refusal, refuse } from "../../../errors/refusal.js";
import { ZipIndex } from "../../../folder/zip/zip-index.js";
import type { ChosenFile } from "./chosen-files.js";

/** Reads only the zip's index, and holds it to the limits of `skillwire import`. */
export async function openZip(file: File): Promise<ZipIndex<ChosenFile>> {
  const tree = new ZipIndex<ChosenFile>();
  // The page's policy allows no workers, and the tree reports unsafe names one by one.
  const zip = new ZipReader(new BlobReader(file), { useWebWorkers: false, filenameValidation: "tolerant" });
  try {
    for await (const entry of zip.getEntriesGenerator()) {
      const { filename, uncompressedSize: unpackedBytes } = entry;
      const mode = entry.externalFileAttributes >>> 16;
      const nameBytes = entry.rawFilename.length + entry.rawExtraField.length + entry.rawComment.length;
      const legacyName = entry.filenameUTF8 ? undefined : entry.rawFilename;
      tree.addEntry(
        { name: entry.directory ? `${filename}/` : filename, mode, unpackedBytes, nameBytes, legacyName },
        {
          measure: async () => ({ size: unpackedBytes, mode }),
          read: () => unpack(entry as FileEntry),
        },
      );
    }
  } catch (error) {
    if (error instanceof Refusal) throw error;
    refuse("INVALID_INPUT", `${quote(file.name)} could not be read as a zip: ${(error as Error).message}.`);
  }
  return tree;
}

/** Into just the room that the index claims, so an entry that lies about its size fails at once. */
async function unpack(entry: FileEntry): Promise<Uint8Array> {
  if (entry.encrypted) refuse("INVALID_INPUT", "The zip is encrypted. Unpack it, and import the folder.");
  const bytes = new Uint8Array(entry.uncompressedSize);
  let filled = 0;
  const write = (chunk: Uint8Array) => {
    bytes.set(chunk, filled);
    filled += chunk.length;
  };
  await entry.getData(new WritableStream({ write }), { checkCrc32: true });
  return bytes;
}
