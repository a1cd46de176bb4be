import { whyLeftOut } from "../../folder/left-out.js";
import type { FoundSkill } from "../../folder/scan.js";
import { shareEventLoop } from "../../folder/share-event-loop.js";
import { checkFileCount, checkFiles } from "../../format/check-files.js";
import { decodeContent, type FileInput } from "../../format/file-input.js";
import { byPath, describeFile, type FileEntry } from "../../format/files.js";
import { limits } from "../../format/limits.js";
import { parsePath, tidyPath } from "../../format/paths.js";
import { quote } from "../../format/refusal.js";

/** Leaves out what a scan would, whether or not the sender did. */
export async function readUploadedFiles(inputs: readonly FileInput[]): ReturnType<FoundSkill["read"]> {
  checkFileCount(inputs.length);
  const files: FileEntry[] = [];
  const blobs = new Map<string, Buffer>();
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
  }
  checkFiles(files.sort(byPath));
  return { files, blobs, notes, unread: [], withheld: [], uncommitted: false };
}
