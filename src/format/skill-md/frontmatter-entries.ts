import { refuseFrontmatter } from "./bounded-yaml.js";
import { CODE_FENCE } from "./first-paragraph.js";

/** A top-level `key: value` as it was typed, found without YAML's help so that one bad value spoils no other. */
export interface Entry {
  key: string;
  /** Everything after the colon, with the lines that continue it. */
  value: string;
  /** Where `value` starts in the frontmatter. */
  offset: number;
  /** The key's line in the frontmatter, from 0. */
  line: number;
}

const MAX_LINES = 10_000;

// The two keys that matter are also recognised in capitals, with a full-width colon, or with no space after it.
const KNOWN_KEY = /^["']?(name|description)["']?[ \t]*[:：]/i;
const ANY_KEY = /^["']?([\p{L}\p{N}_$][^:"']{0,128})["']?:(?=\s|$)/u;

export function splitEntries(frontmatter: string): Entry[] {
  const entries: Entry[] = [];
  const lines = frontmatter.split(/\r\n?|\n/, MAX_LINES + 1).map((text) => text.trimStart());
  let open: Entry | undefined;
  let margin: number | undefined;
  let codeFence: string | undefined;
  let keysAboveStrayFence: Set<string> | undefined;
  let afterBlank = false;
  let line = -1;
  for (const { 0: whole, 1: text = "", index } of frontmatter.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    if (++line > MAX_LINES) refuseFrontmatter("is over the limit of 10,000 lines");
    const content = text.trimStart();
    const indent = text.length - content.length;
    const outermost = indent <= (margin ?? indent);
    // When the closing --- is missing, the text can run on into the body, whose examples have keys of their own.
    if (codeFence) codeFence = content.startsWith(codeFence) ? undefined : codeFence;
    else if (outermost && entries.length > 0) {
      const fence = CODE_FENCE.exec(content)?.[0];
      if (fence && lines.slice(line + 1).some((later) => later.startsWith(fence))) codeFence = fence;
      // One that does not close may be an example cut short by its own ---, so no key below it replaces one above.
      else if (fence) keysAboveStrayFence ??= new Set(entries.map(({ key }) => key));
    }
    const key = outermost && !codeFence ? (KNOWN_KEY.exec(content) ?? ANY_KEY.exec(content)) : null;
    if (key && keysAboveStrayFence?.has(key[1]?.trim() ?? "")) open = undefined;
    else if (key) {
      margin = indent;
      const offset = index + indent + key[0].length;
      open = { key: key[1]?.trim() ?? "", value: "", offset, line };
      entries.push(open);
    } else if ((outermost && afterBlank && /^[^#-]/.test(content)) || endsName(open, content, outermost)) {
      open = undefined;
    }
    if (open) open.value = frontmatter.slice(open.offset, index + whole.length);
    afterBlank = content === "";
  }
  return entries;
}

/** Unlike a description, a name is not wrapped carelessly, so a line such as `allowed-tools:Read` is no part of it. */
function endsName(open: Entry | undefined, line: string, outermost: boolean): boolean {
  if (open?.key.toLowerCase() !== "name" || !/^[^#]/.test(line)) return false;
  return line.includes(":") ? outermost || open.value.trim() !== "" : outermost && open.value.trim() !== "";
}

/** Put before an entry's value, this makes a YAML mapping of that entry alone, with the key `k`. */
export const ENTRY_PREFIX = "k: ";

/** The value as typed, with wrapped lines joined and lines of comment left out. */
export function typedValue({ value }: Entry): string {
  return value
    .split(/\r\n?|\n/)
    .map((line) => line.trim())
    .filter((line, index) => index === 0 || !line.startsWith("#"))
    .join("\n")
    .trim()
    .replace(/\n(\n*)(- )?/g, (_, blanks: string, item = "") => (blanks || (item ? "\n" : " ")) + item);
}
