import { readerOf } from "../../format/files/files.js";
import type { Draft } from "../../store/draft.js";
import type { Project } from "../../store/project.js";
import type { Target } from "./prepare-version.js";

/** Work that takes longer than this would be felt by the project's other writers. */
const QUICK_MS = 25;
const TRIES_OUTSIDE_LOCK = 3;

/** Works out a change to a skill before the project's lock is taken, in such a way that no call fails for racing. */
export async function workAhead<T>(project: Project, skillId: string, work: (at: Target) => Promise<T>, tries = 1) {
  const { view, contents } = project;
  const [skill, cacheEpoch, startedAt] = [view.skills.get(skillId), contents.cacheEpoch, performance.now()];
  const result = await work({ project, skillId, skills: view.skills, read: contents.read });
  const tooSlowForLock = performance.now() - startedAt > QUICK_MS && tries < TRIES_OUTSIDE_LOCK;
  // A redaction starts a new epoch, and may have deleted bytes that the result counts on.
  const hasMoved = (draft: Draft) => draft.skills.get(skillId) !== skill || contents.cacheEpoch !== cacheEpoch;
  return {
    result,
    /** Whether to give up the lock and work ahead once more. */
    shouldStartOver: (draft: Draft) => tooSlowForLock && hasMoved(draft),
    /** The result, worked out again if the skill has moved. */
    resultUnderLock: (draft: Draft) =>
      hasMoved(draft)
        ? work({ project, skillId, skills: draft.skills, read: readerOf(draft, contents.read), draft })
        : result,
  };
}
