import { isBinary } from "../../diff/diff.js";
import { withLineEndingsOf } from "../../files/line-endings.js";
import { asBuffer } from "../changed-text.js";
import type { Finding } from "../finding.js";
import { findDroppedKeys } from "./dropped-key.js";
import { findEscapedBreaks, MAY_HAVE_ESCAPED_BREAK } from "./escaped-breaks.js";
import { findLineNumbers, MAY_HAVE_LINE_NUMBER } from "./line-numbers.js";
import { findPlaceholders } from "./placeholder.js";
import { MAY_HAVE_NOTE } from "./placeholder-notes.js";
import { Rewrite } from "./rewrite.js";

export interface Written {
  path: string;
  before?: Uint8Array | undefined;
  after?: Uint8Array | undefined;
  /** It was sent whole, in place of one that the skill had. */
  replaced: boolean;
}

/** False for nearly all text, which then needs no closer look for PLACEHOLDER or GARBLED. */
export function maySlip(text: string): boolean {
  return MAY_HAVE_LINE_NUMBER.test(text) || MAY_HAVE_ESCAPED_BREAK.test(text) || MAY_HAVE_NOTE.test(text);
}

/** PLACEHOLDER, GARBLED and DROPPED_KEY. Give it all of a save's changes at once, so that it can tell what only moved. */
export function slipFindings(changes: readonly Written[]): Finding[] {
  const texts = changes
    .filter(({ before, after }) => !isBinary(before) && !isBinary(after))
    .map(({ before, after, ...file }) => ({
      ...file,
      before: asBuffer(before),
      after: withLineEndingsOf(asBuffer(before), asBuffer(after)),
    }));
  const rewrites = Rewrite.allOf(texts);
  return [
    ...rewrites
      .filter(({ text }) => maySlip(text))
      .flatMap((rewrite) => [...findPlaceholders(rewrite), ...findLineNumbers(rewrite), ...findEscapedBreaks(rewrite)]),
    ...texts.filter(({ replaced }) => replaced).flatMap(findDroppedKeys),
  ];
}
