import { isMap, stringify } from "yaml";
import { BoundedYaml } from "./bounded-yaml.js";
import { ENTRY_PREFIX, splitEntries } from "./frontmatter-entries.js";
import { locateFrontmatter } from "./locate-frontmatter.js";
import { parseSkillMd } from "./skill-md.js";

type Range = [start: number, end: number];

/** Changes the frontmatter's `name` value and no other byte. If any other field would change too, changes nothing. */
export function renameSkillMd(bytes: Buffer, name: string): Buffer {
  const span = locateFrontmatter(bytes);
  const text = span ? bytes.toString("utf8", span.start, span.end) : "";
  const range = findName(text.replace(/\r(?!\n)/g, "\n"));
  if (!span || !range) return bytes;
  const [before, old] = [text.slice(0, range[0]), text.slice(...range).trimEnd()];
  // YAML can take a wrongly indented field for more of the name.
  if (/[\r\n]/.test(old.slice(0, old.lastIndexOf(":") + 1))) return bytes;
  const after = text.slice(before.length + old.length);
  const gapBefore = old === "" && /\S/.test(before.slice(-1)) ? " " : "";
  const changed = Buffer.from(before + gapBefore + spell(name, old) + (after.startsWith("#") ? " " : "") + after);
  const renamed = Buffer.concat([bytes.subarray(0, span.start), changed, bytes.subarray(span.end)]);
  const [was, now] = [bytes, renamed].map((file) => parseSkillMd(file, name).frontmatter);
  return JSON.stringify(now) === JSON.stringify({ ...was, name }) ? renamed : bytes;
}

/** Where the name's value is: by YAML's reading of the whole, or else of the name's own lines, or else as typed. */
function findName(text: string): Range | undefined {
  const whole = yamlEntries(text);
  if (whole) return nameAmong(whole)?.range;
  const entry = nameAmong(splitEntries(text));
  if (!entry) return undefined;
  const { value, offset } = entry;
  const [alone, shift] = [yamlEntries(ENTRY_PREFIX + value)?.[0]?.range, offset - ENTRY_PREFIX.length];
  if (alone) return [shift + alone[0], shift + alone[1]];
  const end = value.trimEnd().search(/\s#|(?<=["'])[,}]$|$/);
  return [offset + value.length - value.trimStart().length, offset + end];
}

/** As when reading, the last one counts, and `Name` only where there is no `name`. */
function nameAmong<Entry extends { key: string }>(entries: Entry[]): Entry | undefined {
  return entries.findLast(({ key }) => key === "name") ?? entries.findLast(({ key }) => key.toLowerCase() === "name");
}

function yamlEntries(text: string): { key: string; range?: Range }[] | undefined {
  const mapping = new BoundedYaml().parse(text)?.contents;
  // A tag such as !!null would outlive the value, so then the text as typed is replaced instead.
  if (!isMap(mapping) || mapping.items.some(({ value }) => value?.tag)) return undefined;
  return mapping.items.map(({ key, value }) => ({
    key: String(key),
    range: value ? [value.range[0], value.range[1]] : undefined,
  }));
}

function spell(name: string, old: string): string {
  if (old.startsWith("'")) return `'${name.replaceAll("'", "''")}'`;
  // Many loaders still follow YAML 1.1, where "no" is false and "2024-01-01" is a date.
  const plain = (["1.1", "1.2"] as const).every(
    (version) => stringify(name, { version, lineWidth: 0 }) === `${name}\n`,
  );
  return plain && !old.startsWith('"') ? name : JSON.stringify(name);
}
