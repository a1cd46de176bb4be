import { KiB } from "../../util/sizes.js";

/** Byte offsets into a SKILL.md. */
export interface FrontmatterSpan {
  start: number;
  end: number;
  bodyStart: number;
  /** The line that `start` is on, from 1. */
  line: number;
  /** Whether both `---` lines are there. */
  fenced: boolean;
}

const HEAD_BYTES = 8 * KiB;

// The patterns read bytes as Latin-1, so that their offsets are byte offsets: C2 A0 is a no-break space.
const PREAMBLE = /^(?:\xEF\xBB\xBF){0,2}[ \t\r\n]*(?:<!--.*?-->[ \t\r\n]*)?/s;
const OPENING_FENCE = /^-{3,}[ \t\xC2\xA0]*(?:\r\n?|\n)/;
const CLOSING_FENCE = /^(?:-{3,}|\.\.\.)[ \t\xC2\xA0]*$/m;
const INDENTED_FENCE = /^[ \t]*-{3,}[ \t\xC2\xA0]*$/m;
const KNOWN_KEY = /^(?:name|description):/;
const ANY_KEY = /^[ \t\r\n]*[\w-]+:/;
const BLANK_LINE_OR_HEADING = /(?:\r\n|\r(?!\n)|\n)(?:[ \t]*[\r\n]|#)/;
/** A heading and a sentence cannot be YAML, so a `---` after them is a rule in the body. */
const HEADING_THEN_PROSE = /^#{1,6} .*[\r\n]+[A-Za-z][^:\r\n]*$/m;

/** Finds the frontmatter. It nearly always closes within the first few lines, and then the body is not read. */
export function locateFrontmatter(bytes: Buffer): FrontmatterSpan | undefined {
  const span = locateIn(bytes.toString("latin1", 0, HEAD_BYTES));
  const settled = bytes.length <= HEAD_BYTES || (span?.fenced && span.bodyStart < HEAD_BYTES);
  return settled ? span : locateIn(bytes.toString("latin1"));
}

function locateIn(text: string): FrontmatterSpan | undefined {
  const preamble = PREAMBLE.exec(text)?.[0] ?? "";
  const opening = OPENING_FENCE.exec(text.slice(preamble.length))?.[0] ?? "";
  const start = preamble.length + opening.length;
  const rest = text.slice(start);
  if (!opening && !KNOWN_KEY.test(rest)) return undefined;

  const line = text.slice(0, start).split(/\r\n?|\n/).length;
  const closing = (/[ \t]$/.test(preamble) ? INDENTED_FENCE : CLOSING_FENCE).exec(rest);
  if (closing && !HEADING_THEN_PROSE.test(rest.slice(0, closing.index))) {
    const end = start + closing.index;
    return { start, end, bodyStart: end + closing[0].length, line, fenced: opening !== "" };
  }
  const firstKey = ANY_KEY.exec(rest)?.[0];
  if (!firstKey) return undefined;
  const length = rest.slice(firstKey.length).search(BLANK_LINE_OR_HEADING);
  const end = length < 0 ? text.length : start + firstKey.length + length;
  return { start, end, bodyStart: end, line, fenced: false };
}
