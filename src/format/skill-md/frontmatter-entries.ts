import { refuseFrontmatter } from "./bounded-yaml.js";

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
  let open: Entry | undefined;
  let margin: number | undefined;
  let afterBlank = false;
  let line = -1;
  for (const { 0: whole, 1: text = "", index } of frontmatter.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    if (++line > MAX_LINES) refuseFrontmatter("is over the limit of 10,000 lines");
    const content = text.trimStart();
    const indent = text.length - content.length;
    const outermost = indent <= (margin ?? indent);
    const key = outermost ? (KNOWN_KEY.exec(content) ?? ANY_KEY.exec(content)) : null;
    if (key) {
      margin = indent;
      const offset = index + indent + key[0].length;
      open = { key: key[1]?.trim() ?? "", value: "", offset, line };
      entries.push(open);
    } else if (outermost && afterBlank && /^[^#-]/.test(content)) {
      open = undefined;
    }
    if (open) open.value = frontmatter.slice(open.offset, index + whole.length);
    afterBlank = content === "";
  }
  return entries;
}

/** The entry alone as a YAML mapping with the key `k`. Every offset in its value is moved by this prefix. */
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
