// Browsers load this file too, so it needs nothing of Node.
import ignore, { type Ignore } from "ignore";

export const GITIGNORE = ".gitignore";

/** The .gitignore files that bear on one folder. Case is disregarded, as git does on Windows and macOS. */
export class IgnoreRules {
  /** The deepest first, since it has the last word. */
  constructor(private readonly layers: readonly { prefix: string; patterns: Ignore }[] = []) {}

  /** Adds the .gitignore of a deeper folder. `prefix` is that folder's path and a "/", or "" for the top. */
  with(prefix: string, text: string | undefined): IgnoreRules {
    if (!text) return this;
    return new IgnoreRules([{ prefix, patterns: ignore({ allowRelativePaths: true }).add(text) }, ...this.layers]);
  }

  /** A folder's path ends in "/". */
  ignores(path: string): boolean {
    for (const { prefix, patterns } of this.layers) {
      if (!path.startsWith(prefix) || path === prefix) continue;
      const { ignored, unignored } = patterns.test(path.slice(prefix.length));
      if (ignored || unignored) return ignored;
    }
    return false;
  }
}

/**
 * Those of `paths` that .gitignore files exclude. `textOf` is asked for paths such as "data/.gitignore". The paths lie
 * in the skill whose folder is `skillPrefix`, and rules above it do not count if they exclude the skill itself.
 */
export function ignoredByRules(
  paths: readonly string[],
  textOf: (path: string) => string | undefined,
  skillPrefix = "",
): Set<string> {
  const rulesByPrefix = new Map<string, IgnoreRules | undefined>();

  /** Undefined inside an ignored folder, where no rule can bring a file back. */
  function rulesIn(prefix: string): IgnoreRules | undefined {
    if (rulesByPrefix.has(prefix)) return rulesByPrefix.get(prefix);
    let outer: IgnoreRules | undefined = new IgnoreRules();
    if (prefix) outer = isIgnored(prefix) ? undefined : rulesIn(prefixOf(prefix));
    if (prefix === skillPrefix && (!outer || outer.ignores(`${prefix}SKILL.md`))) outer = new IgnoreRules();
    const rules = outer?.with(prefix, textOf(prefix + GITIGNORE));
    rulesByPrefix.set(prefix, rules);
    return rules;
  }

  function isIgnored(path: string): boolean {
    return rulesIn(prefixOf(path))?.ignores(path) ?? true;
  }

  return new Set(paths.filter((path) => isIgnored(skillPrefix + path)));
}

/** The folder that holds a file or folder: "a/" for both "a/b" and "a/b/". */
export function prefixOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);
}
