import type { Claims, Match } from "./claims.js";
import type { Passage } from "./passages.js";
import type { Words } from "./words.js";

const LONGEST_INDENT = 200;

/** The lines of code that are nested more or less deeply than they were. Shifting or re-tabbing a block changes none. */
export function findReindented({ source, port, claimants }: Claims): Set<Passage> {
  const reindented = new Set<Passage>();
  let [sourceLevels, portLevels]: [number[], number[]] = [[], []];
  let previous: Match | undefined;
  for (const { passage, match } of claimants) {
    const isCode = passage.role === "code";
    if (!isCode || FENCE.test(source.gapBefore(passage.from))) previous = undefined;
    // A comment may move out into the prose, and the block goes on without it.
    if (!isCode || !match || COMMENT.test(source.text.slice(passage.start, passage.start + 3))) continue;
    if (!previous || previous.to > match.from || FENCE.test(port.gapBefore(match.from))) {
      [sourceLevels, portLevels] = [[], []];
    }
    previous = match;
    const [before, after] = [indentOf(source, passage.from), indentOf(port, match.from)];
    if (before === undefined || after === undefined) continue;
    if (nest(sourceLevels, before) !== nest(portLevels, after)) reindented.add(passage);
  }
  return reindented;
}

const COMMENT = /^(?:#|\/\/|--) /;
const FENCE = /```|~~~/;

/** The indentation of the word's line, if the word is the first on it. */
function indentOf(words: Words, at: number): number | undefined {
  const gap = (at === 0 ? "\n" : "") + words.gapBefore(at).slice(-LONGEST_INDENT);
  return /\n([ \t]*)[^\n]*$/.exec(gap)?.[1]?.replaceAll("\t", "    ").length;
}

/** Enters a line in the stack of open indentations, and returns its depth. */
function nest(levels: number[], indent: number): number {
  while ((levels.at(-1) ?? -1) >= indent) levels.pop();
  return levels.push(indent);
}
