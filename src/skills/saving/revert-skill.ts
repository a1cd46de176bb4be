import type { Caller } from "../../access/caller.js";
import { requireEditable } from "../guards.js";
import { requireVersion } from "../versions.js";
import { sideOf } from "./merging.js";
import { type SaveRequest, type SaveResult, save } from "./save.js";

interface RevertRequest extends SaveRequest {
  toVersion: number;
  expectedVersion?: number | null | undefined;
}

export function revertSkill(caller: Caller, request: RevertRequest): Promise<SaveResult> {
  return save(caller, "revert", request, async (skillId, skills) => {
    const skill = requireEditable(caller, skillId, skills, request.expectedVersion);
    const target = await requireVersion(caller.project, skill, request.toVersion);
    // Its upstream comes back too, so that a merge which this undoes can be made again.
    return { ...sideOf(target), upstream: target.upstream, summary: `Reverted to version ${target.number}` };
  });
}
