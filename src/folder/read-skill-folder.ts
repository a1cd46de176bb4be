import { constants } from "node:fs";
import { checkFileSize, checkFiles, checkSkillSize } from "../format/check-files.js";
import { byPath, describeFile, type FileEntry, type FileSet, SKILL_MD } from "../format/files.js";
import { Refusal, refuse } from "../format/refusal.js";
import { checkSkillMd } from "../format/skill-md.js";
import { type Folder, ONLY_A_PATH } from "./find-skills.js";
import { noteInnerSkills, noteOn } from "./folder-notes.js";
import { GIT_MODE, isCheckoutOf } from "./git-files.js";
import { orRefuse, type ReadableTree } from "./readable-tree.js";
import { SkillWalk } from "./skill-walk.js";
import { checkNotLfsPointer, climbingPath } from "./stand-ins.js";

export interface SkillFolder extends FileSet {
  /** What was left out, and anything else that the user should know. */
  notes: string[];
  /** Files and folders that are there but could not be read as content. They must never be taken as deleted. */
  unread: string[];
  /** Files and folders that stay local, because git ignores them or does not track them. */
  withheld: string[];
  /** Whether what was read differs from HEAD's. False outside a checkout, and before its first commit. */
  uncommitted: boolean;
}

/** Reads a whole skill or refuses it: importing it without a file that could not be read would delete that file. */
export async function readSkillFolder(
  tree: ReadableTree,
  folder: Folder,
  add: boolean,
  held: Iterable<string> = [],
): Promise<SkillFolder> {
  if (await orRefuse(".", () => tree.hasMoved?.(folder.realPath))) {
    refuse("INVALID_INPUT", "The folder was replaced by a link during the scan. Scan again.");
  }
  const walk = new SkillWalk(tree, folder, add, held);
  try {
    await walk.run();
    return await readLocated(tree, walk);
  } catch (error) {
    // A whole repository that is taken for one skill is often too large, and this is the real cause.
    const [inner] = noteInnerSkills(walk.located.map(({ path }) => path));
    if (!(error instanceof Refusal) || !inner) throw error;
    throw new Refusal(error.problems.map((problem) => ({ ...problem, message: `${problem.message} ${inner}` })));
  }
}

async function readLocated(tree: ReadableTree, walk: SkillWalk): Promise<SkillFolder> {
  const { located, unread, withheld } = walk;
  if (!located.some(({ path }) => path === SKILL_MD)) {
    refuse("SKILL_MD_REQUIRED", [`There is no ${SKILL_MD} to read.`, ...walk.notes].join(" "), { path: SKILL_MD });
  }

  const measured = [];
  for (const file of located) {
    const { size, mode } = await orRefuse(file.path, () => tree.measure(file.realPath));
    checkFileSize(file.path, size);
    const { git } = file;
    // Where the disk cannot hold the bit, git's index does.
    const executable =
      git?.index && !git.settings.fileMode ? git.index.mode === GIT_MODE.executable : (mode & constants.S_IXUSR) !== 0;
    measured.push({ ...file, size, executable });
  }
  checkSkillSize(measured.reduce((total, { size }) => total + size, 0));

  const files: FileEntry[] = [];
  const blobs = new Map<string, Buffer>();
  let uncommitted = walk.hasHead && walk.differsFromHead;
  for (const { path, realPath, executable, git, gitFolder } of measured) {
    const bytes = await orRefuse(path, () => tree.read(realPath));
    // With no index to say which files are links, this much is plain.
    const route = !git?.index && path !== SKILL_MD && climbingPath(bytes);
    if (route && tree.leadsSomewhere(realPath, route)) {
      walk.leaveOut(path, ONLY_A_PATH, true);
      continue;
    }
    checkNotLfsPointer(path, bytes);
    if (path === SKILL_MD) checkSkillMd(bytes);
    if (walk.hasHead && gitFolder) {
      uncommitted ||= !isCheckoutOf(git?.head, bytes) || executable !== (git?.head?.mode === GIT_MODE.executable);
    }
    const file = describeFile(path, bytes, executable);
    files.push(file);
    blobs.set(file.digest, bytes);
  }
  checkFiles(files.sort(byPath));

  const guessed = located.filter(({ realPath }) => tree.isNameGuessed?.(realPath)).map(({ path }) => path);
  const notes = [
    ...walk.notes,
    ...noteOn(withheld.ignored, (list) => `Kept local, since git would ignore them: ${list}.`),
    ...noteOn(
      withheld.untracked,
      (list) => `Not sent, since git does not track them: ${list}. Commit them, or pass --add.`,
    ),
    ...noteOn(
      guessed,
      (list) => `Check these names, which are not UTF-8 in the zip and were read as code page 437: ${list}.`,
    ),
    ...noteInnerSkills(files.map(({ path }) => path)),
  ];
  const kept = [...withheld.ignored, ...withheld.untracked].map((path) => path.replace(/\/$/, ""));
  return { files, blobs, notes, unread, withheld: kept.sort(), uncommitted };
}
