import { refuse } from "../errors/refusal.js";
import { type FileEntry, type ReadBytes, SKILL_MD, type Warning } from "../format/files/files.js";
import { inspectSkill } from "../format/skill-md/inspect-skill.js";
import type { Draft } from "../store/draft.js";
import type { Project } from "../store/project.js";
import type { JsonObject, Skill, Version } from "../store/records.js";
import { type PromiseOrValue, whenReady } from "../util/promise-or-value.js";
import type { Reader } from "./find-skill.js";
import { nameOf } from "./skill-ids.js";

/** Inside a write, pass its draft too. */
export async function findVersion(
  project: Project,
  skill: Skill,
  number: number,
  draft?: Draft,
): Promise<Version | undefined> {
  if (number === skill.latest.number) return skill.latest;
  if (number < 1 || number > skill.latest.number) return undefined;
  return draft?.savedVersion(skill.id, number) ?? project.contents.version({ skillId: skill.id, number });
}

/** A version whose contents can be used. */
export async function requireVersion(project: Project, skill: Skill, number: number, draft?: Draft): Promise<Version> {
  const version = (await findVersion(project, skill, number, draft)) ?? refuseMissingVersion(skill, number);
  if (version.redacted)
    refuse(
      "INVALID_INPUT",
      `Version ${number} of ${skill.id} was redacted. Use another; the latest is ${skill.latest.number}.`,
    );
  return version;
}

export function refuseMissingVersion({ id, latest }: Skill, number: number): never {
  return refuse("NOT_FOUND", `${id} has no version ${number}. Its latest is ${latest.number}.`, {
    latestVersion: latest.number,
  });
}

export function skillOf(project: Project, { skillId }: { skillId: string }): Skill {
  const skill = project.view.skills.get(skillId);
  if (!skill) throw new Error(`${skillId} is not in the view.`);
  return skill;
}

export async function upstreamOf(reader: Reader, { upstream }: Version): Promise<Version | undefined> {
  if (!upstream || !reader.audience.seesSkill(skillOf(reader.project, upstream))) return undefined;
  return reader.project.contents.version(upstream);
}

/** Undefined only for a redacted version. */
export function skillMdOf({ files }: { files: readonly FileEntry[] }): FileEntry | undefined {
  return files.find(({ path }) => path === SKILL_MD);
}

export function readSkillMd(version: Pick<Version, "files">, read: ReadBytes): PromiseOrValue<string> {
  const file = skillMdOf(version);
  return file ? whenReady(read(file), (bytes) => bytes.toString()) : "";
}

export interface Metadata {
  description: string;
  frontmatter: JsonObject;
  warnings: Warning[];
}

/** Parses a skill's SKILL.md, refusing one that cannot be saved, and gathers the warnings for all its files. */
export async function readMetadata(version: Pick<Version, "skillId" | "files">, read: ReadBytes): Promise<Metadata> {
  const file = skillMdOf(version);
  if (!file) return { description: "", frontmatter: {}, warnings: [] };
  const { description, frontmatter, warnings } = await inspectSkill(
    nameOf(version.skillId),
    await read(file),
    version.files,
  );
  return {
    // PostgreSQL cannot store NUL, and a description must read the same on every database.
    description: description.replaceAll("\0", ""),
    frontmatter,
    warnings,
  };
}
