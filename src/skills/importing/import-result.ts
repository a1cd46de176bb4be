import type { Warning } from "../../format/files/files.js";

export interface NameClash {
  /** Whose the skill is, with no advice. */
  reason: string;
  /** Set if that is another origin. */
  origin: string | null;
}

export interface ImportResult {
  source: string;
  outcome: "CREATED" | "UPDATED" | "UNCHANGED" | "ARCHIVED" | "CONFLICT" | "SKIPPED";
  skillId?: string | undefined;
  duplicateOf?: string | undefined;
  /** Set when the name is that of a skill which is not this folder's own. */
  clash?: NameClash | undefined;
  retryAfterSeconds?: number | undefined;
  /** Paths that the skill has and the upload lacks, when the sender may be holding them back. */
  needs?: string[] | undefined;
  /** Set when the label that was asked for could not be put on this copy. */
  unlabeled?: boolean | undefined;
  message?: string | undefined;
  /** Those of the version that was saved, or would be. */
  warnings?: Warning[] | undefined;
}
