import { Refusal } from "../../errors/refusal.js";
import { sameFiles } from "../../format/files/files.js";
import type { Draft } from "../../store/draft.js";
import type { Project } from "../../store/project.js";
import type { ScanRecord, Skill } from "../../store/records.js";
import { EMPTY_CONFIG } from "../saving/config.js";
import type { ImportResult } from "./import-result.js";
import type { Importer } from "./importer.js";
import { inLineEndingsOf } from "./line-endings.js";

/** Archives a skill whose folder has gone, unless that would lose something. */
export async function reconcileGone(
  project: Project,
  importer: Importer,
  record: ScanRecord,
): Promise<ImportResult | undefined> {
  const { skillId, source } = record;
  // Archived by an earlier scan. If someone has restored it since, they want it kept.
  if (record.archivePosition !== null) return undefined;

  const archive = async (draft?: Draft): Promise<ImportResult | undefined> => {
    const skill = (draft ?? project.view).skills.get(skillId);
    if (!skill || skill.archived) return undefined;
    await importer.checkNotOlder(source, draft);
    const reason = await reasonToKeep(project, skill, record);
    if (reason) {
      return {
        source,
        skillId,
        outcome: "CONFLICT",
        message: `Gone from disk, but kept, since it ${reason}. If it should go, archive it yourself.`,
      };
    }
    if (draft) {
      const { position } = draft.record(importer.actor, { kind: "ARCHIVED", skillId, version: skill.latest.number });
      draft.scanRecords.set(skillId, { ...record, archivePosition: position });
    }
    return { source, skillId, outcome: "ARCHIVED", message: "Gone from disk." };
  };

  return (importer.dryRun ? archive() : project.write(archive)).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    return { source, skillId, outcome: "CONFLICT", message: error.message };
  });
}

async function reasonToKeep({ contents }: Project, skill: Skill, record: ScanRecord): Promise<string | undefined> {
  if (skill.locked) return "is locked";
  if (skill.labels.size > 0) return "is labeled";
  const { files, config } = skill.latest;
  const base = await inLineEndingsOf(files, { files: record.files, blobs: new Map() }, (file) => contents.find(file));
  return sameFiles(files, base.files) && config === EMPTY_CONFIG ? undefined : "holds changes that the disk never had";
}
