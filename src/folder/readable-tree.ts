// Browsers load this file too, so it needs nothing of Node.
import { quote, Refusal, refuse } from "../errors/refusal.js";
import { checkFileSize } from "../format/files/check-files.js";
import type { Folder, Gitignore, TreeEntry } from "./find-skills.js";
import type { Checkouts } from "./git/checkouts.js";
import type { GitPath } from "./git/git-files.js";
import { GITIGNORE, IgnoreRules } from "./git/ignore-rules.js";

type Measures = { size: number; mode: number };

/** A directory, a zip, or a folder that was given to a page. What is optional belongs to only one of them. */
export interface ReadableTree<Bytes extends Uint8Array = Buffer> {
  readonly root: string;
  readonly checkouts?: Checkouts | undefined;
  readonly links?: Links;
  /** A folder's entries, by name. */
  list(realPath: string): Promise<TreeEntry[]>;
  /** Whether git would ignore an entry. With `pastCatchAll`, a rule for everything in the directory does not count. */
  ignores?(folder: Folder, entry: TreeEntry, pastCatchAll: boolean): Promise<boolean>;
  /** The rules around a skill, if the tree knows of more than the .gitignore files inside it. */
  rulesAround?(skill: Folder): Promise<IgnoreRules | undefined>;
  measure(realPath: string): Measures | Promise<Measures>;
  read(realPath: string): Bytes | Promise<Bytes>;
  /** Whether a relative path leads to anything, from the folder of this file. */
  leadsSomewhere(realPath: string, route: string): boolean;
  hasMoved?(realPath: string): boolean;
  isEmpty?(realPath: string): boolean;
  isNameGuessed?(realPath: string): boolean;
  shareEventLoop?(): Promise<void>;
  describeFailure?(error: unknown): string;
}

/** What a tree that follows links can say of one, by the real path of its target. */
export interface Links {
  /** Undefined if it is followed. `trail` is the folders that were passed on the way to a link to a folder. */
  whyNotFollowed(target: string, skill: Folder, trail: readonly string[]): string | undefined;
  /** What git knows of the target, and of the folder that holds it. */
  lookUp(target: string): Promise<{ git: GitPath | undefined; gitFolder: GitPath | undefined }>;
  sharesCheckout(target: string, skill: Folder): boolean;
  /** From the top of the tree, and starting with "../" if it lies outside. */
  sourceOf(target: string, skill: Folder): string;
  isCommitted(link: GitPath | undefined, linkText: string): boolean;
}

export function causeOf(tree: ReadableTree<Uint8Array>, error: unknown): string {
  return tree.describeFailure?.(error) ?? (error as Error).message.replace(/\.$/, "");
}

/** Turns a failure to read into a refusal that names the path. */
export async function orRefuse<T>(
  tree: ReadableTree<Uint8Array>,
  path: string,
  read: () => T | Promise<T>,
): Promise<T> {
  await tree.shareEventLoop?.();
  try {
    return await read();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    return refuse("INVALID_INPUT", `${quote(path)} could not be read: ${causeOf(tree, error)}.`, { path });
  }
}

/** Many skills share the rules above them, which are parsed once. */
const parsedRules = new WeakMap<Gitignore, Promise<IgnoreRules>>();

/** The rules of a .gitignore and of those above it, for a tree that git cannot be asked about. */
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
