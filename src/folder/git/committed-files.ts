import { whyLeftOut } from "../left-out.js";
import type { FileBytes } from "../write-skill-folder.js";
import { runGit } from "./git.js";
import { GIT_MODE, type GitObject, type GitPath } from "./git-files.js";

/** What turns a working copy of a skill back into its commit. */
export interface CommittedFiles {
  /** The commit's own copy of each file that was changed or deleted. */
  files: FileBytes[];
  /** The files that the commit does not have. */
  lacks: string[];
}

/** `differing` has each path at which the working copy is not the commit, with the commit's object if it has one. */
export async function readCommittedFiles(
  top: string,
  differing: ReadonlyMap<string, GitObject | undefined>,
): Promise<CommittedFiles> {
  const lacks = [...differing].filter(([, object]) => !object).map(([path]) => path);
  const wanted = [...differing].flatMap(([path, object]) => (object && isFile(object) ? { path, ...object } : []));
  if (wanted.length === 0) return { files: [], lacks };
  // Each answer is "ID blob SIZE", the bytes and a newline; or "ID missing" for a file of another checkout.
  const output = await runGit(top, ["cat-file", "--batch"], wanted.map(({ id }) => `${id}\n`).join(""), "latin1");
  let at = 0;
  const files = wanted.flatMap(({ path, mode }) => {
    const start = output.indexOf("\n", at) + 1;
    const size = Number(output.slice(at, start).split(" ")[2]);
    at = Number.isNaN(size) ? start : start + size + 1;
    const bytes = Buffer.from(output.slice(start, at - 1), "latin1");
    return Number.isNaN(size) ? [] : { path, bytes, executable: mode === GIT_MODE.executable };
  });
  return { files, lacks };
}

/** The files that the commit has in a folder, but for those at or below `skip`. */
export function* committedIn(folder: GitPath, skip: ReadonlySet<string>, prefix = ""): Generator<[string, GitObject]> {
  for (const child of folder.children) {
    const path = prefix + child.name;
    if (!child.committed || skip.has(path) || whyLeftOut(child.name)) continue;
    if (child.head) yield [path, child.head];
    else yield* committedIn(child, skip, `${path}/`);
  }
}

function isFile({ mode }: GitObject): boolean {
  return mode !== GIT_MODE.link && mode !== GIT_MODE.submodule;
}
