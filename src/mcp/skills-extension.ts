import { ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import type { Skill } from "@modelcontextprotocol/server/ext/skills";
import { SKILL_MD } from "../format/files/files.js";
import { judgeStrictly, tooLargeToServe, type Verdict } from "../format/skill-md/strict-format.js";
import { nameOf } from "../skills/skill-ids.js";
import { skillMdOf } from "../skills/versions.js";
import { throwRedacted } from "../store/contents.js";
import type { Project } from "../store/project.js";
import type { Version } from "../store/records.js";
import { contentCache } from "../util/content-cache.js";
import type { Connection } from "./connection.js";
import { readablePage } from "./readable.js";
import { requireFile, SKILLS_PER_PAGE } from "./resources.js";
import { fileUri } from "./uris.js";

// The Skills extension. It may serve only skills that keep strictly to the Agent Skills format, since hosts
// verify them. The others are still there as resources and through the tools.

/** A save is live at once, and each agent sees its own versions. */
const UNCACHED = { ttlMs: 0, cacheScope: "private" };

/** Kept by digest, so that a listing need not read the files again. */
const verdicts = contentCache<Verdict>(8, (verdict) => 2 * JSON.stringify(verdict).length);

export async function listSkillEntries(connection: Connection, cursor: string | undefined) {
  const { page, ...next } = await readablePage(connection, cursor, SKILLS_PER_PAGE);
  const entries = await Promise.all(page.map((version) => entryOf(connection.caller.project, version)));
  return { skills: entries.filter((entry) => typeof entry !== "string"), ...next, ...UNCACHED };
}

export async function getSkillEntry(connection: Connection, uri: string) {
  const { version, file } = await requireFile(connection, uri);
  const entry = file.path === SKILL_MD ? await entryOf(connection.caller.project, version) : `it is not a ${SKILL_MD}`;
  if (typeof entry !== "string") return { skill: entry, ...UNCACHED };
  const message = `The Skills extension cannot serve ${uri}: ${entry}. Load the skill with the Skill tool instead.`;
  throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
}

async function entryOf({ contents }: Project, version: Version): Promise<Skill | string> {
  const { skillId, files } = version;
  const verdict = tooLargeToServe(files) ?? (await judge(contents, version));
  if (typeof verdict === "string") return verdict;
  const resources = files.map(({ path, digest, size }) => ({ uri: fileUri(skillId, path), digest, size }));
  return { uri: fileUri(skillId, SKILL_MD), ...verdict, resources };
}

async function judge(contents: Project["contents"], version: Version): Promise<Verdict> {
  const file = skillMdOf(version) ?? throwRedacted();
  const key = `${contents.cacheEpoch} ${version.skillId} ${file.digest}`;
  const verdict = verdicts.get(key) ?? (await judgeStrictly(nameOf(version.skillId), await contents.read(file)));
  verdicts.set(key, verdict);
  return verdict;
}
