import { actorOf, type Caller, requireRole } from "../../access/caller.js";
import { spendSave } from "../../access/save-rate.js";
import { Refusal } from "../../errors/refusal.js";
import { type FileSet, readerOf, sameFiles, type Warning } from "../../format/files/files.js";
import { checkNewNames } from "../../format/files/paths.js";
import { limits } from "../../format/limits.js";
import type { Draft } from "../../store/draft.js";
import type { Project } from "../../store/project.js";
import type { Receipt, Version } from "../../store/records.js";
import { checkNotBuiltin } from "../guards.js";
import { parseScopedId } from "../skill-ids.js";
import { type Metadata, readMetadata } from "../versions.js";
import { sameConfig } from "./config.js";
import { IdempotencyKey } from "./idempotency.js";
import { type Planner, planAndCommit } from "./plan-and-commit.js";
import { checkSize, parseSummary } from "./save-input.js";

export interface SaveRequest {
  skillId: string;
  changeSummary?: string | null | undefined;
  verbatimSource?: string | null | undefined;
  dryRun?: boolean | null | undefined;
  idempotencyKey?: string | null | undefined;
}

/** What the next version would hold. `summary` stands in when the caller gave none. */
type Proposal = FileSet & Pick<Version, "config" | "upstream"> & { summary?: string };

/** Works out a proposal from the skills as they stand, or refuses. It is asked again if they move before the commit. */
type Propose = (skillId: string, ...state: Parameters<Planner<Proposal>>) => Promise<Proposal>;

export interface SaveResult {
  /** Undefined for a dry run. */
  version: Version | undefined;
  saved: boolean;
  basedOn: Version | undefined;
  /** The resulting files. */
  content: FileSet;
  warnings: Warning[];
  /** The text to check them against. */
  verbatimSource: string | undefined;
}

type Plan = Metadata & { content: Proposal; basedOn: Version | undefined };
type Outcome = Omit<SaveResult, "verbatimSource">;

/** The one path by which a caller's change becomes a version. `kind` tells calls with the same input apart. */
export async function save(caller: Caller, kind: string, request: SaveRequest, propose: Propose): Promise<SaveResult> {
  requireRole(caller, "EDITOR", "Saving a skill");
  const skillId = parseScopedId(request.skillId, caller.user);
  checkNotBuiltin(skillId);
  const changeSummary = parseSummary(request.changeSummary);
  const verbatimSource = request.verbatimSource ?? undefined;
  checkSize("verbatimSource", verbatimSource ?? "", limits.verbatimSourceBytes, "Port the document in parts.");
  const { project } = caller;

  const plan: Planner<Plan> = async (skills, read, draft) => {
    const basedOn = skills.get(skillId)?.latest;
    const content = await propose(skillId, skills, read, draft);
    checkNewNames(content.files, basedOn?.files);
    return { content, basedOn, ...(await readMetadata({ skillId, files: content.files }, readerOf(content, read))) };
  };
  if (request.dryRun) {
    return { ...unsaved(await plan(project.view.skills, project.contents.read)), version: undefined, verbatimSource };
  }

  spendSave(caller);
  const key =
    request.idempotencyKey == null ? undefined : new IdempotencyKey(caller, request.idempotencyKey, [kind, request]);
  const commit = async (draft: Draft, currentPlan: () => Plan | Promise<Plan>): Promise<Outcome | Receipt> => {
    const receipt = await key?.findReceipt(draft);
    if (receipt) return receipt;
    const planned = await currentPlan();
    const { content, description, basedOn } = planned;
    const { files, config, upstream, summary = null } = content;
    const saved = !isUnchanged(planned);
    if (saved) draft.addBlobs(content);
    const version =
      basedOn && !saved
        ? basedOn
        : draft.saveVersion(actorOf(caller), {
            skillId,
            description,
            files,
            config,
            upstream,
            changeSummary: changeSummary ?? summary,
          });
    key?.recordReceipt(draft, version, saved);
    return { ...unsaved(planned), version, saved };
  };
  const settle = (planned: Plan) => (!key && isUnchanged(planned) ? unsaved(planned) : undefined);

  const result = await planAndCommit(project, skillId, { plan, settle, commit }).catch(async (error) => {
    // A retry is often refused by its own first attempt, which moved the skill on.
    const receipt = error instanceof Refusal && (await key?.findReceipt());
    if (receipt) return receipt;
    throw error;
  });
  const outcome = "key" in result ? await replay(project, result) : result;
  return { ...outcome, verbatimSource: outcome.version?.redacted ? undefined : verbatimSource };
}

function isUnchanged({ content, basedOn }: Plan): boolean {
  return (
    basedOn !== undefined &&
    sameFiles(content.files, basedOn.files) &&
    content.upstream?.number === basedOn.upstream?.number &&
    sameConfig(content.config, basedOn.config)
  );
}

function unsaved({ content, basedOn, warnings }: Plan): Outcome {
  return { version: basedOn, saved: false, basedOn, content, warnings };
}

async function replay({ contents }: Project, { skillId, version: number, saved }: Receipt): Promise<Outcome> {
  const version = await contents.version({ skillId, number });
  const before = saved ? number - 1 : number;
  const basedOn = before > 0 ? await contents.version({ skillId, number: before }) : undefined;
  const { warnings } = await readMetadata(version, contents.read);
  return { version, saved, basedOn, content: { files: version.files, blobs: new Map() }, warnings };
}
