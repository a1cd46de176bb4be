import type { Caller } from "../../access/caller.js";
import { refuse } from "../../errors/refusal.js";
import { applyChanges, type Changes } from "../../format/edits/changes.js";
import type { JsonObject } from "../../store/records.js";
import { requireEditable } from "../guards.js";
import { requireVersion } from "../versions.js";
import { parseConfig } from "./config.js";
import { mergeOnto, sideOf } from "./merging.js";
import { type SaveRequest, type SaveResult, save } from "./save.js";
import { upstreamMergedByHand } from "./upstream.js";

interface UpdateRequest extends SaveRequest, Changes {
  config?: JsonObject | null | undefined;
  expectedVersion?: number | null | undefined;
  baseVersion?: number | null | undefined;
  upstreamVersion?: number | null | undefined;
}

export function updateSkill(caller: Caller, request: UpdateRequest): Promise<SaveResult> {
  const { expectedVersion, baseVersion, upstreamVersion } = request;
  return save(caller, "update", request, async (skillId, skills, read) => {
    if (expectedVersion != null && baseVersion != null) {
      refuse(
        "INVALID_INPUT",
        "Give expectedVersion to fail if the skill has moved, or baseVersion to merge, but not both.",
      );
    }
    const skill = requireEditable(caller, skillId, skills, expectedVersion);
    const { latest } = skill;
    const upstream =
      upstreamVersion == null ? latest.upstream : await upstreamMergedByHand(caller, skill, skills, upstreamVersion);
    const base = baseVersion == null ? latest : await requireVersion(caller.project, skill, baseVersion);
    const config = parseConfig(request.config) ?? base.config;
    const ours = { ...(await applyChanges(base.files, request, read)), config };
    return {
      ...(base === latest ? ours : await mergeOnto(caller.project, latest, { base: sideOf(base), ours }, read)),
      upstream,
    };
  });
}
