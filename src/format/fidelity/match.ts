import type { Claims } from "./claims.js";
import { ExactMatcher } from "./exact.js";
import { gatherAll } from "./gather.js";
import { matchHeaders } from "./headers.js";
import { NearMatcher } from "./near.js";
import { Reach } from "./pieces.js";

/**
 * Finds each passage in the port. The surest matches come first, and each step narrows the choices of the next.
 *
 *   Source                           Port
 *   1) Lock the door.                - Lock the door.                          exact
 *   2) Wait 10 minutes for help.     - Wait 20 minutes for help.               near, and so edited
 *   3) If it rains, shut the vents.  - Shut the vents if it rains.             gathered
 *   Shift;Contact                    - shift: Day                              a header
 *   Day;Priya                          contact: Priya                          gathered
 *   4) Never prop it open.           - Prop it open.                           no step accepts it: missing
 */
export function matchPassages(claims: Claims): void {
  const exact = new ExactMatcher(claims);
  const near = new NearMatcher(claims, exact);
  exact.matchUnique();
  near.matchInPlace();
  exact.matchRest();
  gatherAll(claims, [Reach.sentence]);
  near.matchRest();
  claims.releaseAdditions();
  gatherAll(claims, [Reach.sentence, Reach.inOrder, Reach.apart]);
  matchHeaders(claims);
  // What is left now has more neighbours to go by, and includes the first rows that were no headers after all.
  near.matchRest();
  gatherAll(claims, [Reach.apart]);
}
