import type { Remote } from "./remote.js";
import type { Report, Result } from "./report.js";
import type { SyncState } from "./state.js";

/** What every step of one run works with. */
export interface Sync {
  state: SyncState;
  remote: Remote;
  report: Report;
  push: boolean;
  add: boolean;
  force: boolean;
}

/** "again": something moved while the step was under way, or the step leads on to another. */
export type Step = Result | "current" | "again";
