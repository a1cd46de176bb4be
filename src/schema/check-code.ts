import type { CheckCode } from "../format/checks/finding.js";
import { enumOf } from "./builder.js";
import type { Inputs } from "./mutation.js";

export const CheckCodeType = enumOf<CheckCode>("CheckCode", "A check on what a save introduces.", {
  SECRET: "A credential, a private key, or a URL with a password. Only a maintainer may allow it.",
  HIDDEN_TEXT: "Characters that a model reads and a reviewer cannot see. Only a maintainer may allow it.",
  RUNS_COMMANDS: "An inline command or a hook, which hosts run unasked. A maintainer is only warned.",
  STALE: "A whole file that was written from an older version, and would undo another writer's save.",
  SHRUNK: "A whole file that drops over half of the one it replaces.",
  PLACEHOLDER: "A note that stands where text was, such as one saying that the rest is unchanged.",
  GARBLED: "A viewer's line numbers, or line breaks written as a backslash and n.",
  DROPPED_KEY: "A whole SKILL.md that loses a frontmatter key.",
});

export const allow = (t: Inputs) =>
  t.field({
    description: "Save although these checks fail. The version records those that did.",
    type: [CheckCodeType],
    required: false,
  });
