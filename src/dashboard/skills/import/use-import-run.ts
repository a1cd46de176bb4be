import { useEffect, useState } from "react";
import type { Skipped } from "../../../folder/find-skills.js";
import { skipped } from "../../../folder/upload/upload-batches.js";
import type { CheckCode } from "../../../format/checks/finding.js";
import { useSession } from "../../live/session.js";
import type { Source } from "./find-sources.js";
import { type Choices, type Result, upload } from "./upload.js";

export interface Plan {
  parts: readonly { source: Source; choices: Choices }[];
  /** What was chosen with the sources, and holds no skill. */
  skipped: readonly Skipped[];
  dryRun: boolean;
  allow: CheckCode[];
}

interface Run {
  plan: Plan;
  results: (Result & { from?: Source })[];
  done: boolean;
  error?: Error;
}

/** So that typing does not send the files again at every key. */
const PAUSE_MS = 250;

/** Carries out a plan, and stops between batches if the plan changes or the dialog closes. */
export function useImportRun(plan: Plan): Run {
  const { client } = useSession();
  const [run, setRun] = useState<Run>();
  useEffect(() => {
    let [wanted, results]: [boolean, Run["results"]] = [true, []];
    const show = (state: Pick<Run, "done" | "error">) => wanted && setRun({ plan, results, ...state });
    async function carryOut() {
      if (plan.parts.some(({ choices }) => !choices.origin.trim()))
        throw new Error("Give it an origin: any name will do.");
      for (const { source, choices } of plan.parts) {
        for await (const some of upload(client, source, choices, { dryRun: plan.dryRun, allow: plan.allow })) {
          if (!wanted) return;
          results = results.concat(some.map((result) => ({ ...result, from: source })));
          show({ done: false });
        }
      }
      const leftOut = [...plan.parts.flatMap(({ source }) => source.skipped), ...plan.skipped];
      results = results.concat(leftOut.map((one) => skipped(one.source, one.message, !one.byRule)));
      show({ done: true });
    }
    const timer = setTimeout(
      () => carryOut().catch((error) => show({ done: true, error })),
      plan.dryRun ? PAUSE_MS : 0,
    );
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [client, plan]);
  return run?.plan === plan ? run : { plan, results: [], done: false };
}
