import { changedFiles } from "../../../format/diff/diff.js";
import { type FileSet, type ReadBytes, readerOf } from "../../../format/files/files.js";
import type { Version } from "../../../store/records.js";
import { scopeOf } from "../../skill-ids.js";
import { findVersion } from "../../versions.js";
import type { Target } from "../prepare-version.js";

export type Start = Pick<Version, "files" | "config">;

export interface Change {
  path: string;
  before?: Buffer | undefined;
  after?: Buffer | undefined;
}

/**
 * `start` is what the writer changed: the latest version, or for a new skill its parent. Text in any of `trusted` is not
 * the save's doing. A private parent is not among them, since nobody else has had the chance to see it.
 */
export async function startingPoints(
  upstream: Version["upstream"],
  previous: Version | undefined,
  { project, skills, draft }: Omit<Target, "skillId">,
): Promise<{ start: Start | undefined; trusted: Start[] }> {
  const parent = upstream && upstream.number > (previous?.upstream?.number ?? 0) && skills.get(upstream.skillId);
  const inherited = parent ? await findVersion(project, parent, upstream.number, draft) : undefined;
  const shared = inherited && scopeOf(inherited.skillId) !== "USER" ? inherited : undefined;
  return { start: previous ?? inherited, trusted: [previous, shared].filter((version) => version !== undefined) };
}

export function readChanges(start: Start | undefined, result: FileSet, stored: ReadBytes): Promise<Change[]> {
  const read = readerOf(result, stored);
  return Promise.all(
    changedFiles(start?.files ?? [], result.files)
      .filter(({ before, after }) => before?.digest !== after?.digest)
      .map(async ({ path, before, after }) => {
        const [old, next] = await Promise.all([before && read(before), after && read(after)]);
        return { path, before: old, after: next };
      }),
  );
}

export function sizeOf({ before, after }: Change): number {
  return (before?.length ?? 0) + (after?.length ?? 0);
}
