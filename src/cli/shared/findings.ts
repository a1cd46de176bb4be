import { needsMaintainer } from "../../format/checks/finding.js";
import { checksOf, type FailedCheck } from "../../format/failed-checks.js";

export type Placed = Omit<FailedCheck, "check">;

/** Such as "SKILL.md:12: The message." */
export function describePlaced({ path, line, message }: Placed): string {
  return path ? `${path}${line ? `:${line}` : ""}: ${message}` : message;
}

export function describeFailure(failure: FailedCheck): string {
  return `${failure.check} in ${describePlaced(failure)}`;
}

export function howToAllow(failures: readonly FailedCheck[]): string {
  const checks = checksOf(failures);
  const who = checks.some(needsMaintainer) ? "a maintainer can" : "you can";
  return `To save it as it is, ${who} run this with --allow ${checks.join(" ")}.`;
}

export function describeFailures(failures: readonly FailedCheck[]): string {
  return [...failures.map(describeFailure), howToAllow(failures)].join(" ");
}
