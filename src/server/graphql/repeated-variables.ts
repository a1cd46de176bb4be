import { sumBy } from "es-toolkit/math";
import { describeSize, MiB } from "../../util/sizes.js";
import { refuseDocument } from "./document-limits.js";

const REPEATED_BYTES = 96 * MiB;
/** What a value counts for beside its text, so that many empty ones are bounded too. */
const VALUE_OVERHEAD = 200;

/** A variable is sent once but worked on wherever it is used, so each further use counts as if it were sent again. */
export function checkRepeatedVariables(
  uses: ReadonlyMap<string, number>,
  variables: Readonly<Record<string, unknown>>,
): void {
  let bytes = 0;
  for (const [name, count] of uses) if (count > 1) bytes += (count - 1) * sizeOf(variables[name]);
  if (bytes > REPEATED_BYTES) refuseDocument(`${describeSize(REPEATED_BYTES)} of repeated variables`);
}

function sizeOf(value: unknown): number {
  if (typeof value === "string") return value.length;
  if (typeof value !== "object" || value === null) return 0;
  return sumBy(Object.entries(value), ([key, child]) => VALUE_OVERHEAD + key.length + sizeOf(child));
}
