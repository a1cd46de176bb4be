import { removeLabel, setLabel } from "../../skills/labels.js";
import type { Label } from "../../store/records.js";
import { builder } from "../builder.js";
import { mutation } from "../mutation.js";
import { SkillType, SkillVersionType } from "../refs.js";
import { skillId } from "../saving/saving.js";
import { SkillPayloadType } from "./skill-controls.js";

const LabelType = builder.objectRef<Label>("Label").implement({
  description: "A name for a version, such as stable, that agents can follow while editors work on the latest.",
  fields: (t) => ({
    id: t.id({ description: "SKILL_ID@NAME.", resolve: ({ version, name }) => `${version.skillId}@${name}` }),
    name: t.exposeString("name", { description: "Never latest, or a number." }),
    version: t.expose("version", { description: "Where it points.", type: SkillVersionType }),
  }),
});

builder.objectField(SkillType, "labels", (t) =>
  t.field({
    description: "By name.",
    type: [LabelType],
    resolve: ({ labels }) => [...labels.values()].sort((a, b) => (a.name < b.name ? -1 : 1)),
  }),
);

mutation("setLabel", {
  description: "Points a label at a version, which reaches the agents that follow it. Maintainers only.",
  inputDescription: "The label to set or move.",
  input: (t) => ({
    skillId: skillId(t),
    label: t.string({ description: "Its name." }),
    version: t.int({ description: "The version to point it at." }),
    expectedVersion: t.int({
      description: "Where the label must point now. 0: it must not be set.",
      required: false,
    }),
  }),
  payload: SkillPayloadType,
  run: setLabel,
});

mutation("removeLabel", {
  description: "Removes a label that no agent follows. Maintainers only.",
  inputDescription: "The label to remove.",
  input: (t) => ({ skillId: skillId(t), label: t.string({ description: "Its name." }) }),
  payload: SkillPayloadType,
  run: removeLabel,
});
