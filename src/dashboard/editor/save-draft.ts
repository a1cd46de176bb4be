import type { Client } from "../../client/create-client.js";
import type { CheckCode } from "../../format/checks/finding.js";
import type { Draft } from "./draft.js";
import { SaveDraftDocument, type SaveDraftMutation } from "./operations.generated.js";

export type Outcome = SaveDraftMutation["updateSkill"];

/** The server merges the draft with whatever was saved since its base. */
export async function saveDraft(
  client: Client,
  skillId: string,
  { base, files, source, upstream }: Omit<Draft, "summary">,
  options: { allow: CheckCode[] } & ({ dryRun: true } | { changeSummary: string | null }),
): Promise<Outcome> {
  const input = {
    skillId,
    baseVersion: files.length > 0 ? base : null,
    fileChanges: files.flatMap(({ text, ...file }) => (text === null ? [] : [{ ...file, content: text }])),
    deleteFiles: files.filter(({ text }) => text === null).map(({ path }) => path),
    verbatimSource: source.trim() ? source : null,
    upstreamVersion: upstream ?? null,
    ...options,
  };
  return (await client.request(SaveDraftDocument, { input })).updateSkill;
}
