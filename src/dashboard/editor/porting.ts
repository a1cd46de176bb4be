import type { Passage } from "./fidelity-report.js";
import { plainText } from "./line-ends.js";

function bodyStart(text: string): number {
  return /^---[ \t]*\n(?:[\s\S]*?\n)??---[ \t]*(?:\n|$)/.exec(text)?.[0].length ?? 0;
}

/** A body that is only a title counts as empty, so the editor may replace it. */
export function hasEmptyBody(skillMd: string): boolean {
  return /^(#+ .*)?$/.test(skillMd.slice(bodyStart(skillMd)).trim());
}

/** The frontmatter, and then the original in place of the body. */
export function seedBody(skillMd: string, source: string): string {
  const original = plainText(source);
  const frontmatter = skillMd.slice(0, bodyStart(skillMd)).trimEnd();
  return frontmatter ? `${frontmatter}\n\n${original}` : original;
}

/** Puts a passage after the nearest earlier line of the original that the body still has, or else at the end. */
export function putBack(skillMd: string, source: string, { line, text }: Passage): string {
  const start = bodyStart(skillMd);
  const body = skillMd.slice(start).split("\n");
  const places = new Map<string, number | undefined>();
  // A line that occurs twice, such as a code fence, says nothing of where a passage belongs.
  for (const [at, each] of body.entries()) places.set(each.trim(), places.has(each.trim()) ? undefined : at);
  const earlier = plainText(source)
    .split("\n")
    .slice(0, line - 1);
  const anchor = earlier.findLast((each) => each.trim() && places.get(each.trim()) !== undefined);
  const passage = plainText(text).trimEnd();
  const place = anchor && places.get(anchor.trim());
  if (typeof place !== "number") return `${skillMd}${skillMd.endsWith("\n") ? "" : "\n"}\n${passage}\n`;
  body.splice(place + 1, 0, earlier.at(-1)?.trim() ? passage : `\n${passage}`);
  return skillMd.slice(0, start) + body.join("\n");
}
