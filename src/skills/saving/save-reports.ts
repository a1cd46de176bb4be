import { sumBy } from "es-toolkit/math";
import type { FileDiff } from "../../format/diff/diff.js";
import type { FidelityReport } from "../../format/fidelity/check.js";
import { readerOf } from "../../format/files/files.js";
import type { Project } from "../../store/project.js";
import { diffFiles, type Spend } from "../diffs.js";
import { runHeavy } from "../run-heavy.js";
import type { SaveResult } from "./save.js";

// Worked out after the commit, and only when asked for, so neither holds up a save or its push.

export async function diffOfSave(
  project: Project,
  { version, basedOn, content }: SaveResult,
  spend: Spend,
): Promise<FileDiff[]> {
  if (version?.redacted) return [];
  return diffFiles(project, basedOn?.files ?? [], content.files, spend, readerOf(content, project.contents.read));
}

export async function fidelityOfSave(
  project: Project,
  { content, verbatimSource }: SaveResult,
  spend: Spend,
): Promise<FidelityReport | undefined> {
  if (verbatimSource === undefined) return undefined;
  const bytes = verbatimSource.length + sumBy(content.files, ({ size }) => size);
  spend(bytes);
  const read = readerOf(content, project.contents.read);
  const files = await Promise.all(content.files.map(async (file) => ({ path: file.path, bytes: await read(file) })));
  return runHeavy(project, bytes, "checkFidelity", verbatimSource, files);
}
