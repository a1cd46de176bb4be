import { quote } from "../../errors/refusal.js";
import type { Warning } from "../files/files.js";
import { BoundedYaml } from "./bounded-yaml.js";
import { ENTRY_PREFIX, type Entry, splitEntries, typedValue } from "./frontmatter-entries.js";

export interface Frontmatter {
  fields: Record<string, unknown>;
  /** Lines here and below count from 0, at the first line of the frontmatter. */
  warnings: (Warning & { line: number })[];
  nameLine: number;
  descriptionLine: number;
}

type Warn = (code: string, message: string) => void;

const MAX_WARNINGS = 20;
const ESCAPE_OR_APOSTROPHE = /\\"|(?<=\p{LC})''?(?=\p{LC})/gu;
const OPENS_QUOTE = /^(?:[\s([{=]"\S|:"\w)/;
const ENDS_WORD = /^[^\s,]"[.,;:!?)]*(?:\s|$)/;
const CURLY_QUOTED = /^(?:[“„]([^“”]*)[”“]|‘([^‘]*)’)$/;

/** Reads frontmatter as YAML where it is YAML, and as typed where it is not. */
export function readFrontmatter(source: string): Frontmatter {
  const text = source.replace(/\r\n?/g, "\n");
  const entries = splitEntries(text);
  const keys = new Set(entries.map(({ key }) => key));
  const whole = new BoundedYaml().readMapping(text);
  const valid = whole && entries.every(({ key }) => Object.hasOwn(whole, key)) ? whole : undefined;
  const fields = new Map(Object.entries(valid ?? {}));
  const warnings: Frontmatter["warnings"] = [];
  const lines = new Map<string, number>();
  const yaml = new BoundedYaml();

  for (const entry of entries) {
    const { line } = entry;
    const warn: Warn = (code, message) => warnings.push({ code, message, line });
    const folded = entry.key.toLowerCase();
    const isText = folded === "name" || folded === "description";
    const key = isText ? folded : entry.key;
    if (key !== entry.key) {
      if (keys.has(key)) continue;
      warn("KEY_CASE", `Write ${quote(entry.key)} in lower case: other loaders will not find it.`);
      fields.delete(entry.key);
    }
    if (lines.has(key)) warn("DUPLICATE_KEY", `${quote(key)} is given more than once. The last one counts.`);
    lines.set(key, line);
    const value = valid ? valid[entry.key] : readAlone(entry, yaml, warn);
    fields.set(key, isText ? readText(key, entry, value, warn) : value);
  }
  if (!valid && warnings.length === 0 && /^[ \t]*[^#\s]/m.test(text)) {
    const message = "The frontmatter is not valid YAML, so other loaders may reject it. Write each line as key: value.";
    warnings.push({ code: "INVALID_YAML", message, line: 0 });
  }
  return {
    fields: Object.fromEntries(fields),
    warnings: warnings.slice(0, MAX_WARNINGS),
    nameLine: lines.get("name") ?? 0,
    descriptionLine: lines.get("description") ?? 0,
  };
}

function readAlone(entry: Entry, yaml: BoundedYaml, warn: Warn): unknown {
  const spaced = entry.value.trimEnd().replace(/^[^\S\n]+/gm, (indent) => indent.replace(/[^ ]/g, "  "));
  const mapping = yaml.readMapping(`${ENTRY_PREFIX}${spaced}\n`);
  if (mapping && Object.keys(mapping).length === 1) return mapping.k;
  warn(
    "INVALID_YAML",
    `The value of ${quote(entry.key)} is not valid YAML, so it is read as typed. Quote it for other loaders.`,
  );
  return unquote(typedValue(entry));
}

/** Drops quotes that enclose the whole, as in `'It's tea'` or `"Say "hi" first"`, but not in `"Foo" and "bar"`. */
function unquote(typed: string): string {
  const [, mark, inside = ""] = /^(["'])(.*)\1$/s.exec(typed) ?? [];
  if (!mark) return typed;
  const parts = inside.replace(ESCAPE_OR_APOSTROPHE, "_").split(mark);
  // Each inner mark is judged by the text on its two sides, and written as " whichever it is.
  const [first = "", ...later] = parts.slice(1).map((after, at) => `${parts[at]?.slice(-1)}"${after}`);
  return OPENS_QUOTE.test(first) || later.every((inner) => ENDS_WORD.test(inner)) ? inside : typed;
}

/** A name or a description is text, whatever YAML would make of it. */
function readText(key: string, entry: Entry, value: unknown, warn: Warn): unknown {
  const typed = typedValue(entry);
  if (typeof value === "string" && /^["'|>&*!]/.test(typed)) return value;

  const curly = CURLY_QUOTED.exec(typed);
  if (curly) {
    warn("CURLY_QUOTES", `The ${key} is in curly quotes, which other loaders keep as text. Use straight quotes.`);
    return curly[1] ?? curly[2];
  }
  if (key === "name") return typeof value === "string" || value === null ? value : typed.replace(/\s#.*/s, "");
  if (value === null && !typed.startsWith("#")) return null;
  // A comment on the key's line, with the value below it, is only a comment.
  if (typeof value === "string" && typed.startsWith("#")) return value;
  if (/(?:^|\s)#/.test(typed) && value !== typed) {
    warn("DESCRIPTION_COMMENT", 'Other loaders cut the description at " #". Put it in quotes.');
    return typed;
  }
  if (typeof value === "string") return value;
  warn("DESCRIPTION_NOT_TEXT", "YAML does not read the description as text, so it is read as typed. Quote it.");
  return typed;
}
