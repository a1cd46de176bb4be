import { uniqBy } from "es-toolkit/array";
import { useState } from "react";
import { type CheckCode, needsMaintainer } from "../../format/checks/finding.js";
import { checksOf, type FailedCheck, failedChecks, type UserError } from "../../format/failed-checks.js";

type Payload = { userErrors: readonly UserError[] };
type Save<Result> = (allow: CheckCode[]) => Promise<Result>;

const keyOf = ({ check, path, line, message }: FailedCheck) => JSON.stringify([check, path, line, message]);

/** The findings of a dialog's save, and which of them the person has allowed. `previewed` are those of its dry run. */
export function useChecks(previewed: readonly FailedCheck[] = []) {
  const [refused, setRefused] = useState<readonly FailedCheck[]>([]);
  const [accepted, setAccepted] = useState<readonly FailedCheck[]>([]);
  const findings = uniqBy([...previewed, ...refused], keyOf);
  const acceptedKeys = new Set(accepted.map(keyOf));
  const open = (some: readonly FailedCheck[]) => some.filter((finding) => !acceptedKeys.has(keyOf(finding)));
  const openChecks = checksOf(open(findings));

  return {
    findings,
    allowed: checksOf(findings).filter((check) => !openChecks.includes(check)),
    blocked: open(previewed).length > 0,
    onAllow(check: CheckCode, allowed: boolean) {
      const others = accepted.filter((finding) => finding.check !== check);
      setAccepted(allowed ? [...others, ...findings.filter((finding) => finding.check === check)] : others);
    },
    /** The API allows a whole check, so this tries without first. A tick then covers only what the person saw. */
    async save<Result extends Payload>(save: Save<Result>): Promise<Result> {
      const result = await save([]);
      const found = failedChecks(result.userErrors);
      setRefused(found);
      if (open(found).length > 0) throw new Error("Nothing was saved, because of the findings above.");
      return found.length > 0 ? save(checksOf(found)) : result;
    },
  };
}

/** A refused dry run has no diff, so it is made again with its findings allowed, if this person may allow them. */
export async function previewPastChecks<Result extends Payload>(dryRun: Save<Result>, isMaintainer: boolean) {
  const first = await dryRun([]);
  const findings = failedChecks(first.userErrors);
  const checks = checksOf(findings);
  const mayAllow = checks.length > 0 && (isMaintainer || !checks.some(needsMaintainer));
  return { ...(mayAllow ? await dryRun(checks) : first), findings };
}
