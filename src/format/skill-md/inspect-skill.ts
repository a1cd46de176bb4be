import { placementWarnings } from "../files/file-kinds.js";
import { type FileEntry, SKILL_MD, type Warning } from "../files/files.js";
import { portabilityWarnings } from "../files/portable-names.js";
import { missingLinkWarnings } from "./missing-links.js";
import { parseSkillMd, type SkillMd } from "./skill-md.js";
import { judgeStrictly, tooLargeToServe } from "./strict-format.js";

/** Every other warning about SKILL.md already names a fault for which strict readers drop the skill. */
const TOLERATED = new Set(["CURLY_QUOTES", "DESCRIPTION_COMMENT"]);
/** The SDK's reasons quote values, which may be of any length. */
const LONGEST_REASON = 300;

/** Parses a skill's SKILL.md, and gathers the warnings for all its files. It reads no other file. */
export async function inspectSkill(name: string, skillMd: Buffer, files: readonly FileEntry[]): Promise<SkillMd> {
  const parsed = parseSkillMd(skillMd, name);
  const explained = parsed.warnings.some(({ code }) => !TOLERATED.has(code));
  const verdict = tooLargeToServe(files) ?? (explained || !name ? undefined : await judgeStrictly(name, skillMd));
  const warnings = [
    ...parsed.warnings,
    ...hostWarnings(name, skillMd),
    ...(typeof verdict === "string" ? [notListed(verdict)] : []),
    ...missingLinkWarnings(skillMd, files),
    ...placementWarnings(files),
    ...portabilityWarnings(name, files),
  ];
  return { ...parsed, warnings };
}

function hostWarnings(name: string, skillMd: Buffer): Warning[] {
  const warnings: Warning[] = [];
  if (skillMd.toString("utf8", 0, 3) === "\uFEFF") {
    const message = "Codex skips a skill that starts with a byte-order mark. Save it as UTF-8 without one.";
    warnings.push({ code: "BYTE_ORDER_MARK", message, path: SKILL_MD, line: 1 });
  }
  if (name === "synced") {
    const message = 'Claude Code keeps the name "synced" for itself, and skips a skill that has it. Use another name.';
    warnings.push({ code: "NAME_RESERVED", message });
  }
  return warnings;
}

function notListed(reason: string): Warning {
  const message = `MCP's skills/list leaves this skill out until this is put right: ${reason.slice(0, LONGEST_REASON).toWellFormed()}.`;
  return { code: "NOT_IN_SKILLS_LIST", message, path: SKILL_MD };
}
