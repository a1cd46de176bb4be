import { useState } from "react";
import { useSession } from "../live/session.js";
import { useAction } from "../live/use-action.js";
import type { ChangeDraft, Draft, DraftFile } from "./draft.js";
import { EditedSkillDocument } from "./operations.generated.js";
import { type RebasedFile, rebaseFile } from "./rebase-file.js";
import { SettleDialog } from "./settle-dialog.js";

/** Moves the draft onto the latest version, asking about whatever conflicts. */
export function useRebase(id: string, draft: Draft, change: ChangeDraft) {
  const { client } = useSession();
  const [asking, setAsking] = useState<{ latest: number; files: RebasedFile[]; from: DraftFile[] }>();

  const finish = (base: number, from: DraftFile[], files: DraftFile[]) =>
    change((now) => {
      if (now.files !== from) throw new Error("You typed while the draft was being updated, so it is as you left it.");
      return { base, files };
    });

  const action = useAction(async () => {
    const { base, files: from } = draft;
    const latest = (await client.request(EditedSkillDocument, { id })).skill?.latest.number ?? base;
    const files = await Promise.all(from.map((file) => rebaseFile(client, { id, base, latest }, file)));
    if (files.some(({ pieces }) => pieces.some((piece) => typeof piece !== "string"))) {
      setAsking({ latest, files, from });
    } else
      finish(
        latest,
        from,
        files.flatMap((file) => file.draftFiles(() => "mine")),
      );
  });

  const dialog = asking && (
    <SettleDialog
      latest={asking.latest}
      files={asking.files}
      onSettled={(files) => finish(asking.latest, asking.from, files)}
      onClose={() => setAsking(undefined)}
    />
  );
  return { ...action, dialog };
}
