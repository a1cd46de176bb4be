import { noop } from "es-toolkit/function";
import { acknowledgeMemory, choicePosition, type Followed, follow, versionFollowed } from "../agents/following.js";
import { quote } from "../errors/refusal.js";
import { SKILL_MD } from "../format/files/files.js";
import { diffFiles } from "../skills/diffs.js";
import { readSkillMd, skillOf } from "../skills/versions.js";
import { formatCursor } from "../store/cursor.js";
import type { Project } from "../store/project.js";
import type { Agent, Load, Version } from "../store/records.js";
import { agentOf, type Connection } from "./connection.js";
import { archivePosition, lastDeliveredVersion } from "./last-delivered.js";
import type { ToolReply } from "./tools/tool.js";
import { describeDiffs } from "./wording.js";

const LONGEST_PATCH = 10_000;

/**
 * What a host without memory blocks must be told along with a tool's reply: the text of the skills that it asked to
 * load, and each change to a loaded skill since the cursor that it acknowledged. Telling it acknowledges them.
 */
export async function takeNotices(connection: Connection, { loaded, saved }: ToolReply): Promise<string[]> {
  const { caller, hooks, agentId } = connection;
  const { project } = caller;
  const { head, activity } = project.view;
  const agent = agentOf(connection);
  if (agent.loads.length === 0) return [];
  const acknowledged = activity.get(agentId)?.acknowledged ?? 0;
  let isBehind = false;

  // Each reads the view before its first wait, so all of them describe the moment of `head`.
  const noticeOf = async (load: Load): Promise<string | undefined> => {
    const skill = skillOf(project, load);
    const followed = follow(agent, load, skill);
    if (!followed) {
      const leavePosition = skill.archived ? await archivePosition(project, agent, skill) : choicePosition(agent, load);
      if (leavePosition <= acknowledged) return undefined;
      isBehind = true;
      const reason = skill.archived ? "was archived" : "has no version with the label that you follow";
      return `Notice: ${load.skillId} ${reason}. Stop following its instructions.`;
    }
    isBehind ||= followed.since > acknowledged;
    if (loaded?.has(load.skillId)) return wholeText(project, await versionFollowed(project, followed));
    if (followed.since <= acknowledged) return undefined;
    const isOwnSave = saved?.skillId === load.skillId && saved.number === followed.number;
    return describeChange(project, agent, followed, { acknowledged, isOwnSave });
  };

  const notices = await Promise.all(agent.loads.map(noticeOf));
  if (isBehind) {
    try {
      await hooks.runWrite(() => acknowledgeMemory(caller, { agentId, cursor: formatCursor(head) }));
    } catch (error) {
      // No harm is done: the agent gets the same notices with its next call.
      hooks.explain(error);
    }
  }
  return notices.filter((notice) => notice !== undefined);
}

async function describeChange(
  project: Project,
  agent: Agent,
  followed: Followed,
  { acknowledged, isOwnSave }: { acknowledged: number; isOwnSave: boolean },
): Promise<string | undefined> {
  const after = await versionFollowed(project, followed);
  const before = await lastDeliveredVersion(project, agent, followed, acknowledged);
  const subject = `Notice: your loaded skill ${after.skillId}`;
  if (!before)
    return `${subject} is now at version ${after.number}. Follow this text.\n\n${await wholeText(project, after)}`;
  if (before.number === after.number) return undefined;
  if (isOwnSave && before.number === after.number - 1)
    return `${subject} is now at version ${after.number}, which you just saved.`;

  const diffs = await diffFiles(project, before.files, after.files, noop);
  const rewrite = diffs.find(({ path, patch }) => path === SKILL_MD && (patch?.length ?? Infinity) > LONGEST_PATCH);
  const summary = after.changeSummary ? ` (${quote(after.changeSummary)})` : "";
  return [
    `${subject} changed from version ${before.number} to version ${after.number}${summary}. Follow it as it now reads.`,
    describeDiffs(diffs.filter((diff) => diff !== rewrite)),
    rewrite && (await wholeText(project, after)),
  ]
    .filter(Boolean)
    .join("\n\n");
}

async function wholeText({ contents }: Project, version: Version): Promise<string> {
  return `# Skill: ${version.skillId} (version ${version.number})\n${await readSkillMd(version, contents.read)}`;
}
