import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { SKILL_MD } from "../../format/files/files.js";
import { findTop, pathFrom, runGit, unlessGitFails } from "./git.js";
import { RulesOnDisk, readRules } from "./git-rules.js";
import { ignoredByRules } from "./ignore-rules.js";

/**
 * Those of `paths`, in a skill's folder, that git would ignore and does not track. Rules around the skill that hide
 * the skill itself do not count.
 */
export async function ignoredByGit(folder: string, paths: readonly string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  const real = existsSync(folder) ? realpathSync.native(folder) : folder;
  const top = findTop(real);
  const asked = [SKILL_MD, ...paths].map((path) => join(real, path));
  const ignored = top && (await askGit(top, asked).catch(unlessGitFails));
  if (ignored && !ignored.has(join(real, SKILL_MD)))
    return new Set(paths.filter((path) => ignored.has(join(real, path))));
  return ignoredByRules(paths, (path) => readRules(join(real, path)), await new RulesOnDisk().around(real));
}

/**
 * Git gives no answer for paths in a nested checkout. The outer one is asked about that folder, the inner about its
 * files.
 */
async function askGit(top: string, paths: readonly string[]): Promise<Set<string>> {
  const tops = new Map<string, string | undefined>();
  const byStandIn = new Map<string, string[]>();
  for (const path of paths) {
    let standIn = path;
    for (let inner = findTop(dirname(path), tops); inner && inner !== top; inner = findTop(dirname(inner), tops)) {
      standIn = inner;
    }
    if (byStandIn.get(standIn)?.push(path) === undefined) byStandIn.set(standIn, [path]);
  }
  // Without "./", a name that starts with a colon would be read as an option of the path.
  const input = [...byStandIn.keys()].map((path) => `./${pathFrom(top, path)}\0`).join("");
  const output = await runGit(top, ["check-ignore", "-z", "--stdin"], input);
  const matched = new Set(output.split("\0").map((path) => path && join(top, path)));
  const ignored = new Set<string>();
  for (const [standIn, group] of byStandIn) {
    const inside = group.filter((path) => path !== standIn);
    if (matched.has(standIn)) for (const path of group) ignored.add(path);
    else if (inside.length > 0) for (const path of await askGit(standIn, inside)) ignored.add(path);
  }
  return ignored;
}
