import { type FileKind, isRunnable, kindOf } from "../../format/files/file-kinds.js";
import type { FileEntry } from "../../format/files/files.js";
import { EMPTY_CONFIG } from "../../skills/saving/config.js";
import { scopeOf } from "../../skills/skill-ids.js";
import { readSkillMd } from "../../skills/versions.js";
import { requireReadable } from "../readable.js";
import type { Tool } from "./tool.js";

const GROUPS: [FileKind, string][] = [
  ["REFERENCE", "Reference files"],
  ["DATA", "Data files"],
  ["OTHER", "Other files"],
];

export const getSkillTool: Tool<{ skill_id: string; version?: number }> = async (connection, args) => {
  const { skill, version } = await requireReadable(connection, args.skill_id, args.version);
  const { number, config, files } = version;
  const lines = [
    `${skill.id}, version ${number}`,
    number !== skill.latest.number && `Edits apply to the latest, which is ${skill.latest.number}.`,
    scopeOf(skill.id) === "BUILTIN" && "Read-only: to change it, extend it with create_skill.",
    skill.locked && "Locked: it takes no new version.",
    config !== EMPTY_CONFIG && `Config: ${config}`,
    ...GROUPS.map(([kind, heading]) => {
      const group = files.filter(({ path }) => kindOf(path) === kind);
      return group.length > 0 && `${heading}:\n${group.map(describeFile).join("\n")}`;
    }),
  ];
  const skillMd = await readSkillMd(version, connection.caller.project.contents.read);
  return { text: `${lines.filter(Boolean).join("\n")}\n\nSKILL.md:\n${skillMd}` };
};

function describeFile(file: FileEntry): string {
  return `- ${file.path} (${file.size} bytes${isRunnable(file) ? ", runnable" : ""})`;
}
