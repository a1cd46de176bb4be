import { createHash } from "node:crypto";
import { digestOf } from "../../format/files/files.js";
import { pathFrom, runGit } from "./git.js";

export const GIT_MODE = { executable: "100755", link: "120000", submodule: "160000" };

export interface GitObject {
  mode: string;
  id: string;
}

export interface GitSettings {
  ignoreCase: boolean;
  /** False where the disk cannot hold an executable bit. */
  fileMode: boolean;
  /** Undefined before the first commit. */
  revision: string | undefined;
}

/** What git knows of a file or folder. A folder has each flag that anything below it has. */
export class GitPath {
  /** Tracked, or untracked and not ignored. */
  visible = false;
  tracked = false;
  committed = false;
  /** Tracked, and not left off the disk by a sparse checkout. */
  checkedOut = false;
  index?: GitObject;
  head?: GitObject;
  private below?: Map<string, GitPath>;

  constructor(
    readonly name: string,
    readonly settings: GitSettings,
  ) {}

  get children(): GitPath[] {
    return [...(this.below?.values() ?? [])];
  }

  child(name: string): GitPath | undefined {
    return this.below?.get(this.keyOf(name));
  }

  /** Adds a path below this one, and sets `flags` all the way down. */
  add(path: string, flags: Partial<GitPath>): GitPath {
    let parent: GitPath = Object.assign(this, flags);
    for (const name of path.split("/").filter(Boolean)) {
      const child = parent.child(name) ?? new GitPath(name, this.settings);
      parent.below ??= new Map();
      parent.below.set(this.keyOf(name), child);
      parent = Object.assign(child, flags);
    }
    return parent;
  }

  /** Git on a Mac composes accents that the disk keeps apart. */
  private keyOf(name: string): string {
    return this.settings.ignoreCase ? name.normalize().toLowerCase() : name.normalize();
  }
}

/** Lists what git knows at and below `scopes`, which are real paths. Git walks no ignored folder for this. */
export async function listGitFiles(top: string, scopes: string[], settings: GitSettings): Promise<GitPath> {
  const paths = scopes.map((scope) => pathFrom(top, scope) || ".");
  const list = async (...args: string[]) =>
    (await runGit(top, ["--literal-pathspecs", ...args, "--", ...paths])).split("\0").filter(Boolean);
  const [current, committed] = await Promise.all([
    list("ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard"),
    settings.revision ? list("ls-tree", "-z", "-r", settings.revision) : [],
  ]);
  const root = new GitPath("", settings);
  for (const line of current) {
    if (line.startsWith("? ")) {
      root.add(line.slice(2), { visible: true });
    } else {
      const { fields, path } = parse(line);
      const [tag, mode = "", id = ""] = fields;
      root.add(path, { visible: true, tracked: true, ...(tag !== "S" && { checkedOut: true }) }).index = { mode, id };
    }
  }
  for (const { fields, path } of committed.map(parse)) {
    const [mode = "", , id = ""] = fields;
    root.add(path, { committed: true }).head = { mode, id };
  }
  return root;
}

function parse(line: string): { fields: string[]; path: string } {
  const tab = line.indexOf("\t");
  return { fields: line.slice(0, tab).split(" "), path: line.slice(tab + 1) };
}

export function isBlob(object: GitObject | undefined, content: Buffer | string): boolean {
  if (!object) return false;
  const hash = createHash(object.id.length === 40 ? "sha1" : "sha256");
  hash.update(`blob ${Buffer.byteLength(content)}\0`).update(content);
  return object.id === hash.digest("hex");
}

/** Whether a file is what git would check out for an object: as it is, with CRLF, or fetched by git-LFS. */
export function isCheckoutOf(object: GitObject | undefined, bytes: Buffer): boolean {
  return (
    object !== undefined &&
    (isBlob(object, bytes) ||
      isBlob(object, Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1")) ||
      isBlob(object, `version https://git-lfs.github.com/spec/v1\noid ${digestOf(bytes)}\nsize ${bytes.length}\n`))
  );
}
