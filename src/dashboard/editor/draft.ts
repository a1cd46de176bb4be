import { useSyncExternalStore } from "react";
import { useSession } from "../live/session.js";
import { basePath } from "../shell/base-path.js";

/** `text` is exactly what will be saved. Null deletes the file. */
export interface DraftFile {
  path: string;
  text: string | null;
  executable?: boolean;
}

export interface Draft {
  /** The version that `files` were written against. It means nothing while there are none. */
  base: number;
  files: DraftFile[];
  summary: string;
  /** The document being ported. */
  source: string;
  /** The parent's version that this draft merges by hand. */
  upstream?: number;
}

export const NO_DRAFT: Draft = { base: 0, files: [], summary: "", source: "" };

/** Lays changes over the draft as it is at that moment. */
export type ChangeDraft = (change: Partial<Draft> | ((draft: Draft) => Partial<Draft>)) => void;

/** Drafts are kept in memory too, so one that is too big for the browser's storage survives leaving the editor. */
const drafts = new Map<string, Draft>();
const unstored = new Set<string>();
const changes = new EventTarget();

addEventListener("beforeunload", (event) => unstored.size > 0 && event.preventDefault());

function read(key: string): Draft {
  const draft: Draft = drafts.get(key) ?? { ...NO_DRAFT, ...JSON.parse(sessionStorage.getItem(key) ?? "{}") };
  drafts.set(key, draft);
  return draft;
}

function write(key: string, draft: Draft): void {
  drafts.set(key, draft);
  unstored.delete(key);
  try {
    const { files, summary, source, upstream } = draft;
    if (files.length > 0 || summary || source || upstream) sessionStorage.setItem(key, JSON.stringify(draft));
    else sessionStorage.removeItem(key);
  } catch {
    unstored.add(key);
  }
  changes.dispatchEvent(new Event("change"));
}

function subscribe(listener: () => void): () => void {
  changes.addEventListener("change", listener);
  return () => changes.removeEventListener("change", listener);
}

export function useDraft(skillId: string): { draft: Draft; change: ChangeDraft; stored: boolean } {
  const { project, user } = useSession().viewer;
  const key = `skillwire.draft${basePath} ${JSON.stringify([project, user, skillId])}`;
  return {
    draft: useSyncExternalStore(subscribe, () => read(key)),
    change: (change) => write(key, { ...read(key), ...(typeof change === "function" ? change(read(key)) : change) }),
    stored: !unstored.has(key),
  };
}
