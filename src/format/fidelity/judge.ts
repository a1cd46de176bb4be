import type { Alignment, Difference } from "./align.js";
import type { Claimant, Claims } from "./claims.js";
import type { Range } from "./words.js";

/** How well an alignment's place vouches for it. The better the place, the more its words may differ. */
export const Place = { alone: 0, amongMatches: 1, besideNeighbour: 2, betweenNeighbours: 3 } as const;

const NEGATION =
  /^(?:(?:do|does|must|should)?(?:not|nt|never)|no|avoid|不[要得能可应應]?|[请請切]?勿|禁止|[别別没沒未非无無]|没有|ない|ません)$/;
/** The weight of one word, or of up to four characters of an unspaced script. */
const ONE_WORD = 1.6;

export function placeOf(claims: Claims, claimant: Claimant, { from, to }: Range): number {
  const [before, after] = [claims.skipWeightless(from, -1), claims.skipWeightless(to, 1)];
  const follows = claims.expectedStart(claimant) === before;
  const leads = claims.expectedEnd(claimant) === after;
  if (follows && leads) return Place.betweenNeighbours;
  if (follows || leads) return Place.besideNeighbour;
  return claims.isFree(before - 1) || claims.isFree(after) ? Place.alone : Place.amongMatches;
}

/** Names a replacement, so that one made throughout a port can be recognised. */
export function replacementKey({ source, port }: Claims, { removed, added }: Difference): string {
  return `${source.spell(removed)}>${port.spell(added)}`;
}

/**
 * Tells a small edit from a cut, a summary or a chance likeness. `renames` counts the replacements seen so far.
 * For "Run the tests before you merge the branch", "Run the checks before you merge the branch" is a small edit: one
 * word is swapped and none is lost. "Run the tests" is not, since it loses the passage's end.
 */
export function isSmallEdit(
  claims: Claims,
  claimant: Claimant,
  alignment: Alignment,
  renames: ReadonlyMap<string, number>,
): boolean {
  const { source, port } = claims;
  const { passage } = claimant;
  const total = source.weight(passage.from, passage.to);
  const place = placeOf(claims, claimant, alignment);
  const seen = new Set<string>();
  let [changed, lost, inserted, gone] = [0, 0, 0, 0];

  for (const difference of alignment.differences) {
    const { removed, added } = difference;
    const [before, after] = [source.spell(removed), port.spell(added)];
    if (before === after) continue;
    const [out, into] = [source.weight(removed.from, removed.to), port.weight(added.from, added.to)];
    const key = replacementKey(claims, difference);
    const replaced = before !== "" && after !== "";
    if (replaced && out <= 3 && (renames.get(key) ?? 0) >= 2) continue;
    inserted += Math.max(0, into - out);
    if (replaced && seen.has(key)) continue;
    seen.add(key);
    gone += out;
    if (NEGATION.test(before) && alignment.kept > 0) {
      changed += Math.min(out, 0.5);
      continue;
    }
    changed += out;

    const atEnd = removed.to === passage.to;
    const brokenOff = atEnd && before.length > after.length + 2 && before.startsWith(after);
    const loss = into === 0 || brokenOff ? out : out <= 2 ? 0 : Math.max(0, out - into);
    const atEdge = atEnd || removed.from === passage.from;
    if (atEdge ? loss > 1.2 || loss > total * (atEnd ? 0.24 : 0.25) : loss > 2) return false;
    lost += loss;
  }

  if (lost > Math.max(1, total * 0.2)) return false;
  if (place === Place.alone) return total >= 3 && changed <= (total >= 6 ? total * 0.2 : 0) && inserted <= total;
  if (inserted > Math.max(place === Place.betweenNeighbours ? 24 : 6, total * 2)) return false;
  if (gone > total * 0.7) {
    // A one-word heading or item that was changed has only its place to show for itself.
    const enclosed = place >= Place.besideNeighbour && alignment.from < alignment.to;
    return enclosed && total <= ONE_WORD && inserted <= (place === Place.betweenNeighbours ? 1 : 0);
  }
  return changed <= Math.max(place === Place.betweenNeighbours ? 2 : ONE_WORD, total * 0.35);
}
