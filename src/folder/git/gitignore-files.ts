// The .gitignore files of a tree that git cannot be asked about. Browsers load this file too.
import { checkFileSize } from "../../format/files/check-files.js";
import type { Gitignore } from "../find-skills.js";
import { orRefuse, type ReadableTree } from "../readable-tree.js";
import { GITIGNORE, IgnoreRules } from "./ignore-rules.js";

/** Many skills share the rules above them, which are parsed once. */
const parsedRules = new WeakMap<Gitignore, Promise<IgnoreRules>>();

/** The rules of a .gitignore, and of those above it. */
export async function rulesOf(tree: ReadableTree<Uint8Array>, gitignore: Gitignore | undefined): Promise<IgnoreRules> {
  if (!gitignore) return new IgnoreRules();
  const { prefix, realPath, outer } = gitignore;
  const rules =
    parsedRules.get(gitignore) ??
    rulesOf(tree, outer).then(async (above) => above.with(prefix, await readRules(tree, prefix + GITIGNORE, realPath)));
  parsedRules.set(gitignore, rules);
  return rules;
}

export function readRules(tree: ReadableTree<Uint8Array>, path: string, realPath: string): Promise<string> {
  return orRefuse(tree, path, async () => {
    checkFileSize(path, (await tree.measure(realPath)).size);
    return new TextDecoder().decode(await tree.read(realPath));
  });
}
