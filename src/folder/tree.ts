import {
  closeSync,
  constants,
  type Dirent,
  existsSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import type { TreeEntry } from "./find-skills.js";
import { OWN_DATA, whyLeftOut } from "./left-out.js";
import { shareEventLoop } from "./share-event-loop.js";
import { describeFailure } from "./system-errors.js";

/** In case a file was swapped for a link or a pipe since it was listed. */
const OPEN_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

/** A directory seen under the scanning rules: nothing outside it or left out of it can be reached. */
export class Tree {
  readonly root: string;
  private readonly excluded: readonly string[];

  constructor(directory: string, exclude: readonly string[]) {
    this.root = realpathSync.native(directory);
    this.excluded = exclude.map((path) => (existsSync(path) ? realpathSync.native(path) : path));
  }

  /** A folder's entries, by name, with links resolved. */
  async list(realPath: string): Promise<TreeEntry[]> {
    const entries: TreeEntry[] = [];
    await shareEventLoop();
    for (const entry of readdirSync(realPath, { withFileTypes: true })) {
      await shareEventLoop();
      entries.push(this.classify(entry, realPath));
    }
    return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  /** Whether a folder has been replaced by a link since it was listed. */
  hasMoved(realPath: string): boolean {
    return realpathSync.native(realPath) !== realPath;
  }

  measure(realPath: string): Stats {
    return lstatSync(realPath);
  }

  read(realPath: string): Buffer {
    const descriptor = openSync(realPath, OPEN_FLAGS);
    try {
      return readFileSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  }

  private classify(entry: Dirent, folder: string): TreeEntry {
    const { name } = entry;
    const path = join(folder, name);
    // The root may itself be excluded, as when skills are kept in the data directory. Its folders are still skills.
    const isOwnData = this.excluded.includes(path) || (!entry.isDirectory() && this.excluded.includes(folder));
    const reason = isOwnData ? OWN_DATA : whyLeftOut(name);
    if (reason) return { name, linked: false, kind: "left out", reason };
    return entry.isSymbolicLink()
      ? { name, linked: true, ...this.follow(path) }
      : { name, linked: false, ...kindOf(entry, path) };
  }

  private follow(link: string) {
    try {
      const target = realpathSync.native(link);
      if (!contains(this.root, target)) return leftOut("it links to something outside the directory");
      const hidden =
        relative(this.root, target).split(sep).some(whyLeftOut) ||
        this.excluded.some((path) => contains(this.root, path) && contains(path, target));
      return hidden ? leftOut("it links to something that is left out") : kindOf(statSync(target), target);
    } catch (error) {
      return leftOut(`it is a link that leads nowhere (${describeFailure(error)})`);
    }
  }
}

function leftOut(reason: string) {
  return { kind: "left out", reason } as const;
}

function kindOf(entry: Dirent | Stats, realPath: string) {
  if (entry.isDirectory()) return { kind: "folder", realPath } as const;
  return entry.isFile() ? ({ kind: "file", realPath } as const) : leftOut("it is a pipe, socket or device");
}

/** Whether `path` is `folder` or lies inside it. */
export function contains(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}
