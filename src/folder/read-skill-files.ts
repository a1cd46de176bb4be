// Browsers load this file too, so it needs nothing of Node.

import { Refusal, refuse } from "../errors/refusal.js";
import { checkFileSize, checkSkillSize } from "../format/files/check-files.js";
import { SKILL_MD } from "../format/files/paths.js";
import { type Folder, ONLY_A_PATH } from "./find-skills.js";
import { noteInnerSkills, noteOn } from "./folder-notes.js";
import { orRefuse, type ReadableTree } from "./readable-tree.js";
import { type Located, SkillWalk } from "./skill-walk.js";
import { checkNotLfsPointer, climbingPath } from "./stand-ins.js";

type Take<Bytes> = (file: Located & { bytes: Bytes; mode: number }, hasHead: boolean) => void;

export function isExecutable(mode: number): boolean {
  return (mode & 0o100) !== 0;
}

/**
 * Hands each of a skill's files to `take`, and returns what was left out. It reads the whole skill or refuses it:
 * importing it without a file that could not be read would delete that file.
 */
export async function readSkillFiles<Bytes extends Uint8Array>(
  tree: ReadableTree<Bytes>,
  folder: Folder,
  { add, held }: { add: boolean; held: Iterable<string> },
  take: Take<Bytes>,
) {
  if (await orRefuse(tree, ".", () => tree.hasMoved?.(folder.realPath))) {
    refuse("INVALID_INPUT", "The folder was replaced by a link during the scan. Scan again.");
  }
  const walk = new SkillWalk(tree, folder, add, held);
  try {
    await walk.run();
    return await readLocated(tree, walk, take);
  } catch (error) {
    // A whole repository that is taken for one skill is often too large, and this is the real cause.
    const [inner] = noteInnerSkills(walk.located.map(({ path }) => path));
    if (!(error instanceof Refusal) || !inner) throw error;
    throw new Refusal(error.problems.map((problem) => ({ ...problem, message: `${problem.message} ${inner}` })));
  }
}

async function readLocated<Bytes extends Uint8Array>(tree: ReadableTree<Bytes>, walk: SkillWalk, take: Take<Bytes>) {
  const { located, unread, withheld } = walk;
  if (!located.some(({ path }) => path === SKILL_MD)) {
    refuse("SKILL_MD_REQUIRED", [`There is no ${SKILL_MD} to read.`, ...walk.notes].join(" "), { path: SKILL_MD });
  }

  const measured = [];
  for (const file of located) {
    const { size, mode } = await orRefuse(tree, file.path, () => tree.measure(file.realPath));
    checkFileSize(file.path, size);
    measured.push({ ...file, size, mode });
  }
  checkSkillSize(measured.reduce((total, { size }) => total + size, 0));

  const taken: string[] = [];
  for (const file of measured) {
    const { path, realPath, git } = file;
    const bytes = await orRefuse(tree, path, () => tree.read(realPath));
    // Git may check a link out as a file that holds its target's path. Where git's index cannot tell us, a file is
    // taken for such a link only if it holds nothing but a "../" path that leads somewhere.
    const route = !git?.index && path !== SKILL_MD && climbingPath(bytes);
    if (route && tree.leadsSomewhere(realPath, route)) {
      walk.leaveOut(path, ONLY_A_PATH, true);
      continue;
    }
    checkNotLfsPointer(path, bytes);
    take({ ...file, bytes }, walk.hasHead);
    taken.push(path);
  }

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
    ...noteInnerSkills(taken),
  ];
  const kept = [...withheld.ignored, ...withheld.untracked].map((path) => path.replace(/\/$/, ""));
  return { notes, unread, withheld: kept.sort(), differsFromHead: walk.hasHead && walk.differsFromHead };
}
