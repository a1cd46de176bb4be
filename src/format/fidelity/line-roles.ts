import MarkdownIt from "markdown-it";
import { locateFrontmatter } from "../skill-md/locate-frontmatter.js";
import { markEnvelopes, markJson, markPython } from "./plain-roles.js";
import { markTables } from "./tables.js";

/** `opening` starts a paragraph and `prose` continues one. `markup` is a fence, rule or underline, or a mail's envelope. */
export type Role = "opening" | "prose" | "heading" | "row" | "code" | "field" | "markup";

// The parser sees a window of clipped lines at a time, which bounds its time and memory on any input.
const WINDOW_LINES = 500;
const LINE_CHARACTERS = 400;

const SENTENCE = /\p{L} \p{L}+ \p{L}+ \p{L}|\p{L}\.\s*$/u;
const CODE_SIGNS = /[=\\{}]|\w\(|\s--?[a-z]|\s[.~]?\/\w|^\s*\$ /;

// Link definitions are left as paragraphs, because the parser would drop them.
const parser = new MarkdownIt().disable(["inline", "reference"]);

/** What each line of a Markdown document is part of. */
export function rolesOf(lines: readonly string[]): Role[] {
  const roles = new Array<Role>(lines.length).fill("prose");
  const clipped = lines.map((line) => line.slice(0, LINE_CHARACTERS).replace(/^\uFEFF/, ""));
  let first = markFrontmatter(clipped, roles);
  while (first < lines.length) first = markWindow(clipped, roles, first);
  markJson(lines, roles);
  markPython(clipped, roles);
  markEnvelopes(clipped, roles);
  markTables(clipped, roles);
  return roles;
}

function markFrontmatter(lines: readonly string[], roles: Role[]): number {
  const bytes = Buffer.from(lines.join("\n"));
  const span = locateFrontmatter(bytes);
  if (!span?.fenced) return 0;
  const closing = bytes.toString("latin1", 0, span.end).split("\n").length - 1;
  roles.fill("markup", span.line - 2, closing + 1).fill("field", span.line - 1, closing);
  return closing + 1;
}

/** Outside Markdown, people indent prose too. */
function markIndented(lines: readonly string[], roles: Role[], from: number, to: number): void {
  const isCode = lines.slice(from, to).some((line) => CODE_SIGNS.test(line));
  for (let index = from; index < to; index++) {
    const line = lines[index] ?? "";
    const isProse = !isCode || (SENTENCE.test(line) && !CODE_SIGNS.test(line));
    roles[index] = !isProse ? "code" : index > from && roles[index - 1] !== "code" ? "prose" : "opening";
  }
}

/** Returns the line that the next window starts on. */
function markWindow(lines: string[], roles: Role[], first: number): number {
  const end = Math.min(first + WINDOW_LINES, lines.length);
  const resumed = roles[first] === "code";
  let lastBlock = first;
  let openFence: number | undefined;
  for (const { type, map, level, content } of parser.parse(`${lines.slice(first, end).join("\n")}\n`, {})) {
    if (!map) continue;
    const [from, to] = [first + map[0], first + map[1]];
    if (level === 0) lastBlock = from;
    if (type === "paragraph_open") roles[from] = "opening";
    else if (type === "hr") roles[from] = "markup";
    else if (type === "code_block") markIndented(lines, roles, from, to);
    else if (type === "table_open") roles.fill("row", from, to)[from + 1] = "markup";
    else if (type === "heading_open") roles.fill("markup", from, to).fill("heading", from, Math.max(from + 1, to - 1));
    else if (type === "fence") {
      const codeEnd = from + content.split("\n").length;
      roles.fill("markup", from, to).fill("code", resumed && from === first ? from : from + 1, codeEnd);
      if (codeEnd === end) openFence = from;
    }
  }
  if (end === lines.length) return end;
  if (lastBlock > first + WINDOW_LINES / 2) {
    roles.fill("prose", lastBlock, end);
    return lastBlock;
  }
  if (openFence === undefined) return end;
  // The next window begins with the opening fence again, standing in for a line that is already marked.
  lines[end - 1] = (lines[openFence] ?? "").trimStart();
  return end - 1;
}
