import { refuse } from "../../../errors/refusal.js";
import { type Folder, findSkills, type Skipped, searchZip, whyNoSkills } from "../../../folder/find-skills.js";
import type { PathTree } from "../../../folder/path-tree.js";
import type { ReadableTree } from "../../../folder/readable-tree.js";
import { type ChosenFile, type ChosenFolder, gather } from "./chosen-files.js";
import { newOrigin, remoteOrigin } from "./origins.js";

/** One folder or zip. */
export interface Source {
  kind: "zip" | "folder" | "checkout";
  name: string;
  root: string;
  /** What its origin is unless the user says otherwise. */
  origin: string;
  tree: ReadableTree<Uint8Array>;
  skills: Folder[];
  skipped: Skipped[];
}

const ZIP = /\.(?:zip|skill)$/i;

/** `skipped` is whatever was chosen with the sources and holds no skill. */
export async function findSources(items: readonly (FileSystemEntry | File)[]) {
  const { folders, loose } = await gather(items);
  const found = await Promise.all(folders.map(fromFolder));
  const skipped: Skipped[] = [];
  for (const file of loose) {
    if (ZIP.test(file.name)) found.push(await fromZip(file));
    else if (file.name.toLowerCase() === "skill.md") {
      refuse("INVALID_INPUT", "A page cannot see the files beside a SKILL.md. Choose the folder that holds it.");
    } else skipped.push({ source: file.name, message: "It is not a folder or a zip." });
  }
  const sources = found.filter(({ skills }) => skills.length > 0);
  if (sources.length === 0) {
    const causes = [...found.flatMap((source) => source.skipped), ...skipped];
    refuse("NOT_FOUND", `There are no skills in that. ${whyNoSkills(causes)}`);
  }
  for (const empty of found.filter(({ skills }) => skills.length === 0)) {
    skipped.push({ source: empty.name, message: `It holds no skills. ${whyNoSkills(empty.skipped)}` });
  }
  return { sources, skipped };
}

async function fromFolder({ name, tree: files, gitConfig }: ChosenFolder): Promise<Source> {
  const tree = readable(files);
  const { skills, skipped } = await findSkills(tree);
  const remote = gitConfig && remoteOrigin(await gitConfig.text());
  const [kind, origin] = [remote ? "checkout" : "folder", remote || newOrigin(name)] as const;
  return { kind, name, root: name, origin, tree, skills, skipped: [...skipped, ...files.skipped] };
}

async function fromZip(file: File): Promise<Source> {
  const { openZip } = await import("./open-zip.js");
  const index = await openZip(file);
  const tree = { ...readable(index), isNameGuessed: (realPath: string) => index.isNameGuessed(realPath) };
  const zipName = file.name.replace(ZIP, "");
  const { root, skills, skipped } = await searchZip(tree, zipName);
  const origin = newOrigin(zipName);
  return { kind: "zip", name: file.name, root, origin, tree, skills, skipped: [...skipped, ...index.skipped] };
}

function readable(tree: PathTree<ChosenFile>): ReadableTree<Uint8Array> {
  return {
    root: tree.root,
    list: (realPath) => tree.list(realPath),
    leadsSomewhere: (realPath, route) => tree.leadsSomewhere(realPath, route),
    measure: (realPath) => tree.file(realPath).measure(),
    read: (realPath) => tree.file(realPath).read(),
  };
}
