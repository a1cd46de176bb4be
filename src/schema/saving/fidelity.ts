import type { FidelityReport, FidelitySegment } from "../../format/fidelity/check.js";
import { builder, enumOf } from "../builder.js";
import { ExcerptType } from "../user-error.js";

const FidelityVerdictType = enumOf<FidelityReport["verdict"]>("FidelityVerdict", "Whether a ported text survived.", {
  PASS: "Every passage survives, perhaps moved, restyled or slightly edited.",
  FAIL: "A passage is gone or summarised, or has lost a word, flag or number. The save still went ahead.",
});

const FidelitySegmentType = builder.objectRef<FidelitySegment>("FidelitySegment").implement({
  description: "A sentence, list item, table row or line of code in the source.",
  fields: (t) => ({
    text: t.string({
      description: "As the source has it.",
      resolve: ({ text }, _, { budget }) => budget.spendText(text),
    }),
    line: t.exposeInt("line", { description: "Its first line in the source, from 1." }),
    nearest: t.expose("nearest", {
      description: "The closest text in the resulting files, if any is close.",
      type: ExcerptType,
      nullable: true,
    }),
  }),
});

export const FidelityReportType = builder.objectRef<FidelityReport>("FidelityReport").implement({
  description: "Whether verbatimSource survives in the resulting files, all of them taken together.",
  fields: (t) => ({
    verdict: t.expose("verdict", { description: "FAIL if any passage is missing.", type: FidelityVerdictType }),
    coverage: t.exposeFloat("coverage", { description: "The share of the source's words that survive, 0 to 1." }),
    missing: t.expose("missing", {
      description: "Passages that are dropped, condensed or lack a word: port these again.",
      type: [FidelitySegmentType],
    }),
    edited: t.expose("edited", {
      description: "Passages that survive with something replaced or added. They do not fail the report.",
      type: [FidelitySegmentType],
    }),
  }),
});
