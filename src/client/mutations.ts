import * as api from "./operations.generated.js";
import type { Transport } from "./transport.js";
import type { TypedDocument } from "./typed-document.js";

/** One method for each mutation. It takes the input and gives the payload, with any refusal in `userErrors`. */
export function mutationsOf({ request }: Transport) {
  function method<Data, Input>(document: TypedDocument<Data, { input: Input }>) {
    return async (input: Input) => Object.values((await request(document, { input })) as object)[0] as Data[keyof Data];
  }
  return {
    createSkill: method(api.CreateSkillDocument),
    updateSkill: method(api.UpdateSkillDocument),
    revertSkill: method(api.RevertSkillDocument),
    mergeUpstream: method(api.MergeUpstreamDocument),
    setLabel: method(api.SetLabelDocument),
    removeLabel: method(api.RemoveLabelDocument),
    lockSkill: method(api.LockSkillDocument),
    unlockSkill: method(api.UnlockSkillDocument),
    archiveSkill: method(api.ArchiveSkillDocument),
    restoreSkill: method(api.RestoreSkillDocument),
    redactVersions: method(api.RedactVersionsDocument),
    importSkills: method(api.ImportSkillsDocument),
    pruneSkills: method(api.PruneSkillsDocument),
    registerAgent: method(api.RegisterAgentDocument),
    loadSkills: method(api.LoadSkillsDocument),
    unloadSkills: method(api.UnloadSkillsDocument),
    acknowledgeMemory: method(api.AcknowledgeMemoryDocument),
    deleteAgent: method(api.DeleteAgentDocument),
    createToken: method(api.CreateTokenDocument),
    createProject: method(api.CreateProjectDocument),
    revokeToken: method(api.RevokeTokenDocument),
    refreshSkills: async () => (await request(api.RefreshSkillsDocument)).refreshSkills,
  };
}
