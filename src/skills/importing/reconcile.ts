import { posix } from "node:path";
import { once } from "es-toolkit/function";
import { Refusal, refuse } from "../../errors/refusal.js";
import { fingerprintOf } from "../../folder/survey.js";
import { type FileSet, type ReadBytes, readerOf, sameFiles } from "../../format/files/files.js";
import type { Draft } from "../../store/draft.js";
import type { Project } from "../../store/project.js";
import type { Skill } from "../../store/records.js";
import { EMPTY_CONFIG } from "../saving/config.js";
import { planAndCommit } from "../saving/plan-and-commit.js";
import { type Metadata, readMetadata } from "../versions.js";
import { type CarriedDraft, carryDrafts } from "./carry-drafts.js";
import { baseOf, type Found } from "./found.js";
import type { ImportResult, NameClash } from "./import-result.js";
import { TOP } from "./locations.js";
import { mergeWithStore } from "./merge-with-store.js";
import { nextRecord } from "./next-record.js";
import { describeClash, isIdenticalCopy, waysOutOfClash } from "./ownership.js";

// An import compares the disk and the store with what it last read, so it can tell which side changed.

type Verdict = Pick<ImportResult, "outcome" | "message" | "warnings" | "clash">;

const DRAFT_ADVICE =
  " The store has changes that another working copy imported before committing them. Import from there again, or drop them with --take-over.";

interface Plan {
  /** Nothing is written, not even the skill's record. */
  leaves?: boolean;
  clash?: NameClash;
  restores?: boolean;
  /** The next version, if the disk calls for one. */
  next?: FileSet & Metadata;
  carried?: CarriedDraft[];
}

/** Whether the folder is just as its record has it, so that its bytes need not be read. */
export function isUntouched(found: Omit<Found, "blobs">): boolean {
  const { record, owns, importer, location, files, committed } = found;
  if (!owns || record?.archivePosition !== null) return false;
  const inPlace = record.origin === location.origin && record.source === location.source;
  const commit = found.uncommitted ? (committed?.files ?? record.files) : files;
  return inPlace && sameFiles(baseOf(record, importer), files) && sameFiles(record.files, commit);
}

export async function reconcileFound(project: Project, found: Found): Promise<Verdict> {
  const { skillId, importer, record } = found;
  // A bad SKILL.md is a skill to skip, which is the caller's to report. What is refused after this is a conflict.
  await readMetadata(found, readerOf(found, project.contents.read));
  if (found.owns && importer.anonymous && record?.supersededCopies.includes(fingerprintOf(found.files))) {
    const message = "Left alone: this copy was imported before, and lacks later saves. To go back to it, revert.";
    return { outcome: "UNCHANGED", message };
  }
  const spendOnce = once(importer.spend);
  try {
    return await planAndCommit(project, skillId, {
      plan: (skills, read) => planImport(project, skills.get(skillId), found, read),
      settle(plan) {
        if (importer.dryRun || plan.leaves) return verdictOf(project.view.skills.get(skillId), found, plan);
        if (plan.next) spendOnce();
        return undefined;
      },
      async commit(draft, plan) {
        await importer.checkNotOlder(found.location.source, draft);
        return commitImport(draft, found, await plan());
      },
    });
  } catch (error) {
    if (error instanceof Refusal) return { outcome: "CONFLICT", message: error.message };
    throw error;
  }
}

