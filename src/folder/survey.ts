import { Refusal } from "../errors/refusal.js";
import { digestOf, type FileEntry } from "../format/files/files.js";
import type { SkillFolder } from "./read-skill-folder.js";
import type { FoundSkill } from "./scan.js";

/** There is no `folder` if it could not be read, and `notes` then say why. */
export type Surveyed = FoundSkill & { fingerprint: string; folder?: Omit<SkillFolder, "blobs">; notes: string[] };

/** Reads a skill and lets go of its bytes, since naming needs to know them all first. */
export async function survey(found: FoundSkill): Promise<Surveyed> {
  try {
    const { blobs, ...folder } = await found.read();
    return { ...found, fingerprint: fingerprintOf(folder.files), folder, notes: folder.notes };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { ...found, fingerprint: found.source, notes: [error.message] };
  }
}

export function fingerprintOf(files: readonly FileEntry[]): string {
  return digestOf(JSON.stringify(files.map(({ path, digest, executable }) => [path, digest, executable])));
}
