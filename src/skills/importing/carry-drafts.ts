import { Refusal } from "../../errors/refusal.js";
import { type FileSet, type ReadBytes, sameFiles } from "../../format/files/files.js";
import type { Project } from "../../store/project.js";
import type { Version } from "../../store/records.js";
import { committedSide, type Found } from "./found.js";
import { inLineEndingsOf } from "./line-endings.js";
import { mergeWithStore } from "./merge-with-store.js";

export type CarriedDraft = FileSet & { checkout: string };

/**
 * What the other working copies that imported uncommitted changes will hold once they have pulled this commit. As their
 * bases, these let them take the changes back later. Changes that the commit has, or has replaced, are dropped.
 */
export async function carryDrafts(
  project: Project,
  found: Found,
  latest: Version,
  read: ReadBytes,
): Promise<CarriedDraft[]> {
  const { record, importer } = found;
  if (!record || !found.owns) return [];
  const commit = committedSide(found);
  const drafts = importer.takeOver ? record.drafts.slice(0, -1) : record.drafts;
  const carried: CarriedDraft[] = [];
  for (const { checkout, files } of drafts.filter((draft) => draft.checkout !== importer.checkout)) {
    try {
      const sides = commit && { base: record.files, disk: commit, latest: { ...latest, files } };
      const pulled = sides ? await mergeWithStore(project, sides, read, "") : { files, blobs: new Map() };
      const model = commit?.files ?? [];
      const aligned = await inLineEndingsOf(model, pulled, (file) => commit?.blobs.get(file.digest) ?? read(file));
      if (!sameFiles(aligned.files, model)) carried.push({ ...pulled, checkout });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }
  return carried;
}
