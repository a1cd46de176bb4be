import type { Caller } from "../../access/caller.js";
import { refuse } from "../../errors/refusal.js";
import { describeFile, type ReadBytes } from "../../format/files/files.js";
import { renameSkillMd } from "../../format/skill-md/rename-skill-md.js";
import type { Table } from "../../store/apply-step.js";
import type { Skill, Version, VersionRef } from "../../store/records.js";
import { requireEditable } from "../guards.js";
import { nameOf } from "../skill-ids.js";
import { findVersion, readMetadata, requireVersion, skillMdOf } from "../versions.js";
import { mergeOnto, type Side, sideOf } from "./merging.js";
import type { Content, Target } from "./prepare-version.js";

interface MergeRequest {
  expectedVersion?: number | null | undefined;
  upstreamVersion?: number | null | undefined;
}

export async function contentOfMerge(caller: Caller, request: MergeRequest, at: Target): Promise<Content> {
  const { skillId, skills, read, draft } = at;
  const skill = requireEditable(caller, skillId, skills, request.expectedVersion);
  const { latest } = skill;
  const { parent, merged } = requireParent(caller, skill, skills);
  const upstream = { skillId: parent.id, number: parent.latest.number };
  if (request.upstreamVersion != null && request.upstreamVersion !== upstream.number) {
    refuse(
      "VERSION_CONFLICT",
      `The parent is at version ${upstream.number}, not ${request.upstreamVersion}. Preview the merge again, and retry with upstreamVersion ${upstream.number} if you still want it.`,
    );
  }
  // The summary is read by people who may not see the parent, so it does not name it.
  const merge = { kind: "MERGE", upstream, changeSummary: `Merged upstream version ${upstream.number}` } as const;
  if (upstream.number === merged.number) return { ...sideOf(latest), ...merge };

  const byHand = `Bring in what you want of the parent's version ${upstream.number} with updateSkill, passing upstreamVersion ${upstream.number}.`;
  const base = await findVersion(caller.project, parent, merged.number, draft);
  if (!base || base.redacted)
    refuse("MERGE_CONFLICT", `The parent's version that was last merged has been redacted. ${byHand}`);
  // With all three sides under the copy's name, the name is no change at all.
  const { name } = (await readMetadata(latest, read)).frontmatter;
  const rename = (version: Version) => renamedCopy(version, typeof name === "string" ? name : nameOf(skillId), read);
  const sides = { base: await rename(base), ours: await rename(parent.latest) };
  return { ...(await mergeOnto(caller.project, latest, sides, read, byHand)), ...merge };
}

export async function upstreamMergedByHand(
  caller: Caller,
  skill: Skill,
  skills: Table<Skill>,
  number: number,
): Promise<VersionRef> {
  const { parent } = requireParent(caller, skill, skills);
  await requireVersion(caller.project, parent, number);
  return { skillId: parent.id, number };
}

/** A version as it would stand in another skill: the same but for the frontmatter's name. */
export async function renamedCopy(version: Version, name: string, read: ReadBytes): Promise<Side> {
  const original = skillMdOf(version);
  if (!original) return sideOf(version);
  const bytes = renameSkillMd(await read(original), name);
  const renamed = describeFile(original.path, bytes, original.executable);
  const files = version.files.map((file) => (file === original ? renamed : file));
  return { files, blobs: new Map([[renamed.digest, bytes]]), config: version.config };
}

function requireParent(
  caller: Caller,
  { id, latest }: Skill,
  skills: Table<Skill>,
): { parent: Skill; merged: VersionRef } {
  const merged =
    latest.upstream ?? refuse("INVALID_INPUT", `${id} does not extend another skill, so it has no upstream.`);
  const parent = skills.get(merged.skillId);
  if (parent && caller.audience.seesSkill(parent)) return { parent, merged };
  return refuse("NOT_FOUND", `${id} has no upstream that you can see. Ask whoever created it, or an admin, to merge.`);
}
