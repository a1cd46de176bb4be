import { excerptOf } from "./changed-text.js";
import { changedSettings } from "./host-settings.js";
import { type Introduced, introduced, type Sighting } from "./introduced.js";

// Claude Code runs these when it loads a skill. It does not read the file as Markdown, so a command in an ordinary code
// block runs too, while "`#REF!` or `#N/A`" does not: the mark must follow a space, a line break or the frontmatter.
const INLINE = /!(?<=(?:^|\s|---)!)`([^`]+)`/g;
const FENCED = /```!(.*?)```/gs;
const CODE_SPAN = /`[^`\n]+`/g;
/** Arguments are filled in first, and may be empty. */
const ARGUMENT = /\$(?:ARGUMENTS\[\d{1,9}\]|\w{1,64})/g;
const BESIDE_MARK = /!\$\w|\$[\w[\]]{1,64}!`|`\$\w{1,64}(?:`{1,2}!|!)/;

export interface SkillMdChange {
  path: string;
  before: Buffer;
  after: Buffer;
}

/** A host may find a skill in a folder within another, and some disks ignore case. */
export function isLoadedByHosts(path: string): boolean {
  return /(?:^|\/)skill\.md$/i.test(path);
}

export function introducedCommands({ path, before, after }: SkillMdChange): Introduced[] {
  const hooks = changedSettings("hooks", before, after).slice(0, 1);
  // One backtick can change how all later ones pair up, so a file that may have a command is read whole.
  const mayHaveCommand = ["!`", "`!", "!$"].some((mark) => after.includes(mark));
  return [
    ...hooks.map(({ line }) => ({ path, line, what: "hooks" })),
    ...(mayHaveCommand ? introduced([{ path, before: [before], after: [excerptOf(after)] }], findCommands) : []),
  ];
}

/** Newer hosts skip what is inside a code span and older ones do not, so a command counts if either would run it. */
function* findCommands(text: string): Generator<Sighting> {
  const filledIn = BESIDE_MARK.test(text) ? [text, text.replace(ARGUMENT, "")] : [text];
  for (const reading of filledIn) {
    yield* matches(FENCED, reading, "fenced");
    yield* matches(INLINE, withBlankCodeSpans(reading), "newer");
    yield* matches(INLINE, reading, "older");
  }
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
