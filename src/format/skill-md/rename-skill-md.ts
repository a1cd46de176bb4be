import { isMap, isNode, parse } from "yaml";
import { BoundedYaml } from "./bounded-yaml.js";
import { ENTRY_PREFIX, type Entry, splitEntries } from "./frontmatter-entries.js";
import { locateFrontmatter } from "./locate-frontmatter.js";

type Range = [start: number, end: number];

/** Changes the frontmatter's `name` value to a valid skill name, and no other byte. */
export function renameSkillMd(bytes: Buffer, name: string): Buffer {
  const span = locateFrontmatter(bytes);
  if (!span) return bytes;
  let text = bytes.toString("utf8", span.start, span.end);
  for (const [start, end] of findNames(text).reverse()) {
    const before = text.slice(0, start);
    const old = text.slice(start, end).trimEnd();
    const after = text.slice(start + old.length);
    const gapBefore = old === "" && /\S/.test(before.slice(-1)) ? " " : "";
    const gapAfter = after.startsWith("#") ? " " : "";
    text = before + gapBefore + spell(name, old) + gapAfter + after;
  }
  return Buffer.concat([bytes.subarray(0, span.start), Buffer.from(text), bytes.subarray(span.end)]);
}

function findNames(text: string): Range[] {
  const yaml = new BoundedYaml();
  const entries = splitEntries(text);
  const exact = entries.filter(({ key }) => key === "name");
  const names = exact.length > 0 ? exact : entries.filter(({ key }) => key.toLowerCase() === "name");
  if (names.length > 0) return names.map((entry) => rangeOfEntry(entry, yaml));
  const inBraces = rangeOfKey(text, "name", yaml);
  return inBraces ? [inBraces] : [];
}

function rangeOfEntry({ value, offset }: Entry, yaml: BoundedYaml): Range {
  const [start, end] = rangeOfKey(ENTRY_PREFIX + value, "k", yaml)?.map((at) => at - ENTRY_PREFIX.length) ?? [];
  if (start !== undefined && end !== undefined) return [offset + start, offset + end];
  const comment = value.search(/\s#/);
  return [offset + value.length - value.trimStart().length, offset + (comment < 0 ? value.length : comment)];
}

function rangeOfKey(text: string, key: string, yaml: BoundedYaml): Range | undefined {
  const mapping = yaml.parse(text.replace(/\r(?!\n)/g, "\n"))?.contents;
  const node = isMap(mapping) ? mapping.get(key, true) : undefined;
  // A tag such as !!null would outlive the value, so then the text as typed is replaced instead.
  return isNode(node) && node.range && !node.tag ? [node.range[0], node.range[1]] : undefined;
}

function spell(name: string, old: string): string {
  // Many loaders still follow YAML 1.1, where "no" is false and "2024-01-01" is a date.
  const plain = parse(name) === name && parse(name, { version: "1.1" }) === name;
  const mark = /^["']/.exec(old)?.[0] ?? (plain ? "" : '"');
  return mark + name + mark;
}
