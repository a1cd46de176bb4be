import { quote, Refusal } from "../../errors/refusal.js";
import { describeFile, type FileEntry, readerOf } from "../../format/files/files.js";
import { mergeFiles } from "../../format/merge/merge-files.js";
import { changesBetween, fileAt, type ListedFile, parentsOf, wrongBytes } from "./listed-version.js";
import { type LocalFolder, THEIR_COPY, THEY_DELETED } from "./local-folder.js";

const DELETED_NOTE = Buffer.from("This file was deleted on the server.\n");

/** How much of the server's side may go into the files that agents read: "files" is those with no local edit. */
export type Merging = "lines" | "files" | "nothing";

interface Sides {
  base: readonly ListedFile[];
  local: LocalFolder;
  theirs: readonly ListedFile[];
  /** By digest: the bytes of every file that the server changed, and of its base if lines are merged. */
  blobs: ReadonlyMap<string, Buffer>;
  merging: Merging;
}

/** What a folder holds once the server's changes join its edits. A file that cannot take them gets a copy beside it. */
export async function combine({ base, local, theirs, merging, ...sides }: Sides) {
  const blobs = new Map([...sides.blobs, ...local.blobs]);
  const unlike = new Set(changesBetween(local.files, theirs).map(({ path }) => path));
  const incoming = changesBetween(base, theirs).filter(({ path }) => unlike.has(path));
  const read = readerOf({ blobs }, ({ path }) => {
    throw wrongBytes(path);
  });
  const mergeWith = (others: readonly ListedFile[]) =>
    mergeFiles({ base: base.map(asEntry), ours: local.files, theirs: others.map(asEntry) }, read);

  let files: readonly ListedFile[] = local.files;
  let clashing = new Set(incoming.map(({ path }) => path));
  if (merging !== "nothing") {
    const mergeAllBut = async (paths: Set<string>) => {
      const clashes = ({ path }: ListedFile) => paths.has(path);
      return { ...(await mergeWith([...theirs.filter((file) => !clashes(file)), ...base.filter(clashes)])), paths };
    };
    const edited = merging === "files" ? changesBetween(base, local.files).map(({ path }) => path) : [];
    try {
      const merged = await mergeAllBut(new Set(edited)).catch((error) => {
        if (!(error instanceof Refusal)) throw error;
        return mergeAllBut(new Set([...edited, ...error.problems.flatMap(({ path }) => path ?? [])]));
      });
      ({ files, paths: clashing } = merged);
      for (const [digest, bytes] of merged.blobs) blobs.set(digest, bytes);
    } catch (error) {
      // The paths themselves clash, so every incoming file stays a copy.
      if (!(error instanceof Refusal)) throw error;
    }
  }

  const taken = new Set(files.map(({ path }) => path));
  const copies = incoming
    .filter(({ path }) => clashing.has(path))
    .map(({ path, after }): ListedFile => {
      if (after) return { ...after, path: besideFiles(path, taken) + THEIR_COPY };
      const note = describeFile(besideFiles(path, taken) + THEY_DELETED, DELETED_NOTE, false);
      blobs.set(note.digest, DELETED_NOTE);
      return note;
    });
  return { files: [...files, ...copies], blobs };
}

/** A path that runs through one of the folder's files is flattened. */
function besideFiles(path: string, files: ReadonlySet<string>): string {
  const blocked = parentsOf(path).some((parent) => files.has(parent));
  return blocked ? path.replaceAll("/", "--") : path;
}

/** Merging tells files apart by digest. Sizes are the server's to check, when the result is pushed. */
function asEntry(file: ListedFile): FileEntry {
  return { ...file, size: 0, shebang: false };
}

/** The path that a conflict's marker is about. */
export function settledBy(marker: string): string {
  return marker.slice(0, marker.lastIndexOf("."));
}

export function howToSettle(
  name: string,
  unsettled: readonly string[],
  base: readonly ListedFile[],
  local: readonly ListedFile[],
): string {
  const steps = unsettled.map((copy) => {
    const [theirs, ours] = [quote(`${name}/${copy}`), quote(`${name}/${settledBy(copy)}`)];
    if (fileAt(base, settledBy(copy)) && !fileAt(local, settledBy(copy))) {
      return `To delete ${ours} for everyone, delete ${theirs} too, and sync with --push. To keep it, rename the copy to ${ours}.`;
    }
    return copy.endsWith(THEIR_COPY)
      ? `Make ${ours} what it should be (the server's text is in ${theirs}), then delete ${theirs}.`
      : `The server has no ${ours}: keep it (--add sends it again) or delete it, then delete ${theirs}.`;
  });
  return `Both sides are kept, and nothing of this skill is sent until you settle it. ${steps.join(" ")}`;
}
