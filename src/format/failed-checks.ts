// The API's failed checks, as the dashboard and the command line tell a person of them.
import type { CheckCode } from "./checks/finding.js";

export interface FailedCheck {
  check: CheckCode;
  path: string | null;
  line: number | null;
  /** What is wrong, without the API's advice on overriding. */
  message: string;
}

export type UserError = Omit<FailedCheck, "check"> & { check: CheckCode | null };

export function failedChecks(userErrors: readonly UserError[]): FailedCheck[] {
  return userErrors.flatMap(({ check, path, line, message }) => (check ? { check, path, line, message } : []));
}

export function checksOf(failures: readonly FailedCheck[]): CheckCode[] {
  return [...new Set(failures.map(({ check }) => check))];
}
