import { whyLeftOut } from "../../../folder/left-out.js";
import { PathTree } from "../../../folder/path-tree.js";

/** A file that the user chose. Nothing is read until a skill needs it. */
export interface ChosenFile {
  measure(): Promise<{ size: number; mode: number }>;
  read(): Promise<Uint8Array>;
}

export interface ChosenFolder {
  name: string;
  tree: PathTree<ChosenFile>;
  gitConfig?: File | undefined;
}

const GIT_CONFIG = ".git/config";

/** A browser does not show a page the modes of files on disk. */
function onDisk(open: () => Promise<File>): ChosenFile {
  return {
    measure: async () => ({ size: (await open()).size, mode: 0 }),
    read: async () => new Uint8Array(await (await open()).arrayBuffer()),
  };
}

/** Sorts a drop, or a picker's files, into folders and the files that came on their own. */
export async function gather(items: readonly (FileSystemEntry | File)[]) {
  const folders: ChosenFolder[] = [];
  const loose: File[] = [];
  for (const item of items) {
    if (!(item instanceof File)) {
      if (item.isFile) loose.push(await fileOf(item));
      else folders.push(await droppedFolder(item as FileSystemDirectoryEntry));
    } else if (item.webkitRelativePath) {
      // A picker gives the files of just one folder.
      const [name = "", ...below] = item.webkitRelativePath.split("/");
      const path = below.join("/");
      folders[0] ??= emptyFolder(name);
      folders[0].tree.add(
        path,
        onDisk(async () => item),
      );
      if (path === GIT_CONFIG) folders[0].gitConfig = item;
    } else loose.push(item);
  }
  return { folders, loose };
}

function emptyFolder(name: string): ChosenFolder {
  return { name, tree: new PathTree({ isPartOfDisk: true }) };
}

async function droppedFolder(entry: FileSystemDirectoryEntry): Promise<ChosenFolder> {
  const folder = emptyFolder(entry.name);
  await walk(entry, "", folder.tree);
  const config = await new Promise<FileSystemEntry | undefined>((resolve) =>
    entry.getFile(GIT_CONFIG, {}, resolve, () => resolve(undefined)),
  );
  return { ...folder, gitConfig: config && (await fileOf(config)) };
}

async function walk(folder: FileSystemDirectoryEntry, prefix: string, tree: ChosenFolder["tree"]): Promise<void> {
  const meet = (entry: FileSystemEntry) =>
    // The tree notes a name that is left out, so there is no need to look inside.
    entry.isFile || whyLeftOut(entry.name)
      ? tree.add(
          prefix + entry.name,
          onDisk(() => fileOf(entry)),
        )
      : walk(entry as FileSystemDirectoryEntry, `${prefix}${entry.name}/`, tree);
  const reader = folder.createReader();
  const next = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
  for (let some = await next(); some.length > 0; some = await next()) await Promise.all(some.map(meet));
}

function fileOf(entry: FileSystemEntry): Promise<File> {
  return new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
}
