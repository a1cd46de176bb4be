import { sumBy } from "es-toolkit/math";
import { changedText } from "../../../format/checks/changed-text.js";
import { contentFindings } from "../../../format/checks/content.js";
import type { Finding } from "../../../format/checks/finding.js";
import { MOST_REPORTED } from "../../../format/checks/introduced.js";
import { KiB } from "../../../util/sizes.js";
import { runHeavy } from "../../run-heavy.js";
import { EMPTY_CONFIG } from "../config.js";
import type { Content, Target } from "../prepare-version.js";
import { type Change, readChanges, type Start, sizeOf } from "./what-changed.js";

type Report = ReturnType<typeof contentFindings>;
type Checked = Pick<Content, "files" | "blobs" | "config" | "changeSummary" | "wholeFiles">;

/** Checking this much costs less than waiting for a turn would. */
const AT_ONCE_BYTES = 8 * KiB;

/** SECRET, HIDDEN_TEXT and RUNS_COMMANDS, for what none of the `trusted` versions has. `changes` are from `start`. */
export async function checkContent(
  content: Checked,
  { start, trusted, changes }: { start: Start | undefined; trusted: Start[]; changes: Change[] },
  at: Pick<Target, "project" | "read">,
): Promise<Report> {
  const since = async (base: Start | undefined) =>
    inspect(at, content, base, base === start ? changes : await readChanges(base, content, at.read));
  const report = await since(trusted[0]);
  if (!trusted[1] || report.findings.length === 0) return report;

  const { findings } = await since(trusted[1]);
  const placeOf = ({ check, path, line }: Finding) => `${check} ${line} ${path}`;
  const places = new Set(findings.map(placeOf));
  const isCutShort = (list: Finding[], { check }: Finding) =>
    list.filter((one) => one.check === check).length >= MOST_REPORTED;
  // A list that was cut short cannot show that a place is missing from it, so then the other list stands.
  const own = [
    ...report.findings.filter(
      (one) => !isCutShort(report.findings, one) && (places.has(placeOf(one)) || isCutShort(findings, one)),
    ),
    ...findings.filter((one) => isCutShort(report.findings, one)),
  ];
  return { ...report, findings: own };
}

function inspect({ project }: Pick<Target, "project">, content: Checked, base: Start | undefined, files: Change[]) {
  const { config, changeSummary } = content;
  const oldConfig = base?.config ?? EMPTY_CONFIG;
  const changes: (Change & { standsAlone?: boolean })[] = [...files];
  if (config !== oldConfig)
    changes.push({ path: "(config)", before: Buffer.from(oldConfig), after: Buffer.from(config) });
  // A summary is shown in history and in events, so "Remove the key …" would spread the key that it removes.
  if (changeSummary) changes.push({ path: "(summary)", after: Buffer.from(changeSummary), standsAlone: true });
  const bytes = sumBy(changes, (change) => bytesToRead(change, content));
  return bytes <= AT_ONCE_BYTES ? contentFindings(changes) : runHeavy(project, bytes, "contentFindings", changes);
}

/** Only the changed parts of a file are read, so a small edit to a large one is not worth copying to a thread. */
function bytesToRead(change: Change, { wholeFiles }: Checked): number {
  const { path, before, after } = change;
  if (!before || !after || !wholeFiles || wholeFiles.has(path) || sizeOf(change) <= AT_ONCE_BYTES)
    return sizeOf(change);
  const changed = changedText(before, after);
  return sumBy(changed.before, ({ length }) => length) + sumBy(changed.after, ({ text }) => text.length);
}
