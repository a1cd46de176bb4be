import type { CheckCode } from "../../format/checks/finding.js";
import type { ApiOptions } from "../shared/connect.js";
import { printReport } from "./report.js";

export interface CheckOptions extends ApiOptions {
  stored?: boolean;
  allow?: CheckCode[];
  add?: boolean;
  followLinks?: boolean;
}

export async function check(path: string | undefined, options: CheckOptions): Promise<void> {
  if (Boolean(options.stored) === (path !== undefined)) {
    throw new Error("Give either a folder or zip to check, or --stored to check what the server holds.");
  }
  const checked =
    path === undefined
      ? await (await import("./check-stored.js")).checkStored(options)
      : await (await import("./check-path.js")).checkPath(path, options);
  printReport(checked, options);
}
