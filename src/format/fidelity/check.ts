import type { Excerpt } from "../../errors/refusal.js";
import { Claims } from "./claims.js";
import { ExactMatcher } from "./exact.js";
import { Lines } from "./lines.js";
import { Lookalikes } from "./lookalikes.js";
import { NearMatcher } from "./near.js";
import { type Passage, passagesOf } from "./passages.js";
import { Port, type PortFile } from "./port.js";
import { isEdited } from "./wording.js";
import { matchWordless } from "./wordless.js";
import { type Range, Words } from "./words.js";

export interface FidelitySegment {
  text: string;
  /** Its first line in the source, from 1. */
  line: number;
  nearest?: Excerpt;
}

export interface FidelityReport {
  verdict: "PASS" | "FAIL";
  /** The share of the source's words that survive. */
  coverage: number;
  missing: FidelitySegment[];
  edited: FidelitySegment[];
}

/** Reports whether every passage of the source survives in the text files, all of them taken together. */
export function checkFidelity(source: string, files: readonly PortFile[]): FidelityReport {
  const words = new Words(source);
  const lines = new Lines(source);
  const passages = passagesOf(words, lines);
  const port = new Port(files);

  // The surest matches come first, and each step narrows the choices of the next.
  const claims = new Claims(words, port.words, passages);
  const exact = new ExactMatcher(claims);
  const near = new NearMatcher(claims, exact);
  exact.matchUnique();
  near.matchInPlace();
  exact.matchRest();
  near.matchRest();
  const wordless = matchWordless(claims, passages, port.lines);

  const segment = ({ start, end }: Passage, nearest?: Excerpt): FidelitySegment => ({
    text: source.slice(start, end),
    line: lines.lineOf(start) + 1,
    ...(nearest && { nearest }),
  });
  const excerpt = (range?: Range) => range && port.excerpt(port.words.start(range.from), port.words.end(range.to - 1));
  const missing = wordless.missing.map((passage) => segment(passage));
  const edited = [...wordless.edited].map(([passage, { start, end }]) => segment(passage, port.excerpt(start, end)));
  let unclaimed: Lookalikes | undefined;
  let anywhere: Lookalikes | undefined;
  let [total, kept] = [0, 0];
  for (const { passage, match } of claims.claimants) {
    if (passage.optional) continue;
    const weight = words.weight(passage.from, passage.to);
    const share = (found?: { kept: number }) => weight * ((found?.kept ?? 0) / (passage.to - passage.from));
    total += weight;
    if (match) {
      kept += share(match);
      if (isEdited(claims, passage, match)) edited.push(segment(passage, excerpt(match)));
      continue;
    }
    unclaimed ??= new Lookalikes(claims, claims.taken);
    anywhere ??= new Lookalikes(claims);
    const remnant = unclaimed.nearest(passage);
    if (remnant && !claims.taken.subarray(remnant.from, remnant.to).includes(1)) {
      claims.taken.fill(1, remnant.from, remnant.to);
      kept += share(remnant);
    }
    missing.push(segment(passage, excerpt(remnant ?? anywhere.nearest(passage))));
  }

  const byLine = (a: FidelitySegment, b: FidelitySegment) => a.line - b.line;
  return {
    verdict: missing.length > 0 ? "FAIL" : "PASS",
    coverage: total > 0 ? kept / total : Number(missing.length === 0),
    missing: missing.sort(byLine),
    edited: edited.sort(byLine),
  };
}
