import { statSync } from "node:fs";
import { basename, dirname, parse, resolve, sep } from "node:path";
import { SKILL_MD } from "../format/files.js";
import { Refusal, refuse } from "../format/refusal.js";
import { toName } from "./naming.js";
import { type FoundSkill, type Scan, scanDirectory, scanTree } from "./scan.js";
import { describeFailure } from "./system-errors.js";

/** Enough to tell "a/skills/pdf" from "b/skills/pdf" when one is imported alone. */
const ROOT_SEGMENTS = 3;

export interface Source extends Scan {
  /** The end of the path to the scanned folder, with "/". */
  root: string;
  close(): void;
}

/** Scans a skill's folder, a tree of them, or a zip of either. A SKILL.md stands for its folder. */
export async function openSource(path: string, exclude: readonly string[]): Promise<Source> {
  if (!isFolder(path)) {
    if (basename(path).toLowerCase() !== SKILL_MD.toLowerCase()) return openZip(path);
    return openSource(dirname(path), exclude);
  }
  const root = resolve(path).split(sep).filter(Boolean).slice(-ROOT_SEGMENTS).join("/");
  return { ...(await scanDirectory(path, { exclude })), root, close() {} };
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch (error) {
    return refuse("NOT_FOUND", `${path} could not be read: ${describeFailure(error)}.`);
  }
}

async function openZip(path: string): Promise<Source> {
  const { ZipTree } = await import("./zip-tree.js");
  const tree = await ZipTree.open(path);
  const { skills, skipped } = await scanTree(tree, parse(path).name);
  const root = (skills[0]?.source === "." && (await declaredName(skills[0]))) || parse(path).name;
  return { skills, skipped: [...skipped, ...tree.skipped], root, close: () => tree.close() };
}

/** A zip with no top folder is often called "Archive" or "pdf (1)", so the skill's own word for itself is better. */
async function declaredName(skill: FoundSkill): Promise<string | undefined> {
  const { parseSkillMd } = await import("../format/skill-md.js");
  try {
    const { files, blobs } = await skill.read();
    const bytes = blobs.get(files.find(({ path }) => path === SKILL_MD)?.digest ?? "");
    const name = bytes && parseSkillMd(bytes, skill.folderName).frontmatter.name;
    return typeof name === "string" ? toName(name) : undefined;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
