import type { Claimant, Claims } from "./claims.js";
import type { Lookalikes } from "./lookalikes.js";
import { Break } from "./words.js";

/** Matches a passage that a split between files, or a long addition, has parted. One part must be by a neighbour. */
export function matchInTwoParts(claims: Claims, claimant: Claimant, lookalikes: Lookalikes): void {
  const { passage } = claimant;
  const kept = passage.to - passage.from;
  const [start, end] = [claims.expectedStart(claimant), claims.expectedEnd(claimant)];
  const starts = start === undefined ? [] : [claims.skipWeightless(start, 1)];
  const ends = end === undefined ? [] : [claims.skipWeightless(end, -1)];
  const elsewhere = lookalikes.startsOf(passage).map((place) => place.start);
  const places = [
    ...starts.flatMap((from) => [...ends, ...elsewhere.map((at) => at + kept)].map((to) => ({ from, to }))),
    ...ends.flatMap((to) => elsewhere.map((from) => ({ from, to }))),
  ];
  for (const { from, to } of places) {
    const head = claims.run(passage, from);
    const rest = { from: to - (kept - head), to };
    if (head === 0 || head === kept || claims.run(passage, to - 1, -1) < kept - head) continue;
    if (rest.from < from + head && to > from) continue;
    // A lone word that ends another sentence is a chance likeness, whoever its neighbour is.
    const isCut = (boundary: number) => claims.port.breakBefore(boundary) >= Break.line;
    if (Math.min(head, kept - head) < 4 && !(isCut(from + head) && isCut(rest.from))) continue;
    if (head < 4 && claims.inSummary(from) && passage.role !== "field") continue;
    // A part that no neighbour vouches for must be too long to be there by chance.
    if ((!starts.includes(from) && head < 4) || (!ends.includes(to) && kept - head < 4)) continue;
    claims.claim(claimant, { from, to: from + head, kept, rest });
    return;
  }
}
