import type { Reading, Vocabulary } from "./vocabulary.js";
import { WEIGHT_BITS } from "./weights.js";

const WEIGHT_MASK = (1 << WEIGHT_BITS) - 1;

/** The documents that one search may find. */
export interface Findable {
  /** By slot: 1 if it may be found. */
  includes: Uint8Array;
  size: number;
}

/**
 * Each slot's score, or 0 for no match. How rare a term is, and whether it is a typo, are judged among the findable,
 * so what a reader cannot see has no effect. MiniSearch's own scoring counts every document, hence this one.
 */
export function scoreTerms(vocabulary: Vocabulary, terms: readonly string[], findable: Findable): Float64Array {
  const slots = findable.includes.length;
  const scores = new Float64Array(slots);
  const covered = new Float64Array(slots);
  const strengths = new Float64Array(slots);
  for (const term of terms) {
    let found = 0;
    for (const readings of vocabulary.readings(term)) {
      found = markMatches(readings, findable, strengths);
      if (found > 0) break;
    }
    const rarity = Math.log(1 + (findable.size - found + 0.5) / (found + 0.5));
    for (let slot = 0; slot < slots; slot++) {
      const strength = strengths[slot] ?? 0;
      if (strength === 0) continue;
      scores[slot] = (scores[slot] ?? 0) + rarity * strength;
      covered[slot] = (covered[slot] ?? 0) + rarity;
      strengths[slot] = 0;
    }
  }
  // Matching more of the query counts for more than matching a part of it strongly.
  for (let slot = 0; slot < slots; slot++) scores[slot] = (scores[slot] ?? 0) * (covered[slot] ?? 0);
  return scores;
}

/** Notes each document's best reading in `strengths`, and returns how many documents have one. */
function markMatches(readings: readonly Reading[], { includes }: Findable, strengths: Float64Array): number {
  let found = 0;
  for (const { postings, likeness } of readings) {
    for (const posting of postings) {
      const slot = posting >> WEIGHT_BITS;
      if (!includes[slot]) continue;
      const before = strengths[slot] ?? 0;
      if (before === 0) found++;
      strengths[slot] = Math.max(before, likeness * (posting & WEIGHT_MASK));
    }
  }
  return found;
}
