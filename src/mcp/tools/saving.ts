import { noop } from "es-toolkit/function";
import type { CheckCode } from "../../format/checks/finding.js";
import type { Edit } from "../../format/edits/edits.js";
import { createSkill, type SaveRequest, type SaveResult, updateSkill } from "../../skills/saving/save.js";
import { diffOfSave, fidelityOfSave } from "../../skills/saving/save-reports.js";
import type { JsonObject } from "../../store/records.js";
import type { Connection } from "../connection.js";
import { asManyAsFit, describeDiffs, describeFidelity } from "../wording.js";
import type { Tool, ToolReply } from "./tool.js";

interface SaveArguments {
  skill_id: string;
  change_summary?: string;
  verbatim_source?: string;
  config?: JsonObject;
  allow?: CheckCode[];
}

interface CreateArguments extends SaveArguments {
  extends?: string;
  files?: Record<string, string>;
}

interface UpdateArguments extends SaveArguments {
  file_edits?: Record<string, Edit[]>;
  file_changes?: Record<string, string>;
  delete_files?: string[];
  expected_version?: number;
  base_version?: number;
  dry_run?: boolean;
}

export const createSkillTool: Tool<CreateArguments> = (connection, args) =>
  runSave(connection, args, (request) =>
    createSkill(connection.caller, { ...request, extends: args.extends, files: wholeFiles(args.files) }),
  );

export const updateSkillTool: Tool<UpdateArguments> = (connection, args) =>
  runSave(connection, args, (request) =>
    updateSkill(connection.caller, {
      ...request,
      fileEdits: Object.entries(args.file_edits ?? {}).map(([path, edits]) => ({ path, edits })),
      fileChanges: wholeFiles(args.file_changes),
      deleteFiles: args.delete_files,
      expectedVersion: args.expected_version,
      baseVersion: args.base_version,
      dryRun: args.dry_run,
    }),
  );

function wholeFiles(files: Record<string, string> = {}) {
  return Object.entries(files).map(([path, content]) => ({ path, content }));
}

async function runSave(
  { hooks, caller: { project }, agentId, idempotencyKey }: Connection,
  { skill_id: skillId, change_summary: changeSummary, verbatim_source: verbatimSource, config, allow }: SaveArguments,
  save: (request: SaveRequest & Pick<SaveArguments, "config">) => Promise<SaveResult>,
): Promise<ToolReply> {
  const result = await hooks.runWrite(() =>
    save({ skillId, changeSummary, verbatimSource, config, allow, agentId, idempotencyKey }),
  );
  const { version, saved, warnings } = result;
  const parts = [
    describeOutcome(result),
    !version && (describeDiffs(await diffOfSave(project, result, noop)) || "No file would change."),
    asManyAsFit(
      warnings.map(({ code, message }) => `Warning ${code}: ${message}`),
      "\n",
    ),
    // The save stands, whatever becomes of its check.
    await fidelityOfSave(project, result, noop).then(
      (report) => report && describeFidelity(report),
      (error) => `Fidelity was not checked. ${hooks.explain(error).message}`,
    ),
  ];
  return { text: parts.filter(Boolean).join("\n\n"), saved: saved ? version : undefined };
}

function describeOutcome({ version, saved, basedOn }: SaveResult): string {
  if (!version)
    return `Dry run: nothing was saved. To save just this, send it with expected_version ${basedOn?.number}.`;
  const { skillId, number } = version;
  return saved
    ? `Saved ${skillId} as version ${number}.`
    : `Nothing changed: ${skillId} is still at version ${number}.`;
}