async function planImport(project: Project, skill: Skill | undefined, found: Found, read: ReadBytes): Promise<Plan> {
  const { importer, record, owns } = found;
  const { again, takeOver } = importer;
  const isCopy = skill !== undefined && !owns && (await isIdenticalCopy(project, skill, found));
  // Identical files are a true common base, so an upload adopts a skill that has no owner, and merges from there on.
  if (isCopy && !takeOver && (record || importer.origin === null)) return { leaves: true };
  await importer.checkNotOlder(found.location.source);

  const versionOf = async ({ files, blobs }: FileSet) => ({
    files,
    blobs,
    ...(await readMetadata({ skillId: found.skillId, files }, readerOf({ blobs }, read))),
  });
  if (!skill) return { next: await versionOf(found) };
  if (!owns && !isCopy && !takeOver) return { leaves: true, clash: describeClash(skill, found) };

  const { latest } = skill;
  const restores = skill.archived && record?.archivePosition != null && record.archivePosition > skill.restorePosition;
  // A copy or a move of the owner's folder merges from the owner's base, and so keeps the saves made since. Any other
  // folder that takes the skill over gets the latest version as its base, which makes the merge a replacement.
  const hasBase = record && (owns || isCopy || (record.uploaded && record.origin === importer.origin));
  const base = hasBase ? baseOf(record, importer) : latest.files;
  const draftedElsewhere = hasBase && record.drafts.some(({ files }) => files !== base);
  const advice = `Make them agree there, then ${again}.${draftedElsewhere ? DRAFT_ADVICE : ""}`;
  const merged = await mergeWithStore(project, { base, disk: found, latest }, read, advice);
  const carried = await carryDrafts(project, found, latest, read);
  if (sameFiles(merged.files, latest.files)) return { restores, carried };
  if (skill.archived && !restores)
    refuse("ARCHIVED", `It differs on disk, but is archived. Restore it, then ${again}.`);
  if (skill.locked) refuse("LOCKED", `It differs on disk, but is locked. Unlock it, then ${again}.`);
  return { restores, carried, next: await versionOf(merged) };
}

function commitImport(draft: Draft, found: Found, plan: Plan): Verdict {
  const { skillId, importer, record } = found;
  const { origin, actor } = importer;
  const skill = draft.skills.get(skillId);
  if (plan.leaves) return verdictOf(skill, found, plan);
  const { config = EMPTY_CONFIG, upstream = null, files: before = [] } = skill?.latest ?? {};
  if (skill && plan.restores) draft.record(actor, { kind: "RESTORED", skillId, version: skill.latest.number });
  if (plan.next) {
    const folder = found.source === TOP && origin !== null ? posix.basename(found.location.source) : found.source;
    draft.addBlobs(plan.next);
    draft.saveVersion(actor, {
      skillId,
      description: plan.next.description,
      files: plan.next.files,
      config,
      upstream,
      changeSummary: importer.changeSummary ?? `Imported from ${folder}`,
      importedFrom: origin ? { origin, revision: found.uncommitted ? null : importer.revision } : null,
    });
  }
  // The disk's side is the base of the next merge, so its bytes are kept even where no version holds them.
  // Those that were there last time are stored already, or were redacted and must not come back.
  const known = new Set(record?.files.map(({ digest }) => digest));
  const { carried = [] } = plan;
  for (const { files, blobs } of [found, ...(found.committed ? [found.committed] : []), ...carried]) {
    draft.addBlobs({ blobs, files: files.filter(({ digest }) => !known.has(digest)) });
  }
  draft.scanRecords.set(skillId, nextRecord(found, before, plan.next?.files ?? before, carried));
  return verdictOf(skill, found, plan);
}

function verdictOf(existing: Skill | undefined, found: Found, { leaves, clash, restores, next }: Plan): Verdict {
  if (clash) return { outcome: "CONFLICT", clash, message: `${clash.reason} ${waysOutOfClash(found)}` };
  const { owns, record } = found;
  const warnings = next?.warnings;
  if (!existing) return { outcome: "CREATED", warnings };
  if (restores) return { outcome: "UPDATED", warnings, message: "Restored, since it is back on disk." };
  const isClaimed = !leaves && (!owns || (next !== undefined && record?.uploaded && record.origin === null));
  const message = isClaimed ? "It belongs to this origin now." : undefined;
  return { outcome: next ? "UPDATED" : "UNCHANGED", warnings, message };
}
