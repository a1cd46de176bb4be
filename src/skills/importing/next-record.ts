import { fingerprintOf } from "../../folder/survey.js";
import { type FileEntry, sameFiles } from "../../format/files/files.js";
import type { ScanRecord } from "../../store/records.js";
import { committedSide, type Found } from "./found.js";

const SUPERSEDED_KEPT = 100;
const DRAFTS_KEPT = 20;

/** What to remember of a folder whose import took the skill's files from `before` to `after`. */
export function nextRecord(
  found: Found,
  before: readonly FileEntry[],
  after: readonly FileEntry[],
  othersDrafts: ScanRecord["drafts"],
): ScanRecord {
  const { skillId, files, location, importer } = found;
  const record = found.owns ? found.record : undefined;
  const { checkout, origin } = importer;
  const drafts = [...othersDrafts, ...(found.uncommitted && checkout !== null ? [{ checkout, files }] : [])];
  const fresh = {
    skillId,
    ...location,
    files: committedSide(found)?.files ?? record?.files ?? [],
    drafts: drafts.slice(-DRAFTS_KEPT).map(({ checkout, files }) => ({ checkout, files })),
    archivePosition: null,
    uploaded: origin !== null,
  };
  if (!importer.anonymous || !record) return { ...fresh, supersededCopies: [] };
  // Nothing says which copy of the folder is newer. But if this one has taken in a save from the server, the copy that
  // was imported before it lacks that save. It is noted as superseded, since importing it again would undo the save.
  const overtakes = !sameFiles(before, record.files) && sameFiles(after, files);
  const supersededCopies = [...record.supersededCopies, ...(overtakes ? [fingerprintOf(record.files)] : [])];
  return { ...fresh, supersededCopies: supersededCopies.slice(-SUPERSEDED_KEPT) };
}
