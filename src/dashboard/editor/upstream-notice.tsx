import { DiffView } from "../diff/diff-view.js";
import { useLiveQuery } from "../live/use-live-query.js";
import { UpstreamChangesDocument } from "../operations.generated.js";
import { Button } from "../ui/button.js";
import { ErrorNotice, Notice } from "../ui/notice.js";
import { ParentDocument } from "./operations.generated.js";

/** What the parent changed, to be brought in by hand. */
export function UpstreamNotice({ skillId, number, onCancel }: { skillId: string; number: number; onCancel(): void }) {
  const merged = useLiveQuery(ParentDocument, { id: skillId }).data?.skill?.latest.upstream;
  const variables = { id: merged?.skill.id ?? "", to: number, from: merged?.number ?? 0 };
  const { data, error } = useLiveQuery(UpstreamChangesDocument, variables, { pause: !merged });
  const diff = data?.skill?.version?.diff;
  return (
    <>
      <Notice tone="accent">
        <div className="row wrap">
          <span className="grow">
            Bring in what you want of {merged?.skill.id ?? "the parent"}'s changes. Saving records its version {number}{" "}
            as merged.
          </span>
          <Button onClick={onCancel}>Stop merging</Button>
        </div>
      </Notice>
      <ErrorNotice error={error} />
      {diff && <DiffView diff={diff} />}
    </>
  );
}
