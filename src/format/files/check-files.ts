import { type Problem, quote, refuse } from "../../errors/refusal.js";
import { describeSize } from "../../util/sizes.js";
import { limits } from "../limits.js";
import type { FileEntry } from "./files.js";
import { checkPathConflicts, SKILL_MD } from "./paths.js";

/** The rules that a skill's files obey together, however they came about. */
export function checkFiles(files: readonly FileEntry[]): void {
  checkFileCount(files.length);
  if (!files.some((file) => file.path === SKILL_MD)) {
    refuse("SKILL_MD_REQUIRED", "A skill needs a SKILL.md at its root. Add one.", { path: SKILL_MD });
  }
  checkSizes(files);
  checkPathConflicts(files.map((file) => file.path));
}

export function checkSizes(files: readonly FileEntry[]): void {
  let total = 0;
  for (const { path, size } of files) {
    if (size > limits.skillMdBytes) checkFileSize(path, size);
    total += size;
  }
  checkSkillSize(total);
}

export function checkFileCount(count: number): void {
  if (count <= limits.skillFiles) return;
  refuse("LIMIT_EXCEEDED", `${count} files is over the limit of ${limits.skillFiles} in a skill. Leave some out.`);
}

export function checkFileSize(path: string, size: number, details?: Pick<Problem, "editIndex">): void {
  const limit = path === SKILL_MD ? limits.skillMdBytes : limits.fileBytes;
  if (size <= limit) return;
  const message = `${quote(path)} would be ${size} bytes, over its limit of ${describeSize(limit)}. Split it into smaller files.`;
  refuse("LIMIT_EXCEEDED", message, { path, ...details });
}

export function checkSkillSize(size: number): void {
  if (size <= limits.skillBytes) return;
  const message = `The skill's files would pass the limit of ${describeSize(limits.skillBytes)} in all. Delete or shrink some.`;
  refuse("LIMIT_EXCEEDED", message);
}
