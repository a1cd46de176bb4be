import { type FileSet, type ReadBytes, sameFiles } from "../../format/files.js";
import { Refusal } from "../../format/refusal.js";
import type { Project } from "../../store/project.js";
import type { Version } from "../../store/records.js";
import type { Found } from "./found.js";
import { inLineEndingsOf } from "./line-endings.js";
import { mergeWithStore } from "./merge-with-store.js";

/**
 * What the working copy that imported uncommitted changes will hold once it has pulled this commit. As that copy's
 * base, it lets the copy take them back later. Undefined if the commit has those changes, or has replaced them.
 */
export async function carryUncommitted(
  project: Project,
  found: Found,
  latest: Version,
  read: ReadBytes,
): Promise<FileSet | undefined> {
  const { record, importer } = found;
  if (!found.owns || found.uncommitted || importer.takeOver) return undefined;
  if (!record?.uncommitted || record.uncommitted.checkout === importer.checkout) return undefined;
  try {
    const sides = { base: record.files, disk: found, latest: { ...latest, files: record.uncommitted.files } };
    const carried = await mergeWithStore(project, sides, read, "");
    const { files } = await inLineEndingsOf(found.files, carried, (file) => found.blobs.get(file.digest) ?? read(file));
    return sameFiles(files, found.files) ? undefined : carried;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
