import { resolve } from "node:path";
import { Refusal } from "../../errors/refusal.js";
import { whyNoSkills } from "../../folder/find-skills.js";
import { toName } from "../../folder/naming.js";
import { openSource } from "../../folder/open-source.js";
import type { FoundSkill } from "../../folder/scan.js";
import { contentFindings } from "../../format/checks/content.js";
import { SKILL_MD } from "../../format/files/files.js";
import { checkNewNames } from "../../format/files/paths.js";
import { inspectSkill } from "../../format/skill-md/inspect-skill.js";
import type { CheckOptions } from "./check.js";
import type { Checked } from "./report.js";

/** Reads what an import would send, and checks each skill as a server checks a new one. */
export async function checkPath(
  path: string,
  { data, add = false, followLinks = false }: CheckOptions,
): Promise<Checked> {
  const source = await openSource(path, { exclude: [resolve(data)], add, followLinks });
  try {
    if (source.skills.length === 0) throw new Error(`There are no skills in ${path}. ${whyNoSkills(source.skipped)}`);
    const checked: Checked = { skills: source.skills.length, findings: [], warnings: [], errors: [] };
    const subjectOf = ({ source }: { source: string }) => (source === "." ? path : source);
    for (const found of source.skills) {
      const skill = subjectOf(found);
      try {
        await checkSkill(found, skill, checked);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        checked.errors.push({ skill, message: error.message });
      }
    }
    for (const skipped of source.skipped) {
      const note = { skill: subjectOf(skipped), message: skipped.message };
      if (skipped.byRule) checked.warnings.push({ ...note, code: "LEFT_OUT" });
      else checked.errors.push(note);
    }
    return checked;
  } finally {
    source.close();
  }
}

async function checkSkill(found: FoundSkill, skill: string, checked: Checked): Promise<void> {
  const { files, blobs, notes } = await found.read();
  const contents = files.map(({ path, digest }) => ({ path, after: blobs.get(digest) as Buffer }));
  const { findings, warnings } = contentFindings(contents);
  checked.findings.push(...findings.map((finding) => ({ skill, ...finding })));

  checkNewNames(files);
  const skillMd = contents.find(({ path }) => path === SKILL_MD)?.after as Buffer;
  const inspected = await inspectSkill(toName(found.folderName), skillMd, files);
  const leftOut = notes.map((message) => ({ code: "LEFT_OUT", message }));
  checked.warnings.push(...[...warnings, ...inspected.warnings, ...leftOut].map((warning) => ({ skill, ...warning })));
}
