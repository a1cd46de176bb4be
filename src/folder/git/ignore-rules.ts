// Browsers load this file too, so it needs nothing of Node.

import { memoize } from "es-toolkit/function";
import ignore, { type Ignore } from "ignore";
import { SKILL_MD } from "../../format/files/paths.js";

export const GITIGNORE = ".gitignore";
/** A path that only a rule for everything matches. */
export const ANY_PATH = "\u0001/\u0001";

/** One file of rules. It judges the paths that start with `prefix`, and sees `lead` in that prefix's place. */
interface Layer {
  prefix: string;
  lead: string;
  lines: Ignore[];
  patterns: Ignore;
}

const parse = (rules: string | Ignore[]) => ignore({ allowRelativePaths: true }).add(rules);

function judge({ prefix, lead }: Layer, patterns: Ignore, path: string) {
  const seen = path.startsWith(prefix) && lead + path.slice(prefix.length);
  return seen ? patterns.test(seen) : undefined;
}

/** The .gitignore files that bear on one folder. Case is disregarded, as git does on Windows and macOS. */
export class IgnoreRules {
  /** The deepest first, since it has the last word. */
  constructor(private readonly layers: readonly Layer[] = []) {}

  /** Adds the .gitignore of a deeper folder. `prefix` is that folder's path and a "/", or "" for the top. */
  with(prefix: string, text: string | undefined): IgnoreRules {
    if (!text) return this;
    const lines = text.split(/\r?\n/).map(parse);
    return new IgnoreRules([{ prefix, lead: "", lines, patterns: parse(lines) }, ...this.layers]);
  }

  /** Drops the rules that hide a path or a folder above it, if it is hidden. All the others still count. */
  sparing(path: string): IgnoreRules {
    let hidden = path;
    while (hidden && !this.ignores(hidden)) hidden = hidden === "/" ? "" : prefixOf(hidden);
    if (!hidden) return this;
    return new IgnoreRules(
      this.layers.map((layer) => {
        const lines = layer.lines.filter((line) => !judge(layer, line, path)?.ignored);
        return { ...layer, lines, patterns: parse(lines) };
      }),
    );
  }

  sparingSkill(prefix: string): IgnoreRules {
    return this.sparing(prefix + SKILL_MD);
  }

  /** The same rules, for paths that start with `to` where they started with `from`. */
  moved(from: string, to: string): IgnoreRules {
    return new IgnoreRules(
      this.layers.map((layer) => ({
        ...layer,
        prefix: to + layer.prefix.slice(from.length),
        lead: layer.lead + from.slice(layer.prefix.length),
      })),
    );
  }

  /** A folder's path ends in "/". */
  ignores(path: string): boolean {
    for (const layer of this.layers) {
      const verdict = judge(layer, layer.patterns, path);
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
    }
    return false;
  }
}

/**
 * Those of `paths` that .gitignore files exclude. `textOf` is asked for paths such as "data/.gitignore". `around` are
 * the rules from above the folder that the paths start in.
 */
export function ignoredByRules(
  paths: readonly string[],
  textOf: (path: string) => string | undefined,
  around = new IgnoreRules(),
): Set<string> {
  /** Undefined inside an ignored folder, where no rule can bring a file back. */
  const rulesIn = memoize((prefix: string): IgnoreRules | undefined => {
    let outer: IgnoreRules | undefined = around;
    if (prefix) outer = isIgnored(prefix) ? undefined : rulesIn(prefixOf(prefix));
    return outer?.with(prefix, textOf(prefix + GITIGNORE));
  });

  function isIgnored(path: string): boolean {
    return rulesIn(prefixOf(path))?.ignores(path) ?? true;
  }

  return new Set(paths.filter(isIgnored));
}

/** The folder that holds a file or folder: "a/" for both "a/b" and "a/b/". */
export function prefixOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);
}
