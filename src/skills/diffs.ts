import { sumBy } from "es-toolkit/math";
import { changedFiles, type FileDiff } from "../format/diff/diff.js";
import type { FileEntry, ReadBytes } from "../format/files/files.js";
import type { Project } from "../store/project.js";
import { runHeavy } from "./run-heavy.js";

/** Is told how many bytes will be read before they are, and may throw to stop it. */
export type Spend = (bytes: number) => void;

export async function diffFiles(
  project: Project,
  from: readonly FileEntry[],
  to: readonly FileEntry[],
  spend: Spend,
  read: ReadBytes = project.contents.read,
): Promise<FileDiff[]> {
  const changes = changedFiles(from, to);
  const bytes = sumBy(changes, ({ before, after }) => Math.max(before?.size ?? 0, after?.size ?? 0));
  spend(bytes);
  return Promise.all(
    changes.map(async ({ path, before, after }) => {
      const [old, next] = await Promise.all([before && read(before), after && read(after)]);
      return runHeavy(project, bytes, "diffFile", path, old, next, {
        before: before?.executable,
        after: after?.executable,
      });
    }),
  );
}
