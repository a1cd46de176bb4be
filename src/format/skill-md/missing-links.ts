import { posix } from "node:path";
import { unescape as percentDecode } from "node:querystring";
import { quote } from "../../errors/refusal.js";
import { excerptOf } from "../checks/changed-text.js";
import { SKILL_MD, type Warning } from "../files/files.js";
import { withoutCodeBlocks } from "./code-blocks.js";

const MOST_WARNINGS = 20;
/** The target in `[text](target "title")`, `[text](<target>)` or `[label]: target`, unless it has a scheme. */
const LINK = /\](?:\(<([^<>:\n]{1,512})>|\(([^\s()<:]{1,512})(?=\)| ["'])|: ([^\s<:]{1,512})(?=\r?$| ["']))/gm;
const DEFINITION_START = /(?:^|\n) {0,3}\[[^\]\n^]+$/;
/** A place outside the skill, or a pattern that the reader is to fill in. */
const ELSEWHERE = /^(?:[/~@]|\.\.(?:\/|$)|www\.|path\/to\/)|[{}$*[\]\\]|\.\.\./;
/** A bare word, as in `[title](url)`, stands for a link and is not one. */
const FILE_OR_FOLDER = /\.[a-z]\w{0,7}$|\/$/i;
const CODE_OR_COMMENT = /``[^`\n].{0,512}?``|`[^`\n]+`|<!--.{0,512}?-->/g;

/** Warns once of each file that SKILL.md links to and the skill lacks. Links in code are examples. */
export function missingLinkWarnings(skillMd: Buffer, files: readonly { path: string }[]): Warning[] {
  if (!skillMd.includes("](") && !skillMd.includes("]: ")) return [];
  const { text, lineAt } = excerptOf(skillMd);
  const warnings = new Map<string, Warning>();
  let held: Set<string> | undefined;
  let prose: string | undefined;
  for (const { 1: bracketed, 2: bare, 3: defined, index } of text.matchAll(LINK)) {
    const path = pathOf(bracketed ?? bare ?? defined ?? "");
    if (!path || warnings.has(path)) continue;
    held ??= new Set(files.flatMap((file) => withFolders(file.path)));
    if (held.has(path)) continue;
    if (defined && !DEFINITION_START.test(text.slice(Math.max(0, index - 128), index))) continue;
    prose ??= withoutCodeBlocks(text).replace(CODE_OR_COMMENT, (code) => " ".repeat(code.length));
    if (prose[index] !== "]") continue;
    const message = `The link to ${quote(path)} leads to no file of the skill. Add the file, or correct the link.`;
    warnings.set(path, { code: "MISSING_LINK", message, path: SKILL_MD, line: lineAt(index) });
    if (warnings.size === MOST_WARNINGS) break;
  }
  return [...warnings.values()];
}

function pathOf(target: string): string | undefined {
  const [typed = ""] = target.split(/[#?]/, 1);
  if (!FILE_OR_FOLDER.test(typed)) return undefined;
  const path = posix.normalize(percentDecode(typed)).normalize();
  return path === "./" || ELSEWHERE.test(path) ? undefined : path;
}

/** `a/b.md` gives `a/` and `a/b.md`. */
function withFolders(path: string): string[] {
  const names = path.normalize().split("/");
  return names.map((_, depth) => names.slice(0, depth + 1).join("/") + (depth < names.length - 1 ? "/" : ""));
}
