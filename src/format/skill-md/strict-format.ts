import { SKILL_LIMITS, type Skill, SkillCatalogError, skillEntry } from "@modelcontextprotocol/server/ext/skills";
import { sumBy } from "es-toolkit/math";
import { CR } from "../../util/bytes.js";
import { contentCache } from "../../util/content-cache.js";
import { digestOf, SKILL_MD } from "../files/files.js";

// What MCP's Skills extension may serve. Hosts verify it with the SDK, so the SDK is the judge here too.

/** The frontmatter as the SDK's clients will read it, or why they would refuse it. */
export type Verdict = { frontmatter: Skill["frontmatter"] } | string;

const verdicts = contentCache<Verdict>(4, (verdict) => 2 * JSON.stringify(verdict).length);

export function tooLargeToServe(files: readonly { size: number }[]): string | undefined {
  const fits = files.length <= SKILL_LIMITS.files && sumBy(files, ({ size }) => size) <= SKILL_LIMITS.bytes;
  return fits ? undefined : "it is over the extension's limit of 512 files or 16 MiB";
}

/** Only the frontmatter matters, so an edit to the body finds its verdict already there. */
export async function judgeStrictly(name: string, skillMd: Buffer): Promise<Verdict> {
  const head = skillMd.subarray(0, endOfClosingFence(skillMd));
  const key = `${name} ${digestOf(head)}`;
  const known = verdicts.get(key);
  if (known) return known;
  const verdict = await skillEntry(`skills/${name}`, { [SKILL_MD]: head }).then(
    ({ frontmatter }) => ({ frontmatter }),
    (error) => {
      if (error instanceof SkillCatalogError) return error.problems.map(({ message }) => message).join("; ");
      throw error;
    },
  );
  verdicts.set(key, verdict);
  return verdict;
}

/** A line of exactly three dashes closes frontmatter for every reader, if nothing has before. */
function endOfClosingFence(bytes: Buffer): number {
  const fence = bytes[bytes.indexOf("\n") - 1] === CR ? "\n---\r\n" : "\n---\n";
  const at = bytes.indexOf(fence);
  return at < 0 ? bytes.length : at + fence.length;
}
