import { useState } from "react";
import { accepted } from "../../client/skillwire-error.js";
import { Findings } from "../checks/findings.js";
import { useChecks } from "../checks/use-checks.js";
import { DiffView } from "../diff/diff-view.js";
import { useSession } from "../live/session.js";
import { useLiveQuery } from "../live/use-live-query.js";
import { Button } from "../ui/button.js";
import { FormDialog } from "../ui/dialog.js";
import { Field } from "../ui/field.js";
import { ErrorNotice, Notice } from "../ui/notice.js";
import { ComparisonDocument } from "./operations.generated.js";

interface Props {
  skillId: string;
  toVersion: number;
  latest: number;
  onReverted(saved: number): void;
  onClose(): void;
}

export function RevertDialog({ skillId, toVersion, latest, onReverted, onClose }: Props) {
  const { client } = useSession();
  const checks = useChecks();
  // It moves only when asked, so a revert never undoes a save that the preview did not show.
  const [expectedVersion, setExpectedVersion] = useState(latest);
  const revert = async (form: FormData) => {
    const changeSummary = String(form.get("summary")).trim() || null;
    const input = { skillId, toVersion, expectedVersion, changeSummary };
    const { version } = accepted(await checks.save((allow) => client.revertSkill({ ...input, allow })));
    if (version) onReverted(version.number);
  };
  return (
    <FormDialog wide title={`Revert to version ${toVersion}`} action="Revert" onSubmit={revert} onClose={onClose}>
      <p className="muted">
        This saves version {toVersion}'s files as a new version, with these changes from version {expectedVersion}.
        Labels stay where they are.
      </p>
      {latest > expectedVersion && (
        <Notice tone="warn">
          <div className="row wrap">
            <span className="grow">Version {latest} was saved since this preview.</span>
            <Button onClick={() => setExpectedVersion(latest)}>Update the preview</Button>
          </div>
        </Notice>
      )}
      <Field label="Summary">
        <input name="summary" placeholder={`Reverted to version ${toVersion}`} autoComplete="off" />
      </Field>
      <Preview key={expectedVersion} id={skillId} number={toVersion} from={expectedVersion} />
      <Findings {...checks} />
    </FormDialog>
  );
}

/** Keyed by its caller, since a query shows its last answer until the next one comes. */
function Preview(versions: { id: string; number: number; from: number }) {
  const { data, error } = useLiveQuery(ComparisonDocument, versions);
  const diff = data?.skill?.version?.diff;
  return <div className="diff-preview">{diff ? <DiffView diff={diff} /> : <ErrorNotice error={error} />}</div>;
}
