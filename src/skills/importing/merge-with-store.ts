import { Refusal, refuse } from "../../errors/refusal.js";
import { type FileEntry, type FileSet, type ReadBytes, readerOf, sameFiles } from "../../format/files/files.js";
import { lineEndingOf } from "../../format/files/line-endings.js";
import type { Project } from "../../store/project.js";
import type { Version } from "../../store/records.js";
import { mergeOnto } from "../saving/merging.js";
import { inLineEndingsOf } from "./line-endings.js";

interface Sides {
  /** What the last import read. */
  base: readonly FileEntry[];
  disk: FileSet;
  latest: Version;
}

/** Lays what changed on disk since the last import over the latest version. `advice` ends a conflict's message. */
export async function mergeWithStore(
  project: Project,
  sides: Sides,
  read: ReadBytes,
  advice: string,
): Promise<FileSet> {
  const { disk, latest } = sides;
  const stored = new Set(latest.files.map(({ digest }) => digest));
  const find = (file: FileEntry) =>
    disk.blobs.get(file.digest) ?? (stored.has(file.digest) ? read(file) : project.contents.find(file));

  // Git may check a file out with either line ending, so all sides take the stored ones before they are compared.
  const base = await inLineEndingsOf(latest.files, { files: sides.base, blobs: new Map() }, find);
  const ours = await inLineEndingsOf(latest.files, await inLineEndingsOf(sides.base, disk, find), find);
  const readIfKept: ReadBytes = async (file) =>
    (await find(file)) ?? refuse("MERGE_CONFLICT", `What ${file.path} was at the last scan has been redacted.`);
  const { config } = latest;
  const merged = sameFiles(latest.files, base.files)
    ? ours
    : await mergeOnto(project, latest, { base: { ...base, config }, ours: { ...ours, config } }, readIfKept).catch(
        (error) => explainConflict(error, advice),
      );

  // A script does not run with CRLF, so there the change to LF is a real fix.
  const scripts = disk.files.filter(({ shebang, digest }) => {
    const bytes = shebang && disk.blobs.get(digest);
    return bytes && !stored.has(digest) && lineEndingOf(bytes) === "LF";
  });
  return inLineEndingsOf(scripts, merged, readerOf(merged, readIfKept));
}

function explainConflict(error: unknown, advice: string): never {
  if (!(error instanceof Refusal)) throw error;
  const places = error.problems.map(({ path, excerpts, message }) =>
    path ? `${path}${excerpts?.[0] ? ` (line ${excerpts[0].line})` : ""}.` : message,
  );
  return refuse(
    "MERGE_CONFLICT",
    `Changed both on disk and in the store, and they conflict: ${places.join(" ")} Both are left as they are. ${advice}`,
  );
}
