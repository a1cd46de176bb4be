import { accepted } from "../client/skillwire-error.js";
import type { CheckCode } from "../format/checks/finding.js";
import { failedChecks } from "../format/failed-checks.js";
import { type ApiOptions, connect } from "./shared/connect.js";
import { describeLabels } from "./shared/describe.js";
import { describeFailures, describePlaced } from "./shared/findings.js";
import { findVersion, found } from "./shared/look-up.js";
import { RevertToVersionDocument } from "./shared/operations.generated.js";
import { report, warn } from "./shared/output.js";

export async function revert(
  skillId: string,
  name: string,
  options: ApiOptions & { message?: string; allow?: CheckCode[] },
): Promise<void> {
  const client = await connect(options);
  const { id, number: toVersion } = await findVersion(client, skillId, name);
  const input = { skillId, toVersion, changeSummary: options.message, allow: options.allow };
  const { revertSkill } = await client.request(RevertToVersionDocument, { input });
  const failures = failedChecks(revertSkill.userErrors);
  if (failures.length > 0) throw new Error(`Nothing was saved. ${describeFailures(failures)}`);
  const { saved, version, warnings } = accepted(revertSkill);
  for (const warning of warnings) warn(`warning: ${describePlaced(warning)}`);
  const { number, skill } = found(version, id);
  const labels = skill.labels.length > 0 ? ` Its labels have not moved: ${describeLabels(skill.labels)}.` : "";
  const sentence = saved
    ? `Reverted ${id} to version ${toVersion}, saved as version ${number}.${labels}`
    : `Nothing was saved: the latest version of ${id}, ${number}, already matches version ${toVersion}.`;
  report(options, { id, toVersion, saved, version: number }, sentence);
}
