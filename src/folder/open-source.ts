import { realpathSync, statSync } from "node:fs";
import { basename, dirname, parse, resolve, sep } from "node:path";
import { refuse } from "../errors/refusal.js";
import { describeFailure } from "../errors/system-errors.js";
import { SKILL_MD } from "../format/files/files.js";
import { findSkills, searchZip } from "./find-skills.js";
import { type Checkout, Checkouts } from "./git/checkouts.js";
import { type Scan, scanOf } from "./scan.js";
import { Tree, type TreeOptions } from "./tree.js";

/** Enough to tell "a/skills/pdf" from "b/skills/pdf" when one is imported alone. */
const ROOT_SEGMENTS = 3;

export interface SourceOptions extends TreeOptions {
  /** Also reads files that git does not track yet. */
  add?: boolean | undefined;
}

export interface Place {
  /** The real path of the folder or zip. */
  path: string;
  isZip: boolean;
  /** Absent for a zip, and for a folder that the repository around it ignores. */
  checkout?: Checkout;
}

export interface Source extends Scan {
  /** The end of the path to the scanned folder, with "/". */
  root: string;
  place: Place;
  close(): void;
}

/** Scans a skill's folder, a tree of them, or a zip of either. A SKILL.md stands for its folder. */
export async function openSource(path: string, options: SourceOptions = {}): Promise<Source> {
  if (!isFolder(path)) {
    if (basename(path).toLowerCase() !== SKILL_MD.toLowerCase()) return openZip(path);
    return openSource(dirname(path), options);
  }
  const checkouts = new Checkouts(true);
  const tree = new Tree(path, options, checkouts);
  const checkout = await checkouts.checkoutOf(tree.root);
  return {
    ...scanOf(tree, await findSkills(tree), basename(resolve(path)), options.add),
    root: resolve(path).split(sep).filter(Boolean).slice(-ROOT_SEGMENTS).join("/"),
    place: { path: tree.root, isZip: false, ...(checkout && { checkout }) },
    close() {},
  };
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch (error) {
    return refuse("NOT_FOUND", `${path} could not be read: ${describeFailure(error)}.`);
  }
}

async function openZip(path: string): Promise<Source> {
  const { ZipTree } = await import("./zip/zip-tree.js");
  const tree = await ZipTree.open(path);
  const { root, rootName, ...found } = await searchZip(tree, parse(path).name);
  const { skills, skipped } = scanOf(tree, found, rootName);
  return {
    skills,
    skipped: [...skipped, ...tree.skipped],
    root,
    place: { path: realpathSync.native(path), isZip: true },
    close: () => tree.close(),
  };
}
