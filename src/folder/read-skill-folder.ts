import { checkFiles } from "../format/files/check-files.js";
import { byPath, describeFile, type FileEntry, type FileSet, SKILL_MD } from "../format/files/files.js";
import { parsePath } from "../format/files/paths.js";
import { checkSkillMd } from "../format/skill-md/skill-md.js";
import type { Folder } from "./find-skills.js";
import { type CommittedFiles, committedIn, readCommittedFiles } from "./git/committed-files.js";
import { GIT_MODE, type GitObject, isCheckoutOf } from "./git/git-files.js";
import { isExecutable, readSkillFiles } from "./read-skill-files.js";
import type { ReadableTree } from "./readable-tree.js";

export interface SkillFolder extends FileSet {
  /** What was left out, and anything else that the user should know. */
  notes: string[];
  /** Files and folders that are there but could not be read as content. They must never be taken as deleted. */
  unread: string[];
  /** Files and folders that stay local, because git ignores them or does not track them. */
  withheld: string[];
  /** Whether what was read differs from HEAD's. False outside a checkout, and before its first commit. */
  uncommitted: boolean;
  /** For an uncommitted folder, if it is known. */
  readCommitted?: (() => Promise<CommittedFiles | undefined>) | undefined;
}

/** Reads a skill into the form that the store takes, and compares it with its commit. */
export async function readSkillFolder(
  tree: ReadableTree,
  folder: Folder,
  add: boolean,
  held: Iterable<string> = [],
): Promise<SkillFolder> {
  const files: FileEntry[] = [];
  const blobs = new Map<string, Buffer>();
  const edited = new Map<string, GitObject | undefined>();
  const { differsFromHead, ...leftOut } = await readSkillFiles(tree, folder, { add, held }, (read, hasHead) => {
    const { path, bytes, mode, git, gitFolder } = read;
    if (path === SKILL_MD) checkSkillMd(bytes);
    // Where the disk cannot hold the bit, git's index does.
    const executable =
      git?.index && !git.settings.fileMode ? git.index.mode === GIT_MODE.executable : isExecutable(mode);
    const isAsCommitted = () =>
      isCheckoutOf(git?.head, bytes) && executable === (git?.head?.mode === GIT_MODE.executable);
    if (hasHead && gitFolder && !isAsCommitted()) edited.set(path, git?.head);
    const file = describeFile(parsePath(path), bytes, executable);
    files.push(file);
    blobs.set(file.digest, bytes);
  });
  checkFiles(files.sort(byPath));

  async function readCommitted(): Promise<CommittedFiles | undefined> {
    const [top, git] = [tree.checkouts?.topOf(folder.realPath), await tree.checkouts?.lookUp(folder.realPath)];
    if (!top || !git) return undefined;
    const present = new Set([...files.map(({ path }) => path), ...leftOut.unread, ...leftOut.withheld]);
    return readCommittedFiles(top, new Map([...edited, ...committedIn(git, present)]));
  }
  const uncommitted = differsFromHead || edited.size > 0;
  return { ...leftOut, files, blobs, uncommitted, ...(uncommitted && { readCommitted }) };
}
