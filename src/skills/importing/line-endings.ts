import { describeFile, type FileEntry, type FileSet } from "../../format/files/files.js";
import { withLineEndingsOf } from "../../format/files/line-endings.js";
import type { PromiseOrValue } from "../../util/promise-or-value.js";

/** Gives undefined for bytes that have been redacted. */
type FindBytes = (file: FileEntry) => PromiseOrValue<Buffer | undefined>;

/** The same files, each in the line endings of the file that `models` has at its path. */
export async function inLineEndingsOf(models: readonly FileEntry[], set: FileSet, find: FindBytes): Promise<FileSet> {
  const modelAt = new Map(models.map((model) => [model.path, model]));
  const files: FileEntry[] = [];
  const blobs = new Map(set.blobs);
  for (const file of set.files) {
    const model = modelAt.get(file.path);
    const differs = model !== undefined && model.digest !== file.digest;
    const [modelBytes, bytes] = differs ? [await find(model), blobs.get(file.digest) ?? (await find(file))] : [];
    const converted = modelBytes && bytes && withLineEndingsOf(modelBytes, bytes);
    const result = converted && converted !== bytes ? describeFile(file.path, converted, file.executable) : file;
    if (converted && result !== file) blobs.set(result.digest, converted);
    files.push(result);
  }
  return { files, blobs };
}
