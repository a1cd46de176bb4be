import {
  constants,
  type Dirent,
  existsSync,
  lstatSync,
  opendirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, posix, relative, resolve, sep } from "node:path";
import { quote, Refusal, refuse } from "../errors/refusal.js";
import { describeFailure } from "../errors/system-errors.js";
import { SKILL_MD } from "../format/files/files.js";
import { shareEventLoop } from "../util/share-event-loop.js";
import { type Folder, isSkillMd, type Resolved, type TreeEntry } from "./find-skills.js";
import type { Checkouts } from "./git/checkouts.js";
import { pathFrom } from "./git/git.js";
import { GIT_MODE, type GitPath, isBlob } from "./git/git-files.js";
import { asPrefix, RulesOnDisk } from "./git/git-rules.js";
import { ANY_PATH, type IgnoreRules } from "./git/ignore-rules.js";
import { isPrivate, isVirtualEnvironment, OWN_DATA, VIRTUAL_ENVIRONMENT, whyLeftOut } from "./left-out.js";
import type { Links, ReadableTree } from "./readable-tree.js";
import { STAND_IN_BYTES } from "./stand-ins.js";

/** In case a file was swapped for a link or a pipe since it was listed. */
const OPEN_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
const MAX_LINK_HOPS = 8;
const LINKS_TO_LEFT_OUT = "it links to something that is left out";

export interface TreeOptions {
  /** Absolute paths that are never read, such as the data directory. */
  exclude?: readonly string[];
  /** Follows links from inside a skill to outside the tree. */
  followLinks?: boolean | undefined;
}

/** A directory seen under the scanning rules: no link leads to a secret or to the service's own data. */
export class Tree implements ReadableTree {
  readonly root: string;
  readonly shareEventLoop = shareEventLoop;
  readonly describeFailure = describeFailure;
  readonly links: Links = {
    whyNotFollowed: (target, skill, trail) =>
      trail.some((passed) => contains(target, passed))
        ? "it links to a folder that holds it"
        : this.whyNotFollowed(target, skill),
    lookUp: async (target) => {
      const gitFolder = await this.checkouts?.lookUp(dirname(target));
      return { gitFolder, git: gitFolder?.child(basename(target)) };
    },
    sharesCheckout: (target, skill) => this.checkouts?.topOf(dirname(target)) === this.checkouts?.topOf(skill.realPath),
    sourceOf: (target, skill) => posix.join(skill.source, pathFrom(skill.realPath, target)),
    isCommitted: (link, linkText) => isBlob(link?.head, linkText.replaceAll("\\", "/")),
  };
  private readonly excluded: readonly string[];
  private readonly rules = new RulesOnDisk();

  constructor(
    directory: string,
    private readonly options: TreeOptions,
    readonly checkouts: Checkouts | undefined,
  ) {
    this.root = realpathSync.native(directory);
    this.excluded = (options.exclude ?? []).map((path) => (existsSync(path) ? realpathSync.native(path) : path));
  }

