import { uniqBy } from "es-toolkit/array";
import PQueue from "p-queue";
import type { Client } from "../../client/create-client.js";
import { contentFindings } from "../../format/checks/content.js";
import type { Finding } from "../../format/checks/finding.js";
import { isLoadedByHosts } from "../../format/checks/runs-commands.js";
import { type ApiOptions, connect } from "../shared/connect.js";
import { downloadFiles } from "../shared/download.js";
import { progress } from "../shared/progress.js";
import { CheckSkillsDocument, type CheckSkillsQuery, CheckVersionDocument } from "./operations.generated.js";
import type { Checked, Located } from "./report.js";

const SKILLS_AT_ONCE = 4;

type StoredSkill = CheckSkillsQuery["skills"]["nodes"][number];
/** What each distinct file holds. A promise stands for one that is still being fetched. */
type Known = Map<string, Promise<Finding[]>>;

/** Checks every version that the token can see, of archived skills too. */
export async function checkStored(options: ApiOptions): Promise<Checked> {
  const client = await connect(options);
  try {
    const skills = [...(await listSkills(client, false)), ...(await listSkills(client, true))];
    const known: Known = new Map();
    const bar = progress("Checking", skills.length);
    const checks = skills.map((skill) => () => checkHistory(client, skill, known).finally(() => bar.advance(1)));
    const findings = await new PQueue({ concurrency: SKILLS_AT_ONCE }).addAll(checks).finally(() => bar.done());
    return { skills: skills.length, findings: findings.flat(), warnings: [], errors: [] };
  } finally {
    await client.close();
  }
}

async function listSkills(client: Client, archived: boolean): Promise<StoredSkill[]> {
  const all: StoredSkill[] = [];
  for (let after: string | null = null; ; ) {
    const { skills }: CheckSkillsQuery = await client.request(CheckSkillsDocument, { archived, after });
    all.push(...skills.nodes.filter(({ id }) => !id.startsWith("builtin/")));
    if (!skills.pageInfo.hasNextPage) return all;
    after = skills.pageInfo.endCursor;
  }
}

async function checkHistory(client: Client, { id, latest }: StoredSkill, known: Known): Promise<Located[]> {
  const places = new Map<string, Finding & { versions: number[] }>();
  for (let number = 1; number <= latest.number; number++) {
    for (const finding of await checkVersion(client, id, number, known)) {
      const key = JSON.stringify(finding);
      const place = places.get(key) ?? { ...finding, versions: [] };
      if (place.versions.at(-1) !== number) place.versions.push(number);
      places.set(key, place);
    }
  }
  return [...places.values()].map((place) => ({
    skill: id,
    ...place,
    remedy: remedyFor(place, place.versions.at(-1) === latest.number),
  }));
}

async function checkVersion(client: Client, skillId: string, number: number, known: Known): Promise<Finding[]> {
  const version = (await client.request(CheckVersionDocument, { id: skillId, number })).skill?.version;
  if (!version || version.redacted) return [];
  const { files, config, changeSummary } = version;
  // The same bytes can run commands under one name and not under another.
  const keyOf = ({ path, digest }: (typeof files)[number]) => `${digest} ${isLoadedByHosts(path) ? path : ""}`;
  const unseen = uniqBy(files, keyOf).filter((file) => !known.has(keyOf(file)));
  const fetched = downloadFiles(client, { skillId, number, files }, unseen).then((all) =>
    all.map(({ path, bytes }) => contentFindings([{ path: isLoadedByHosts(path) ? path : "", after: bytes }]).findings),
  );
  for (const [index, file] of unseen.entries())
    known.set(
      keyOf(file),
      fetched.then((all) => all[index] ?? []),
    );

  const inFiles = await Promise.all(
    files.map(async (file) => (await known.get(keyOf(file)))?.map((found) => ({ ...found, path: file.path })) ?? []),
  );
  const elsewhere = contentFindings([
    { path: "(config)", after: Buffer.from(JSON.stringify(config)) },
    { path: "(summary)", after: Buffer.from(changeSummary ?? "") },
    { path: "(paths)", after: Buffer.from(files.map(({ path }) => path).join("\n")) },
  ]);
  return [...inFiles.flat(), ...elsewhere.findings];
}

function remedyFor({ check }: Finding, isLatest: boolean): string {
  if (check === "SECRET") {
    const first = isLatest ? "Save a clean version, then have" : "Have";
    return `${first} an admin erase these versions with redactVersions, since any reader can fetch them.`;
  }
  return isLatest
    ? "It is in the latest version."
    : "It is not in the latest version: see that no label or agent holds these.";
}
