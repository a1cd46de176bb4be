import PQueue from "p-queue";
import { type Caller, requireRole } from "../../access/caller.js";
import { refuse } from "../../errors/refusal.js";
import { uploadLimits } from "../../folder/upload/upload-limits.js";
import { readScanRecords, readUploadSources } from "../../store/scan-records.js";
import { parseScopedId } from "../skill-ids.js";
import type { ImportResult } from "./import-result.js";
import { SKILLS_AT_ONCE } from "./import-skill.js";
import { isInAny, isWithin, joinPath } from "./locations.js";
import { reconcileGone } from "./reconcile-gone.js";
import { checkCount, checkPath, type OriginInput, startUpload } from "./upload-origin.js";

interface PruneRequest extends OriginInput {
  origin: string;
  keep: readonly string[];
  unread: readonly string[];
}

/** Archives the skills of an origin that its tree no longer holds. */
export async function pruneSkills(caller: Caller, request: PruneRequest): Promise<ImportResult[]> {
  requireRole(caller, "EDITOR", "Pruning skills");
  if (!request.origin.trim()) refuse("INVALID_INPUT", "Give the origin whose skills have gone.");
  // An empty tree is far more often a failed checkout than a wish to archive everything.
  if (request.keep.length === 0) refuse("INVALID_INPUT", "No skill was found, so nothing is archived.");
  checkCount("unread folders", request.unread, uploadLimits.namesakes);
  for (const folder of request.unread) checkPath(folder);
  const kept = new Set(request.keep.map((id) => parseScopedId(id, caller.user)));
  const { project } = caller;
  const uploader = await startUpload(caller, request);

  const unread = new Set(request.unread.map((folder) => joinPath(uploader.path, folder)));
  const gone = (await readUploadSources(project)).filter(
    ({ skillId, origin, source }) =>
      origin === uploader.origin && isWithin(source, uploader.path) && !kept.has(skillId) && !isInAny(source, unread),
  );
  const records = await readScanRecords(
    project,
    gone.map(({ skillId }) => skillId),
  );
  const results = await new PQueue({ concurrency: SKILLS_AT_ONCE }).addAll(
    [...records.values()].map((record) => () => reconcileGone(project, uploader, record)),
  );
  return results.filter((result) => result !== undefined);
}
