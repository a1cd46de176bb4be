import { groupBy } from "es-toolkit/array";
import { noop } from "es-toolkit/function";
import { sumBy } from "es-toolkit/math";
import { delay } from "es-toolkit/promise";
import { Refusal, refuse } from "../../errors/refusal.js";
import { checksOf, type FailedCheck, failedChecks, type UserError } from "../../format/failed-checks.js";
import { MiB } from "../../util/sizes.js";

/** Of one call to importSkills or pruneSkills. */
export const uploadLimits = {
  skills: 500,
  namesakes: 10_000,
  sourceLength: 1024,
  ancestors: 500,
  idLength: 128,
} as const;

/** Small enough that the server never parses for long, and progress shows. A larger skill goes alone. */
const BATCH = { bytes: 4 * MiB, files: 4000, skills: 128 };

/** A folder to import, from a disk or from a page. */
export interface Outgoing {
  source: string;
  /** The name that it asks for. */
  name: string;
  /** Equal for identical copies. */
  fingerprint(): Promise<string>;
  /** `held` are paths that the skill has already, which are sent even if git ignores them. */
  pack(held?: ReadonlySet<string>): Promise<Packed>;
}

/** A folder as the mutation takes it. */
interface FolderInput {
  files: { path: string; executable: boolean; encoding: "BASE64"; content: string }[];
  unread?: string[];
  filtered?: boolean;
  withholds?: boolean;
  uncommitted?: boolean;
  committed?: { files: FolderInput["files"]; lacks: string[] };
}

export interface Packed extends FolderInput {
  size: number;
  /** What was left out. */
  notes: string[];
}

export interface Result<Outcome> {
  source: string;
  outcome: Outcome | "SKIPPED";
  skillId: string | null;
  message: string | null;
  clash?: { reason: string; origin: string | null } | null;
  warnings: { code: string; message: string; path: string | null; line: number | null }[];
  /** The failed checks that it was skipped for. */
  findings?: FailedCheck[];
  failed: boolean;
}

type Batch = { skill: Outgoing; packed: Packed }[];
type Namesake = { source: string; fingerprint: string };
type Answer<Outcome> = Omit<Result<Outcome>, "failed" | "findings"> & {
  findings: UserError[];
  duplicate: boolean;
  unlabeled: boolean;
  needs: string[];
  retryAfterSeconds: number | null;
};

/** One call of the importSkills mutation. */
type Call<Outcome> = (input: {
  skills: (FolderInput & { source: string })[];
  namesakes: Namesake[];
}) => Promise<Answer<Outcome>[]>;

export function skipped(source: string, message: string, failed: boolean): Result<never> {
  return { source, outcome: "SKIPPED", skillId: null, message, warnings: [], failed };
}

/**
 * Yields results as they come, reading each batch while the server works on the one before. It yields before each
 * call, so nothing more is sent once the caller stops asking.
 */
