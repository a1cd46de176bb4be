import { SERVICE } from "../../access/caller.js";
import type { Draft } from "../../store/draft.js";
import type { Actor } from "../../store/records.js";

/** All that differs between a scan of the skills directory and an upload. */
export interface Importer {
  /** Null for the skills directory. */
  origin: string | null;
  /** Set when nothing tells one copy of the folders from another, or which is newer. */
  anonymous: boolean;
  revision: string | null;
  /** The working copy that the files were read in. */
  checkout: string | null;
  actor: Actor;
  changeSummary: string | null;
  takeOver: boolean;
  dryRun: boolean;
  /** How to try once more, as a message says it. */
  again: string;
  /** Counts a save against the caller's rate. */
  spend(): void;
  /** Refuses if a newer commit of this folder has been imported. Inside a write, pass its draft too. */
  checkNotOlder(source: string, draft?: Draft): Promise<void>;
}

export const SKILLS_DIRECTORY: Importer = {
  origin: null,
  anonymous: false,
  revision: null,
  checkout: null,
  actor: SERVICE,
  changeSummary: null,
  takeOver: false,
  dryRun: false,
  again: "refresh",
  spend() {},
  async checkNotOlder() {},
};
