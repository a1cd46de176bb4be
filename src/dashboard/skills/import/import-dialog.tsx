import "./import.css";
import { useEffect, useEffectEvent, useState } from "react";
import { useAction } from "../../live/use-action.js";
import { Button } from "../../ui/button.js";
import { Dialog } from "../../ui/dialog.js";
import { ErrorNotice } from "../../ui/notice.js";
import { findSources } from "./find-sources.js";
import { ImportReview } from "./import-review.js";
import { Pickers } from "./pickers.js";
import type { Plan } from "./use-import-run.js";

type Items = readonly (FileSystemEntry | File)[];

/** It asks before it writes, since an import can reach running agents and a drop can be a slip. */
export function ImportDialog({ dropped, onClose }: { dropped: Items; onClose(): void }) {
  const [plan, setPlan] = useState<Plan>();
  const [writing, setWriting] = useState(false);

  const find = useAction(async (items: Items) => {
    setPlan(undefined);
    const { sources, skipped } = await findSources(items);
    const parts = sources.map((source) => ({
      source,
      choices: { origin: source.origin, prefix: "", takeOver: false },
    }));
    setPlan({ parts, skipped, dryRun: true, allow: [] });
  });
  const take = useEffectEvent((items: Items) => items.length > 0 && !writing && find.run(items));
  useEffect(() => void take(dropped), [dropped]);

  return (
    <Dialog title="Import skills" onClose={onClose}>
      <div className="stack">
        {plan ? (
          <ImportReview plan={plan} onPlan={setPlan} onWriting={setWriting} onClose={onClose} />
        ) : (
          <>
            <Pickers busy={find.busy} onPick={find.run} />
            <ErrorNotice error={find.error} />
            <div className="row end">
              <Button onClick={onClose}>Cancel</Button>
            </div>
          </>
        )}
      </div>
    </Dialog>
  );
}
