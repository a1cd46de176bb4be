import type { Caller } from "../../access/caller.js";
import { Refusal } from "../../errors/refusal.js";
import { type FileSet, sameFiles } from "../../format/files/files.js";
import type { Project } from "../../store/project.js";
import type { Skill, Version } from "../../store/records.js";
import { setLabel } from "../labels.js";
import { findVersion } from "../versions.js";
import type { ImportResult } from "./importer.js";
import { inLineEndingsOf } from "./line-endings.js";

const VERSIONS_SEARCHED = 100;

/**
 * Puts the label on the version that holds just what was imported. A label releases text to agents, so an import never
 * gives it to a save that the origin has not seen, and never undoes a move that someone made since.
 */
export async function labelImport(
  caller: Caller,
  label: string,
  skill: Skill,
  imported: FileSet,
): Promise<Pick<ImportResult, "message" | "unlabeled">> {
  const { same: version, lastImported } = await searchHistory(caller.project, skill, imported);
  const current = skill.labels.get(label);
  if (!version) {
    if (current && lastImported && current.version.number >= lastImported.number) return {};
    const message = `Not labeled ${label}, since version ${skill.latest.number} also holds saves that this copy lacks. Bring them into the copy, or review that version and label it.`;
    return { message, unlabeled: true };
  }
  if (current?.version.number === version.number) return {};
  if (current && current.movePosition > version.position) {
    return { message: `${label} stays on version ${current.version.number}, where it was moved since this copy came.` };
  }
  try {
    const expectedVersion = current?.version.number ?? 0;
    await setLabel(caller, { skillId: skill.id, label, version: version.number, expectedVersion });
    return { message: `Version ${version.number} is now ${label}.` };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { message: `Not labeled ${label}: ${error.message}`, unlabeled: true };
  }
}

async function searchHistory(project: Project, skill: Skill, imported: FileSet) {
  let lastImported: Version | undefined;
  const oldest = Math.max(1, skill.latest.number - VERSIONS_SEARCHED + 1);
  for (let number = skill.latest.number; number >= oldest; number--) {
    const version = await findVersion(project, skill, number);
    if (version?.importedFrom) lastImported ??= version;
    if (version?.files.length !== imported.files.length) continue;
    const { files } = await inLineEndingsOf(version.files, imported, (file) => project.contents.find(file));
    if (sameFiles(files, version.files)) return { same: version, lastImported };
  }
  return { same: undefined, lastImported };
}
