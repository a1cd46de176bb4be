import type { ReactNode } from "react";
import { describeRun, invisibleRuns, reveal } from "../../format/reveal.js";

/** A mark for each of many thousands of runs would stall the page, so the rest of such a text shares one. */
const MOST_MARKS = 200;

/** Users' text, with its invisible characters spelt out in marks that no text can imitate. */
export function Visible({ text, all = false }: { text: string; all?: boolean | undefined }): ReactNode {
  const pieces: ReactNode[] = [];
  let done = 0;
  for (const { at, run } of invisibleRuns(text, all)) {
    const last = pieces.length === 2 * MOST_MARKS;
    pieces.push(
      text.slice(done, at),
      <span key={at} className="invisible">
        {last ? reveal(text.slice(at), (each) => `‹${describeRun(each)}›`, all) : describeRun(run)}
      </span>,
    );
    if (last) return pieces;
    done = at + run.length;
  }
  return done === 0 ? text : [...pieces, text.slice(done)];
}
