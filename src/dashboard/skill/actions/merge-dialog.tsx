import { useEffect, useState } from "react";
import { accepted } from "../../../client/skillwire-error.js";
import type { CheckCode } from "../../../format/checks/finding.js";
import type { FailedCheck } from "../../../format/failed-checks.js";
import { Findings } from "../../checks/findings.js";
import { SaveWarnings } from "../../checks/placed.js";
import { previewPastChecks, useChecks } from "../../checks/use-checks.js";
import { DiffView } from "../../diff/diff-view.js";
import { useHasRole, useSession } from "../../live/session.js";
import { FormDialog } from "../../ui/dialog.js";
import { ErrorNotice, Notice } from "../../ui/notice.js";
import { PreviewMergeDocument, type PreviewMergeMutation, type SkillHeadFragment } from "../operations.generated.js";
import { Conflicts } from "./conflicts.js";

type Preview = PreviewMergeMutation["mergeUpstream"] & { findings: FailedCheck[] };

interface Props {
  skill: SkillHeadFragment;
  parent: { id: string; latest: { number: number } };
  onClose(): void;
}

export function MergeDialog({ skill, parent, onClose }: Props) {
  const { client } = useSession();
  const skillId = skill.id;
  const [ours, theirs] = [skill.latest.number, parent.latest.number];
  const [preview, setPreview] = useState<Preview & { ours: number; theirs: number }>();
  const [error, setError] = useState<Error>();
  const isMaintainer = useHasRole("MAINTAINER");
  const checks = useChecks(preview?.findings);

  // Previewed again whenever either side moves, so that what is saved is what was shown.
  useEffect(() => {
    let wanted = true;
    const dryRun = async (allow: CheckCode[]) =>
      (await client.request(PreviewMergeDocument, { skillId, allow })).mergeUpstream;
    previewPastChecks(dryRun, isMaintainer).then((result) => {
      if (!wanted) return;
      setPreview({ ...result, ours, theirs });
      setError(undefined);
    }, setError);
    return () => {
      wanted = false;
    };
  }, [client, skillId, ours, theirs, isMaintainer]);

  const [refusal] = preview?.userErrors ?? [];
  const conflict = refusal?.code === "MERGE_CONFLICT";
  const submit = async () => {
    if (!preview) throw new Error("Wait for the preview first.");
    const change = { skillId, expectedVersion: preview.ours, upstreamVersion: preview.theirs };
    if (!conflict) return accepted(await checks.save((allow) => client.mergeUpstream({ ...change, allow })));
    const changeSummary = `Marked upstream version ${preview.theirs} as merged`;
    return accepted(await client.updateSkill({ ...change, changeSummary }));
  };

  return (
    <FormDialog
      wide
      title={`Merge version ${theirs} of ${parent.id}`}
      action={conflict ? "Mark as merged" : "Merge"}
      danger={conflict}
      onSubmit={submit}
      onClose={onClose}
    >
      <ErrorNotice error={error} />
      <Findings {...checks} />
      <SaveWarnings warnings={preview?.warnings} />
      {!preview ? (
        <p className="muted">Working out the merge…</p>
      ) : conflict ? (
        <Conflicts skill={skill} parent={parent} conflicts={preview.userErrors} onClose={onClose} />
      ) : refusal ? (
        !refusal.check && <Notice tone="bad">{refusal.message}</Notice>
      ) : preview.diff.length > 0 ? (
        <DiffView diff={preview.diff} />
      ) : (
        <p className="muted">No file changes. Merging records that this copy is up to date.</p>
      )}
    </FormDialog>
  );
}
