import type { CheckCode } from "../../format/checks/finding.js";

export const CHECK_NAMES: Record<CheckCode, string> = {
  SECRET: "A secret",
  HIDDEN_TEXT: "Hidden text",
  RUNS_COMMANDS: "A command that runs unasked",
  STALE: "Undoing a newer save",
  SHRUNK: "Dropping most of a file",
  PLACEHOLDER: "A note in place of text",
  GARBLED: "Garbled lines",
  DROPPED_KEY: "Dropping a frontmatter key",
};
