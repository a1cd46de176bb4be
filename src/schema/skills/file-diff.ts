import type { FileDiff } from "../../format/diff/diff.js";
import { builder, enumOf } from "../builder.js";

const FileChangeKindType = enumOf<FileDiff["change"]>("FileChangeKind", "What happened to a file.", {
  ADDED: "It is new.",
  MODIFIED: "Its bytes or its executable bit changed.",
  DELETED: "It is gone.",
});

export const FileDiffType = builder.objectRef<FileDiff>("FileDiff").implement({
  description: "How one file differs between two versions.",
  fields: (t) => ({
    path: t.exposeString("path", { description: "The file." }),
    change: t.expose("change", { description: "What happened to it.", type: FileChangeKindType }),
    patch: t.string({
      description: "A unified diff. Null for a binary file.",
      nullable: true,
      resolve: ({ patch }, _, { budget }) => budget.spendText(patch),
    }),
    linesAdded: t.exposeInt("linesAdded", { description: "How many lines the patch adds." }),
    linesRemoved: t.exposeInt("linesRemoved", { description: "How many lines the patch removes." }),
  }),
});
