import { lstatSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve, sep } from "node:path";
import { memoize } from "es-toolkit/function";
import { attempt } from "es-toolkit/util";
import { refuse } from "../../errors/refusal.js";
import { describeFailure } from "../../errors/system-errors.js";
import { checkFileSize } from "../../format/files/check-files.js";
import { findTop, runGit, unlessGitFails } from "./git.js";
import { GITIGNORE, IgnoreRules } from "./ignore-rules.js";

/**
 * Reads ignore rules from the disk, for where git's own answer will not do: outside a checkout, and inside a folder that
 * is ignored as a whole. The rules take absolute paths, as `asPrefix` spells them.
 */
export class RulesOnDisk {
  private readonly tops = new Map<string, string | undefined>();

  /** The rules for a folder's entries. */
  readonly inside = memoize(
    async (folder: string): Promise<IgnoreRules> =>
      (await this.above(folder)).with(asPrefix(folder), readRules(join(folder, GITIGNORE))),
  );

  /**
   * The rules for a folder's entries, without its own .gitignore. They reach up to the top of its checkout, or else of
   * the disk.
   */
  async above(folder: string): Promise<IgnoreRules> {
    if (findTop(folder, this.tops) === folder) return excludesOf(folder);
    return dirname(folder) === folder ? new IgnoreRules() : this.inside(dirname(folder));
  }

  /** The rules around a skill, less those that hide it. They take paths that start with the skill's `source`. */
  async around(realPath: string, source = "."): Promise<IgnoreRules> {
    const rules = (await this.above(realPath)).sparingSkill(asPrefix(realPath));
    // The two paths end alike as far back as the directory or the last link, and so do those of the skill's neighbours.
    const names = source === "." ? [] : source.split("/");
    let shared = realPath;
    while (names.length > 0 && shared.endsWith(sep + names.at(-1))) {
      names.pop();
      shared = dirname(shared);
    }
    return rules.moved(asPrefix(shared), names.map((name) => `${name}/`).join(""));
  }
}

export function asPrefix(folder: string): string {
  return join(folder, sep).replaceAll(sep, "/");
}

/** The user's global excludes and the checkout's private ones, from their usual places if git cannot be asked. */
async function excludesOf(top: string): Promise<IgnoreRules> {
  const ask = async (...args: string[]) => (await runGit(top, args).catch(unlessGitFails))?.trim();
  const [global, own] = await Promise.all([
    ask("config", "--path", "--get", "core.excludesFile"),
    ask("rev-parse", "--git-path", "info/exclude"),
  ]);
  const settings = process.env.XDG_CONFIG_HOME || join(homedir(), ".config");
  return [global || join(settings, "git/ignore"), own || ".git/info/exclude"].reduce(
    (rules, file) => rules.with(asPrefix(top), readRules(resolve(top, file), statSync)),
    new IgnoreRules(),
  );
}

/** Git follows no link to a .gitignore, though it does to its other lists. */
export function readRules(file: string, measure: typeof statSync = lstatSync): string | undefined {
  // Git also passes over a list whose folder it cannot enter.
  const [, stats] = attempt(() => measure(file, { throwIfNoEntry: false }));
  if (!stats?.isFile()) return undefined;
  checkFileSize(file, stats.size);
  try {
    return readFileSync(file, "utf8");
  } catch (error) {
    return refuse("INVALID_INPUT", `The ignore rules in ${file} could not be read: ${describeFailure(error)}.`);
  }
}
