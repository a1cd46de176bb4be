import type { Skipped, TreeEntry } from "./find-skills.js";
import { isVirtualEnvironment, VIRTUAL_ENVIRONMENT, whyLeftOut } from "./left-out.js";

const MAX_DEPTH = 64;

/** Files known by their paths, as in a zip or a folder dropped on a page, seen as a tree. It needs nothing of Node. */
export class PathTree<File> {
  readonly root = "";
  /** Paths that have no place in the tree. */
  readonly skipped: Skipped[] = [];
  private readonly folders = new Map<string, TreeEntry[]>([["", []]]);
  private readonly files: { file: File; folder: string }[] = [];

  /** With `isPartOfDisk`, there may be things above the tree that it was not shown. */
  constructor(private readonly options: { isPartOfDisk?: boolean } = {}) {}

  add(path: string, file: File, isLink = false): void {
    // A Mac spells an accent as a separate mark, and the skill's own text does not.
    const spelt = path.normalize().split(/[/\\]/);
    const segments = spelt.filter((segment) => segment !== "" && segment !== ".");
    if (/^(?:[/\\]|[a-z]:[/\\])/i.test(path) || segments.includes("..")) {
      this.skipped.push({ source: path, message: "Left out: its path leads outside the folder." });
    } else if (segments.length > MAX_DEPTH) {
      this.skipped.push({ source: path, message: `Left out: it is over the limit of ${MAX_DEPTH} levels.` });
    } else {
      this.place(segments, file, isLink);
    }
  }

  get size(): number {
    return this.folders.size + this.files.length;
  }

  async list(realPath: string): Promise<TreeEntry[]> {
    const entries = (this.folders.get(realPath) ?? []).map((entry): TreeEntry => {
      const inside = (entry.kind === "folder" && this.folders.get(entry.realPath)) || [];
      return isVirtualEnvironment((name) => inside.some((one) => one.name === name))
        ? { name: entry.name, linked: false, kind: "left out", reason: VIRTUAL_ENVIRONMENT }
        : entry;
    });
    return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  /** Whether a relative path leads to anything, from the folder of this file. */
  leadsSomewhere(realPath: string, route: string): boolean {
    const names = this.files[Number(realPath)]?.folder.split("/") ?? [];
    for (const name of route.normalize().split("/")) {
      if (name !== "..") {
        if (name !== "" && name !== ".") names.push(name);
      } else if (names.length > 1) names.pop();
      else if (this.options.isPartOfDisk) return true;
    }
    const last = names.pop();
    return this.folders.get(names.join("/"))?.some(({ name }) => name === last && names.length > 0) ?? false;
  }

  /** What was added, by the `realPath` of its entry. */
  file(realPath: string): File {
    return this.files[Number(realPath)]?.file as File;
  }

  private place(segments: readonly string[], file: File, linked: boolean): void {
    let folder = "";
    for (const [index, name] of segments.entries()) {
      const parent = folder;
      const siblings = this.folders.get(parent) ?? [];
      const reason = whyLeftOut(name);
      const isLast = index === segments.length - 1;
      folder += `/${name}`;
      if (isLast && linked && !reason) {
        siblings.push({ name, linked, kind: "left out", reason: "it is a link", unread: true });
      } else if (isLast && !reason) {
        siblings.push({ name, linked, kind: "file", realPath: String(this.files.push({ file, folder: parent }) - 1) });
      } else if (!this.folders.has(folder)) {
        this.folders.set(folder, []);
        const kind = reason ? ({ kind: "left out", reason } as const) : ({ kind: "folder", realPath: folder } as const);
        siblings.push({ name, linked: false, ...kind });
      }
      if (reason) return;
    }
  }
}
