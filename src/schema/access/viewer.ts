import type { Caller } from "../../access/caller.js";
import { formatCursor } from "../../store/cursor.js";
import type { Role } from "../../store/records.js";
import { builder, enumOf } from "../builder.js";

export const RoleType = enumOf<Role>("Role", "What a token may do. Each role includes those before it.", {
  READER: "Reads, subscribes, refreshes and runs its own agents.",
  EDITOR: "Also creates, updates and archives skills.",
  MAINTAINER: "Also moves labels and locks skills.",
  ADMIN: "Also issues tokens, redacts, and sees the whole project.",
});

const ViewerType = builder.objectRef<Caller>("Viewer").implement({
  description: "One user with one role in one project.",
  fields: (t) => ({
    project: t.string({ description: "The token's project.", resolve: ({ project }) => project.name }),
    user: t.exposeString("user", { description: "The token's user." }),
    role: t.expose("role", { description: "The token's role.", type: RoleType }),
  }),
});

builder.queryFields((t) => ({
  viewer: t.field({
    description: "Who the token stands for.",
    type: ViewerType,
    resolve: (_, __, { caller }) => caller,
  }),
  cursor: t.field({
    description:
      "The log's position, no later than anything else this query reads. Pass it to skillChanged(after:) to miss nothing.",
    type: "Cursor",
    resolve: (_, __, { cursor }) => formatCursor(cursor),
  }),
}));