export async function* uploadBatches<Outcome>(
  skills: readonly Outgoing[],
  call: Call<Outcome>,
): AsyncGenerator<Result<Outcome>[]> {
  const namesakesOf = await findNamesakes(skills);

  /** The size of the smallest batch of several skills that a proxy has refused. */
  let refusedBytes = Number.POSITIVE_INFINITY;

  async function* sendInHalves(batch: Batch): AsyncGenerator<Result<Outcome>[]> {
    const middle = Math.ceil(batch.length / 2);
    for (const half of [batch.slice(0, middle), batch.slice(middle)]) {
      yield [];
      yield* send(half);
    }
  }

  async function* send(batch: Batch): AsyncGenerator<Result<Outcome>[]> {
    const bytes = sumBy(batch, ({ packed }) => packed.size);
    if (batch.length > 1 && bytes >= refusedBytes) return yield* sendInHalves(batch);
    const namesakes = [...new Set(batch.map(({ skill }) => skill.name))].flatMap((name) => namesakesOf.get(name) ?? []);
    const inputs = batch.map(({ skill, packed: { size, notes, ...input } }) => ({ source: skill.source, ...input }));
    const answers = await call({ namesakes, skills: inputs }).catch(keepIfTooLarge);
    if (answers instanceof Error) {
      if (batch.length === 1) return yield batch.map(({ skill }) => skipped(skill.source, answers.message, true));
      refusedBytes = bytes;
      return yield* sendInHalves(batch);
    }
    const results: Result<Outcome>[] = [];
    const again: Batch = [];
    for (const [index, { skill, packed }] of batch.entries()) {
      const { duplicate, unlabeled, needs, retryAfterSeconds, ...result } = answers[index] as Answer<Outcome>;
      if (retryAfterSeconds) again.push({ skill, packed });
      else if (needs.length > 0) {
        const fuller = await pack(skill, results, new Set(needs));
        if (fuller) again.push({ skill, packed: { ...fuller, withholds: false } });
      } else {
        const findings = failedChecks(result.findings);
        // The server words the same findings for a program, and each door has its own way to allow them.
        const why = findings.length > 0 ? `It fails ${checksOf(findings).join(" and ")}.` : result.message;
        const message = [why, ...packed.notes].filter(Boolean).join(" ") || null;
        const failed = unlabeled || result.outcome === "CONFLICT" || (result.outcome === "SKIPPED" && !duplicate);
        results.push({ ...result, message, findings, failed });
      }
    }
    yield results;
    if (again.length === 0) return;
    await delay(1000 * Math.max(...answers.map(({ retryAfterSeconds }) => retryAfterSeconds ?? 0)));
    yield [];
    yield* send(again);
  }

  const refused: Result<never>[] = [];
  const batches = inBatches(skills, refused);
  for (let reading = batches.next(); ; ) {
    const batch = await reading;
    yield refused.splice(0);
    if (batch.done) return;
    reading = batches.next();
    // A failure to read is thrown when its turn comes.
    reading.catch(noop);
    yield* send(batch.value);
  }
}

/** A proxy refuses a body over its limit before the server sees any of it. */
function keepIfTooLarge(error: Error & { proxyStatus?: number }): Error {
  if (error.proxyStatus === 413) return error;
  throw error;
}

async function* inBatches(skills: readonly Outgoing[], refused: Result<never>[]): AsyncGenerator<Batch> {
  let [batch, bytes, files]: [Batch, number, number] = [[], 0, 0];
  for (const skill of skills) {
    const packed = await pack(skill, refused);
    if (!packed) continue;
    const fits = bytes + packed.size <= BATCH.bytes && files + packed.files.length <= BATCH.files;
    if (batch.length >= (fits ? BATCH.skills : 1)) {
      yield batch;
      [batch, bytes, files] = [[], 0, 0];
    }
    batch.push({ skill, packed });
    bytes += packed.size;
    files += packed.files.length;
  }
  if (batch.length > 0) yield batch;
}

/** A folder that cannot be sent is added to `results`, and gives undefined. */
async function pack<Outcome>(
  skill: Outgoing,
  results: Result<Outcome>[],
  held?: ReadonlySet<string>,
): Promise<Packed | undefined> {
  try {
    if (isSendable(skill)) return await skill.pack(held);
    refuse("INVALID_PATH", `Its path has a NUL, or is over the limit of ${uploadLimits.sourceLength} characters.`);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    results.push(skipped(skill.source, error.message, true));
    return undefined;
  }
}

function isSendable({ source }: Outgoing): boolean {
  return source.length <= uploadLimits.sourceLength && !source.includes("\0");
}

/** The server names a folder by the others that want its name, and those may be in other batches. */
async function findNamesakes(skills: readonly Outgoing[]): Promise<Map<string, Namesake[]>> {
  const namesakes = new Map<string, Namesake[]>();
  for (const [name, group] of Object.entries(groupBy(skills.filter(isSendable), ({ name }) => name))) {
    if (group.length === 1) continue;
    const described: Namesake[] = [];
    for (const skill of group) described.push({ source: skill.source, fingerprint: await skill.fingerprint() });
    namesakes.set(name, described);
  }
  return namesakes;
}