  /** A folder's entries, by name, with links resolved. */
  async list(realPath: string): Promise<TreeEntry[]> {
    const entries: TreeEntry[] = [];
    await shareEventLoop();
    const git = await this.checkouts?.lookUp(realPath);
    this.checkEncoding(realPath);
    for (const entry of readdirSync(realPath, { withFileTypes: true })) {
      await shareEventLoop();
      entries.push(await this.classify(entry, realPath, git?.child(entry.name)));
    }
    for (const { name, tracked, checkedOut } of git?.children ?? []) {
      if (!tracked || checkedOut || existsSync(join(realPath, name))) continue;
      entries.push({ name, linked: false, ...unread("a sparse checkout leaves it off the disk") });
    }
    return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  /** A skill's tree is the directory and, if a link led to the skill, the folder that the link names. */
  private whyNotFollowed(target: string, { via }: Folder): string | undefined {
    const home = [via, this.root].find((folder) => folder && contains(folder, target));
    if (home) return relative(home, target).split(sep).some(whyLeftOut) ? LINKS_TO_LEFT_OUT : undefined;
    if (this.options.followLinks) return undefined;
    return "it links to something outside the directory, which only import --follow-links reads";
  }

  /** Rules that hide the directory, or the folder that a link names, do not count: the user chose those. */
  async ignores({ realPath, via }: Folder, { name, kind }: TreeEntry, pastCatchAll: boolean): Promise<boolean> {
    if (!this.checkouts || (await this.checkouts.lookUp(realPath))?.child(name)?.visible) return false;
    const rules = await this.rules.inside(realPath);
    const path = asPrefix(realPath) + name + (kind === "folder" ? "/" : "");
    const chosen = asPrefix(via ?? this.root) + (pastCatchAll ? ANY_PATH : "");
    return rules.ignores(path) && rules.sparing(chosen).ignores(path);
  }

  /**
   * Undefined if git lists the skill's files itself, or if the tree is read without git, when no rule above it counts.
   */
  async rulesAround({ realPath, source }: Folder): Promise<IgnoreRules | undefined> {
    if (!this.checkouts || (await this.checkouts.lookUp(realPath))?.child(SKILL_MD)?.visible) return undefined;
    return this.rules.around(realPath, source);
  }

  /** Whether a folder has been replaced by a link since it was listed. */
  hasMoved(realPath: string): boolean {
    return realpathSync.native(realPath) !== realPath;
  }

  /** One that cannot be opened is taken to hold something. */
  isEmpty(realPath: string): boolean {
    try {
      const folder = opendirSync(realPath);
      const first = folder.readSync();
      folder.closeSync();
      return first === null;
    } catch {
      return false;
    }
  }

  leadsSomewhere(realPath: string, route: string): boolean {
    return existsSync(resolve(dirname(realPath), route));
  }

  measure(realPath: string): Stats {
    this.checkEncoding(realPath);
    return lstatSync(realPath);
  }

  read(realPath: string): Buffer {
    // Node takes flags as a number too, though its types do not say so.
    return readFileSync(realPath, { flag: OPEN_FLAGS as unknown as string });
  }

  /** Node lists a name that is not UTF-8 with U+FFFD in place of the bad bytes, and then finds nothing by that name. */
  private checkEncoding(realPath: string): void {
    if (!realPath.includes("\uFFFD") || lstatSync(realPath, { throwIfNoEntry: false })) return;
    refuse(
      "INVALID_INPUT",
      `The name of ${quote(relative(this.root, realPath))} is not UTF-8, as when a zip with GBK or Shift-JIS names ` +
        "is unpacked. Rename it, or convert the names with convmv.",
    );
  }

  private async classify(entry: Dirent, folder: string, git: GitPath | undefined): Promise<TreeEntry> {
    const { name } = entry;
    const path = join(folder, name);
    // The root may itself be excluded, as when skills are kept in the data directory. Its folders are still skills.
    const isOwnData = this.excluded.includes(path) || (!entry.isDirectory() && this.excluded.includes(folder));
    const reason = isOwnData ? OWN_DATA : whyLeftOut(name);
    if (reason) return { name, linked: false, kind: "left out", reason };
    if (git?.index?.mode === GIT_MODE.submodule && this.isEmpty(path)) {
      return {
        name,
        linked: false,
        ...unread('it is a submodule that "git submodule update --init" has yet to fetch'),
      };
    }
    if (entry.isSymbolicLink()) this.checkEncoding(path);
    const linkText = entry.isSymbolicLink() ? readlinkSync(path) : this.linkCheckedOutAsFile(path, git);
    if (linkText === undefined) return { name, linked: false, ...kindOf(entry, path) };
    const link: TreeEntry = {
      name,
      linked: true,
      linkText,
      ...(await this.follow(entry.isFile() ? resolve(folder, linkText) : path)),
    };
    // A SKILL.md that links outside is followed without --follow-links, so it must not give access to just any file.
    if (
      link.kind === "file" &&
      isSkillMd(link) &&
      !contains(this.root, link.realPath) &&
      !/\.md$/i.test(link.realPath)
    ) {
      return { name, linked: true, ...unread("it links to a file outside the directory that is not Markdown") };
    }
    return link;
  }

  /** Where git cannot make links, as on Windows by default, it writes a file that holds the link's text. */
  private linkCheckedOutAsFile(path: string, git: GitPath | undefined): string | undefined {
    if (git?.index?.mode !== GIT_MODE.link) return undefined;
    const stats = this.measure(path);
    const bytes = stats.isFile() && stats.size <= STAND_IN_BYTES && this.read(path);
    return bytes && isBlob(git.index, bytes) ? bytes.toString() : undefined;
  }

  private async follow(link: string, hops = 0): Promise<Resolved> {
    try {
      const target = realpathSync.native(link);
      if (this.isOutOfBounds(target)) return unread(LINKS_TO_LEFT_OUT);
      const stats = statSync(target);
      if (stats.isDirectory()) {
        if (target !== this.root && contains(target, this.root) && !existsSync(join(target, SKILL_MD))) {
          return unread("it links to a folder that holds it");
        }
        this.checkouts?.expect(target);
      } else if (contains(this.root, target)) {
        const git = await this.checkouts?.lookUp(dirname(target));
        const next = this.linkCheckedOutAsFile(target, git?.child(basename(target)));
        if (next && hops === MAX_LINK_HOPS) return unread("it is a link that leads nowhere (a loop of links)");
        if (next) return await this.follow(resolve(dirname(target), next), hops + 1);
      } else {
        this.checkouts?.expect(dirname(target));
      }
      return kindOf(stats, target);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      return unread(`it is a link that leads nowhere (${describeFailure(error)})`);
    }
  }

  /** The folders that the target shares with the root are not held against it, since the user chose those. */
  private isOutOfBounds(target: string): boolean {
    const inside = contains(this.root, target);
    return (
      relative(this.root, target).split(sep).some(isPrivate) ||
      this.excluded.some((path) => contains(path, target) && (!inside || contains(this.root, path)))
    );
  }
}

function unread(reason: string): Resolved {
  return { kind: "left out", reason, unread: true };
}

function kindOf(entry: Dirent | Stats, realPath: string): Resolved {
  if (entry.isFile()) return { kind: "file", realPath };
  if (!entry.isDirectory()) return unread("it is a pipe, socket or device");
  return isVirtualEnvironment((name) => existsSync(join(realPath, name)))
    ? { kind: "left out", reason: VIRTUAL_ENVIRONMENT }
    : { kind: "folder", realPath };
}

/** Whether `path` is `folder` or lies inside it. */
function contains(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}
