import { setArchived, setLocked } from "../../skills/change-skill.js";
import { redactVersions } from "../../skills/redact.js";
import type { Skill } from "../../store/records.js";
import { builder } from "../builder.js";
import { mutation } from "../mutation.js";
import { SkillType } from "../refs.js";
import { expectedVersion, skillId } from "../saving/saving.js";
import { type Payload, userErrorsField } from "../user-error.js";

export const SkillPayloadType = builder.objectRef<Payload<Skill>>("SkillPayload").implement({
  description: "The result of a change to a skill that saves no version.",
  fields: (t) => ({
    skill: t.field({
      description: "Null on an error.",
      type: SkillType,
      nullable: true,
      resolve: ({ result }) => result,
    }),
    userErrors: userErrorsField(t),
  }),
});

const skillInput = (name: string, description: string) =>
  builder.inputType(name, { description, fields: (t) => ({ skillId: skillId(t) }) });

mutation("lockSkill", {
  description: "Stops anyone from saving a new version. Maintainers only.",
  input: skillInput("LockSkillInput", "The skill to lock."),
  payload: SkillPayloadType,
  run: (caller, { skillId }) => setLocked(caller, skillId, true),
});

mutation("unlockSkill", {
  description: "Lets a locked skill take versions again. Maintainers only.",
  input: skillInput("UnlockSkillInput", "The skill to unlock."),
  payload: SkillPayloadType,
  run: (caller, { skillId }) => setLocked(caller, skillId, false),
});

mutation("archiveSkill", {
  description:
    "Takes a skill out of the catalogue and every agent's memory. A labeled or locked one takes a maintainer.",
  input: builder.inputType("ArchiveSkillInput", {
    description: "The skill to archive. Its history is kept.",
    fields: (t) => ({ skillId: skillId(t), expectedVersion: expectedVersion(t) }),
  }),
  payload: SkillPayloadType,
  run: (caller, input) => setArchived(caller, input, true),
});

mutation("restoreSkill", {
  description: "Puts an archived skill back in the catalogue, and in the memory of the agents that had it.",
  input: skillInput("RestoreSkillInput", "The skill to restore."),
  payload: SkillPayloadType,
  run: (caller, input) => setArchived(caller, input, false),
});

mutation("redactVersions", {
  description: "Erases past versions' contents for good, as after a leaked credential. Admins only.",
  input: builder.inputType("RedactVersionsInput", {
    description: "The versions to erase. A file that another version or skill also holds stays there.",
    fields: (t) => ({
      skillId: skillId(t),
      versions: t.intList({ description: "Their numbers. None may be the latest, labeled, or pinned by an agent." }),
    }),
  }),
  payload: SkillPayloadType,
  run: redactVersions,
});
