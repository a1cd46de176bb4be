import { withoutCodeBlocks } from "../skill-md/code-blocks.js";
import { excerptOf } from "./changed-text.js";
import { changedSettings, strictFrontmatter } from "./host-settings.js";
import { type Introduced, introduced, type Sighting } from "./introduced.js";

// Claude Code runs these when it loads a skill. It does not read the file as Markdown, so a command in an ordinary code
// block runs too, while "`#REF!` or `#N/A`" does not: the mark must follow a space, a line break or the frontmatter.
const INLINE = /!(?<=(?:^|\s|---)!)`([^`]+)`/g;
const FENCED = /```!(.*?)```/gs;
const CODE_SPAN = /`[^`\n]+`/g;
/** Arguments are filled in first, and may be empty. */
const ARGUMENT = /\$(?:ARGUMENTS\[\d{1,9}\]|\w{1,64})/g;
const BESIDE_MARK = /!\$\w|\$[\w[\]]{1,64}!`|`\$\w{1,64}(?:`{1,2}!|!)/;
const BETWEEN_NAMES = /[^\p{L}\p{M}\p{N}._-]+/u;

/** A host may find a skill in a folder within another, and some disks ignore case. */
const SKILL_FILE = /(?:^|\/)skill\.md$/i;
/** With the first of these, Claude Code loads a skill's folder as a plugin, and starts what they name. */
const PLUGIN_FILE = /^(?:\.claude-plugin\/plugin|hooks\/hooks|\.mcp|\.lsp)\.json$/i;

export interface LoadedFile {
  path: string;
  before: Buffer;
  after: Buffer;
}

export function isLoadedByHosts(path: string): boolean {
  return SKILL_FILE.test(path) || PLUGIN_FILE.test(path);
}

export function introducedCommands({ path, before, after }: LoadedFile): Introduced[] {
  if (PLUGIN_FILE.test(path)) {
    return before.equals(after) ? [] : [{ path, line: 1, what: "a plugin's hooks or servers" }];
  }
  const hooks = changedSettings("hooks", before, after)
    .slice(0, 1)
    .map(({ line }) => ({ path, line, what: "hooks" }));
  if (!["!`", "`!", "!$"].some((mark) => after.includes(mark))) return hooks;

  // One backtick can change how all later ones pair up, so a file that may have a command is read whole.
  const fillsIn = BESIDE_MARK.test(after.toString("latin1"));
  const readings = (bytes: Buffer) =>
    fillsIn ? [bytes, Buffer.from(bytes.toString().replace(ARGUMENT, ""))] : [bytes];
  const bodyStart = (bytes: Buffer) => strictFrontmatter(bytes)?.bodyStart ?? 0;
  const bodies = {
    path,
    before: readings(before).map((bytes) => bytes.subarray(bodyStart(bytes))),
    after: readings(after).map((bytes) => excerptOf(bytes, bodyStart(bytes))),
  };
  return [...hooks, ...introduced([bodies], findCommands)];
}

/** Whether anything that a host runs unasked from this file names one of these scripts. */
export function runsAnyOf(scripts: readonly { path: string }[], path: string, bytes: Buffer): boolean {
  const commands = PLUGIN_FILE.test(path)
    ? [bytes.toString()]
    : [
        ...changedSettings("hooks", Buffer.alloc(0), bytes).map(({ value }) => value),
        ...[...findCommands(bytes.toString())].map(({ identity }) => identity),
      ];
  const words = new Set(commands.flatMap((command) => command.toLowerCase().split(BETWEEN_NAMES)));
  return scripts.some((script) => words.has(script.path.toLowerCase().split(BETWEEN_NAMES).at(-1) ?? ""));
}

/** A command is new if it is new to any reader, so one that an edit takes out of a code span or block is. */
function* findCommands(text: string): Generator<Sighting> {
  yield* matches(FENCED, text, "any");
  if (text.search(INLINE) < 0) return;
  yield* matches(INLINE, text, "older");
  // Newer versions skip what is inside a code span.
  yield* matches(INLINE, withBlankCodeSpans(text), "newer");
  yield* matches(INLINE, withoutCodeBlocks(text), "markdown");
}

function* matches(pattern: RegExp, text: string, reader: string): Generator<Sighting> {
  for (const { 1: typed = "", index } of text.matchAll(pattern)) {
    const command = typed.trim().replaceAll("\r\n", "\n");
    if (command) yield { index, identity: `${reader} ${command}`, what: "a command" };
  }
}

function withBlankCodeSpans(text: string): string {
  return text.replace(CODE_SPAN, (span, at) =>
    /[!`]/.test(text.charAt(at - 1)) ? span : `\`${" ".repeat(span.length - 2)}\``,
  );
}
