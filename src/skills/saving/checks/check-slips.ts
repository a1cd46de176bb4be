import { sumBy } from "es-toolkit/math";
import { changedText } from "../../../format/checks/changed-text.js";
import type { Finding } from "../../../format/checks/finding.js";
import { maySlip } from "../../../format/checks/slips/slips.js";
import { readerOf } from "../../../format/files/files.js";
import { runHeavy } from "../../run-heavy.js";
import type { Content, Target } from "../prepare-version.js";
import { type Change, sizeOf } from "./what-changed.js";

/** SHRUNK, PLACEHOLDER, GARBLED and DROPPED_KEY. Each path is judged by how it was written. */
export async function checkSlips(content: Content, changes: Change[], at: Target): Promise<Finding[]> {
  const isWhole = ({ path }: Change) => content.wholeFiles?.has(path) ?? false;
  const needsLook = (change: Change) =>
    isWhole(change) ||
    (change.after && changedText(change.before, change.after).after.some(({ text }) => maySlip(text)));
  if (!changes.some(needsLook)) return [];

  // A file that is laid over a parent's copy takes nothing away, since the parent keeps its own.
  const exists = at.skills.get(at.skillId) !== undefined;
  const written = changes.map((change) => ({ ...change, replaced: exists && isWhole(change) && !!change.before }));
  const findings = await runHeavy(at.project, sumBy(changes, sizeOf), "slipFindings", written);
  const replaced = content.isPort ? [] : written.filter(({ replaced }) => replaced);
  return [...(await checkShrunk(content, replaced, at)), ...findings];
}

async function checkShrunk(content: Content, replaced: Change[], { project, read }: Target): Promise<Finding[]> {
  const smaller = replaced.flatMap(({ path, before, after }) =>
    before && after && after.length < before.length ? [{ path, before, after }] : [],
  );
  if (smaller.length === 0) return [];
  const halved = new Set(await runHeavy(project, sumBy(smaller, sizeOf), "halvedPaths", smaller));
  if (halved.size === 0) return [];

  const readNew = readerOf(content, read);
  const others = await Promise.all(content.files.filter(({ path }) => !halved.has(path)).map(readNew));
  const files = smaller.filter(({ path }) => halved.has(path));
  const bytes = sumBy(files, sizeOf) + sumBy(others, ({ length }) => length);
  return runHeavy(project, bytes, "findShrunk", files, others);
}
