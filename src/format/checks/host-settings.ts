import { Refusal } from "../../errors/refusal.js";
import { LF } from "../../util/bytes.js";
import { BoundedYaml } from "../skill-md/bounded-yaml.js";
import { locateFrontmatter } from "../skill-md/locate-frontmatter.js";

/** What one way of reading a SKILL.md finds under a frontmatter key. Equal values mean the same to a host. */
export interface Setting {
  value: string;
  line: number;
}

interface Source {
  reader: string;
  text: string;
  line: number;
}

const OPENING_FENCE = /^\uFEFF?---\s*$/;
/** An entry that is all on one line, and that nothing else can refer to. */
const ONE_LINE_ENTRY = /^([\w-]+):[ \t]+(?![\s&!|>])(?![[{].*&).*\n?/gm;
const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|U0000([\da-f]{4})|\r?\n[ \t]*)/gi;

/** The values of `key` that `after` has and `before` has not, however the key is spelt. */
export function changedSettings(key: string, before: Buffer, after: Buffer): Setting[] {
  const now = sourcesOf(after).filter(({ text }) => text.includes("\\") || text.toLowerCase().includes(key));
  const old = now.length > 0 ? sourcesOf(before) : [];
  return now.flatMap((source) => {
    const earlier = old.find(({ reader }) => reader === source.reader);
    if (earlier?.text === source.text) return [];
    const value = valueIn(source.text, key);
    if (value === undefined || (earlier && valueIn(earlier.text, key) === value)) return [];
    const line = source.text
      .split("\n")
      .findIndex((text) => text.toLowerCase().includes(key) && mentions(text, key) > 0);
    return [{ value, line: source.line + Math.max(0, line) }];
  });
}

/** Claude Code wants the fence on the first line, and stops at the next three dashes, even in the middle of a line. */
export function strictFrontmatter(bytes: Buffer): { start: number; end: number; bodyStart: number } | undefined {
  const start = bytes.indexOf(LF) + 1;
  const end = OPENING_FENCE.test(bytes.toString("utf8", 0, start)) ? bytes.indexOf("---", start) : -1;
  return end < 0 ? undefined : { start, end, bodyStart: end + "---".length };
}

/** Hosts disagree on where frontmatter is, so moving a fence can bring a key to life. Each reading counts by itself. */
function sourcesOf(bytes: Buffer): Source[] {
  const [lenient, strict] = [locateFrontmatter(bytes), strictFrontmatter(bytes)];
  const textOf = ({ start, end }: { start: number; end: number }) => bytes.toString("utf8", start, end);
  return [
    ...(lenient ? [{ reader: "lenient", text: textOf(lenient), line: lenient.line }] : []),
    ...(strict ? [{ reader: "strict", text: textOf(strict), line: 2 }] : []),
  ];
}

function valueIn(source: string, key: string): string | undefined {
  const text = source.replace(/\r\n?/g, "\n");
  if (!unescaped(text).toLowerCase().includes(key)) return undefined;
  const mapping = readMapping(text);
  if (mapping) return identityOf(valuesUnder(mapping, key), text, key);

  // Hosts repair values that are not valid YAML, such as a description with a colon, and read the rest.
  const rest = text.replace(ONE_LINE_ENTRY, (entry, name) => (name.toLowerCase() === key ? entry : ""));
  if (mentions(rest, key) === 0) return undefined;
  // Where that does not help, nobody can say what a host makes of it, so all of it counts.
  return identityOf(valuesUnder(readMapping(rest), key), rest, key) ?? rest;
}

/** The count of mentions gives away a second entry that a host reads and our parser takes for part of a string. */
function identityOf(values: unknown[], text: string, key: string): string | undefined {
  const filled = values.map((value) => JSON.stringify(value)).filter((json) => !/^(?:null|\{\}|\[\]|"")$/.test(json));
  return filled.length > 0 ? `${mentions(text, key)} ${filled.join()}` : undefined;
}

/** How often the word stands where YAML could take it for a key. */
function mentions(text: string, key: string): number {
  const asKey = new RegExp(`(?:^|[{[,?]|[&!]\\S{0,256} ) ?["']?${key}["'\\] ]{0,8}(?:[:#]|$)`, "gim");
  return (
    unescaped(text)
      .replace(/[^\S\n]+/g, " ")
      .match(asKey)?.length ?? 0
  );
}

function unescaped(text: string): string {
  return text.replace(ESCAPE, (_, x, u, wide) => {
    const hex = x ?? u ?? wide;
    return hex ? String.fromCharCode(Number.parseInt(hex, 16)) : "";
  });
}

/** `<<` merges other mappings into the one that holds it. */
function valuesUnder(mapping: unknown, key: string): unknown[] {
  if (typeof mapping !== "object" || mapping === null) return [];
  return Object.entries(mapping).flatMap(([name, value]) => {
    if (name === "<<" || Array.isArray(mapping)) return valuesUnder(value, key);
    return name.toLowerCase() === key ? [value] : [];
  });
}

function readMapping(text: string): Record<string, unknown> | undefined {
  try {
    return new BoundedYaml().readMapping(text);
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
