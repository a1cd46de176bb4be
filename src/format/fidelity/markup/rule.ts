/** Turns one kind of markup into Markdown, or into nothing. Its pattern must take linear time on any text. */
export interface Rule {
  pattern: RegExp;
  /** Returns nothing if the match is not markup after all. */
  replace: (match: RegExpExecArray) => string | undefined;
}

export const becomes = (pattern: RegExp, text: string): Rule => ({ pattern, replace: () => text });

/** A fence on a line of its own. */
export const FENCE = "\n```\n";
