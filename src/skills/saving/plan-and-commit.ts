import { type ReadBytes, readerOf } from "../../format/files/files.js";
import type { Table } from "../../store/apply-step.js";
import type { Draft } from "../../store/draft.js";
import type { Project } from "../../store/project.js";
import type { Skill } from "../../store/records.js";

/** `draft` is given when planning under the lock, where some versions are not in the database yet. */
export type Planner<Plan> = (skills: Table<Skill>, read: ReadBytes, draft?: Draft) => Promise<Plan>;

/** Work that takes longer than this would be felt by the project's other writers. */
const QUICK_MS = 25;
const TRIES_OUTSIDE_LOCK = 3;

/**
 * Works a change out before taking the project's lock. If the skill has moved by then, `commit` is handed a plan
 * made afresh under the lock, so no call fails for having raced. `settle` may answer early, with no write at all.
 */
export async function planAndCommit<Plan, Result extends object>(
  project: Project,
  skillId: string,
  steps: {
    plan: Planner<Plan>;
    settle?(plan: Plan): Result | undefined;
    commit(draft: Draft, plan: () => Plan | Promise<Plan>): Promise<Result>;
  },
): Promise<Result> {
  const { view, contents } = project;
  for (let tries = 1; ; tries++) {
    const [skill, cacheEpoch, startedAt] = [view.skills.get(skillId), contents.cacheEpoch, performance.now()];
    const early = await steps.plan(view.skills, contents.read);
    const tooSlowForLock = performance.now() - startedAt > QUICK_MS && tries < TRIES_OUTSIDE_LOCK;

    const result =
      steps.settle?.(early) ??
      (await project.write((draft) => {
        // A redaction may have deleted bytes that the plan counts on.
        if (draft.skills.get(skillId) === skill && contents.cacheEpoch === cacheEpoch)
          return steps.commit(draft, () => early);
        return tooSlowForLock
          ? undefined
          : steps.commit(draft, () => steps.plan(draft.skills, readerOf(draft, contents.read), draft));
      }));
    if (result) return result;
  }
}
