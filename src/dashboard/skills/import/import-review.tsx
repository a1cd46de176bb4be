import { xor } from "es-toolkit/array";
import { sumBy } from "es-toolkit/math";
import { useEffect, useState } from "react";
import type { FailedCheck } from "../../../format/failed-checks.js";
import { Findings } from "../../checks/findings.js";
import { Button } from "../../ui/button.js";
import { Meter } from "../../ui/meter.js";
import { ErrorNotice } from "../../ui/notice.js";
import { ResultList, totalsOf } from "./result-list.js";
import { SourceChoices } from "./source-choices.js";
import type { Result } from "./upload.js";
import { type Plan, useImportRun } from "./use-import-run.js";

interface Props {
  plan: Plan;
  onPlan(plan: Plan): void;
  onWriting(isWriting: boolean): void;
  onClose(): void;
}

const counted = (count: number) => (count === 1 ? "1 skill" : `${count} skills`);

function findingsOf({ skillId, source, findings = [] }: Result): FailedCheck[] {
  return findings.map((finding) => ({ ...finding, path: `${finding.path} of ${skillId ?? source}` }));
}

/** The server's dry run of a plan, with the choices that change it, and then the import itself. */
export function ImportReview({ plan, onPlan, onWriting, onClose }: Props) {
  const { parts, dryRun, allow } = plan;
  const { results, done, error } = useImportRun(plan);
  const writing = !dryRun && !done;
  useEffect(() => onWriting(writing), [writing, onWriting]);
  // The choices for names that are taken stay on screen while the next dry run is under way.
  const [settled, setSettled] = useState(results);
  // A check that is allowed finds nothing, so its findings are kept from the run before.
  const [findings, setFindings] = useState<FailedCheck[]>([]);
  if (done && !error && settled !== results) {
    setSettled(results);
    setFindings([...findings.filter(({ check }) => allow.includes(check)), ...results.flatMap(findingsOf)]);
  }

  const total = sumBy(parts, ({ source }) => source.skills.length);
  const ready = results.filter(({ skillId, failed }) => skillId && !failed).length;
  const progress = `${dryRun ? "Checking" : "Importing"}: ${results.length} of ${counted(total)}…`;
  return (
    <>
      {dryRun &&
        parts.map(({ source, choices }, index) => (
          <SourceChoices
            key={`${source.origin} ${source.name}`}
            source={source}
            choices={choices}
            clashes={settled.filter((result) => result.from === source && result.clash)}
            onChange={(changed) =>
              onPlan({ ...plan, allow: [], parts: parts.with(index, { source, choices: changed }) })
            }
          />
        ))}
      {!done && <Meter value={results.length} max={total} label={dryRun ? "Skills checked" : "Skills imported"} />}
      <output>{done ? totalsOf(results, dryRun) : progress}</output>
      <ErrorNotice error={error} />
      {done && results.length > 0 && <ResultList results={results} planned={dryRun} />}
      {dryRun && (
        <Findings
          findings={findings}
          allowed={allow}
          onAllow={(check) => onPlan({ ...plan, allow: xor(allow, [check]) })}
        />
      )}
      {dryRun && (
        <p className="muted">
          Nothing is saved yet. The whole project will see what you import.
          {parts.some(({ source }) => source.kind !== "zip") &&
            " A browser cannot see links or executable bits in a folder, so no stored file is deleted or has its mode changed. For that, import a zip."}
        </p>
      )}
      <div className="row end">
        <Button onClick={onClose}>{dryRun ? "Cancel" : done ? "Done" : "Stop"}</Button>
        {(error || (!dryRun && done && results.some(({ clash, findings }) => clash || findings?.length))) && (
          <Button onClick={() => onPlan({ ...plan, dryRun: true, allow: [] })}>Check again</Button>
        )}
        {dryRun && !error && (
          <Button tone="primary" busy={!done} disabled={ready === 0} onClick={() => onPlan({ ...plan, dryRun: false })}>
            Import {counted(done ? ready : total)}
          </Button>
        )}
      </div>
    </>
  );
}
