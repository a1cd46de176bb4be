import { once } from "es-toolkit/function";
import { ignoredByRules } from "../../folder/ignore-rules.js";
import { whyLeftOut } from "../../folder/left-out.js";
import type { FoundSkill } from "../../folder/scan.js";
import { shareEventLoop } from "../../folder/share-event-loop.js";
import { checkFileCount, checkFiles } from "../../format/check-files.js";
import { decodeContent, type FileInput } from "../../format/file-input.js";
import { byPath, describeFile, type FileEntry } from "../../format/files.js";
import { limits } from "../../format/limits.js";
import { parsePath, tidyPath } from "../../format/paths.js";
import { quote } from "../../format/refusal.js";

export interface UploadedFolder {
  source: string;
  files: readonly FileInput[];
  unread: readonly string[];
  filtered: boolean;
  withholds: boolean;
  uncommitted: boolean;
}

/** Reads an upload as a scan reads a folder. It leaves out what a scan would, whether or not the sender did. */
export function readerOfUpload(folder: UploadedFolder): FoundSkill["read"] {
  const decoded = once(() => decode(folder));
  return async (held) => {
    const { files, blobs, notes, ignored } = await decoded();
    const withheld = [...ignored].filter((path) => !held?.has(path));
    const kept = files.filter(({ path }) => !ignored.has(path) || held?.has(path));
    checkFiles(kept);
    return {
      files: kept,
      blobs,
      withheld,
      notes: [...notes, ...withheld.map((path) => `Left out ${quote(path)}: its .gitignore excludes it.`)],
      unread: folder.unread.map(tidyPath),
      uncommitted: folder.uncommitted,
    };
  };
}

async function decode({ files: inputs, filtered }: UploadedFolder) {
  checkFileCount(inputs.length);
  const files: FileEntry[] = [];
  const blobs = new Map<string, Buffer>();
  const byItsPath = new Map<string, Buffer>();
  const notes: string[] = [];
  for (const input of inputs) {
    await shareEventLoop();
    const reason = tidyPath(input.path).split("/", limits.pathDepth).map(whyLeftOut).find(Boolean);
    if (reason) {
      notes.push(`Left out ${quote(input.path)}: ${reason}.`);
      continue;
    }
    const path = parsePath(input.path);
    const bytes = decodeContent(path, input);
    const file = describeFile(path, bytes, input.executable ?? false);
    files.push(file);
    blobs.set(file.digest, bytes);
    byItsPath.set(path, bytes);
  }
  const ignored = ignoredByRules(filtered ? [] : [...byItsPath.keys()], (path) => byItsPath.get(path)?.toString());
  return { files: files.sort(byPath), blobs, notes, ignored };
}
