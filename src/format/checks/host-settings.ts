import { Refusal } from "../../errors/refusal.js";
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

const OPENING_FENCE = /^\uFEFF?---[^\S\n]{0,1024}\n/;
/** A name or a description that fills one line, and that nothing else can refer to. */
const PLAIN_ENTRY = /^(?:name|description):[ \t]+[^\s&!{[|>].*\n?/gm;
const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|U0000([\da-f]{4})|\r?\n[ \t]*)/gi;

/** The values of `key` that `after` has and `before` has not, however the key is spelt. */
export function changedSettings(key: string, before: Buffer, after: Buffer): Setting[] {
  const [old, now] = [sourcesOf(before), sourcesOf(after)];
  return now.flatMap((source) => {
    const earlier = old.find(({ reader }) => reader === source.reader);
    if (earlier?.text === source.text) return [];
    const value = valueIn(source.text, key);
    if (value === undefined || (earlier && valueIn(earlier.text, key) === value)) return [];
    const line = source.text.split("\n").findIndex((text) => keyPattern(key).test(text));
    return [{ value, line: source.line + Math.max(0, line) }];
  });
}

/**
 * Hosts disagree on where frontmatter is. Ours is the lenient reading. Claude Code wants the fence on the first line, and
 * stops at the next three dashes, even in the middle of a line. So moving a fence can bring a key to life.
 */
function sourcesOf(bytes: Buffer): Source[] {
  const sources: Source[] = [];
  const span = locateFrontmatter(bytes);
  if (span) sources.push({ reader: "lenient", text: bytes.toString("utf8", span.start, span.end), line: span.line });
  const start = Buffer.byteLength(OPENING_FENCE.exec(bytes.toString("utf8", 0, 4096))?.[0] ?? "");
  const end = start > 0 ? bytes.indexOf("---", start) : -1;
  if (end >= 0) sources.push({ reader: "strict", text: bytes.toString("utf8", start, end), line: 2 });
  return sources;
}

function valueIn(source: string, key: string): string | undefined {
  const text = source.replace(/\r\n?/g, "\n");
  const unescaped = text.replace(ESCAPE, (_, x, u, wide) => {
    const hex = x ?? u ?? wide;
    return hex ? String.fromCharCode(Number.parseInt(hex, 16)) : "";
  });
  if (!unescaped.toLowerCase().includes(key)) return undefined;
  // Hosts repair a description that is not valid YAML, and read the rest.
  const rest = text.replace(PLAIN_ENTRY, "");
  const mapping = readMapping(text) ?? readMapping(rest);
  if (mapping) {
    const values = valuesUnder(mapping, key).filter((value) => !/^(?:null|\{\}|\[\]|"")$/.test(JSON.stringify(value)));
    return values.length > 0 ? JSON.stringify(values) : undefined;
  }
  // Nobody can say what a host makes of the rest, so all of it counts.
  return keyPattern(key).test(unescaped.replace(PLAIN_ENTRY, "")) ? rest : undefined;
}

function keyPattern(key: string): RegExp {
  return new RegExp(`(?:^|[{,?]|[&!]\\S{0,64} )[ \\t]{0,64}["']?${key}["']?[ \\t]{0,64}(?::|$)`, "im");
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
