import type { FileEntry, FileSet } from "../../format/files/files.js";
import type { ScanRecord } from "../../store/records.js";
import type { Importer } from "./importer.js";

/** A skill's folder as an import found it. */
export interface Found extends FileSet {
  importer: Importer;
  skillId: string;
  /** As the caller gave it. */
  source: string;
  /** What the skill's record knows this folder by. */
  location: Pick<ScanRecord, "origin" | "source">;
  /** It holds changes that its commit does not. */
  uncommitted: boolean;
  /** If so, what the commit holds, where that is known. */
  committed?: FileSet | undefined;
  /** The skill's record, if it has one, and whether that is this folder's own. */
  record: ScanRecord | undefined;
  owns: boolean;
}

/**
 * What this folder held when it was last imported. Changes that were not committed count as the base for their own
 * working copy alone. For every other they are like a save, so the next CI job does not undo them unless it
 * takes the skill over.
 */
export function baseOf({ files, drafts }: ScanRecord, { checkout, takeOver }: Importer): readonly FileEntry[] {
  return (
    (drafts.find((draft) => draft.checkout === checkout) ?? (takeOver ? drafts.at(-1) : undefined))?.files ?? files
  );
}

/** The folder as its commit has it, which is the base for every working copy that has no draft. */
export function committedSide(found: Found): FileSet | undefined {
  return found.uncommitted && found.importer.checkout !== null ? found.committed : found;
}
