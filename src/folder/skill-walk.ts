// Browsers load this file too, so it needs nothing of Node.

import { quote, refuse } from "../errors/refusal.js";
import { checkFileCount } from "../format/files/check-files.js";
import { SKILL_MD, tidyPath } from "../format/files/paths.js";
import { limits } from "../format/limits.js";
import { type Folder, isSkillMd, sourcePrefixOf, type TreeEntry } from "./find-skills.js";
import type { GitPath } from "./git/git-files.js";
import { GITIGNORE, type IgnoreRules, prefixOf } from "./git/ignore-rules.js";
import { isHistory } from "./left-out.js";
import { orRefuse, type ReadableTree, readRules, rulesOf } from "./readable-tree.js";

/** Links can make a few folders look like millions. */
const MAX_FOLDERS = 2 * limits.skillFiles;

type Content = TreeEntry & { kind: "file" | "folder" };
type Standing = "ignored" | "untracked";

export interface Located {
  /** Tidied, and not yet checked. */
  path: string;
  realPath: string;
  /** What git knows of the file, and of the folder that holds it. */
  git: GitPath | undefined;
  gitFolder: GitPath | undefined;
}

interface Visit {
  realPath: string;
  prefix: string;
  trail: readonly string[];
  rules: IgnoreRules;
  /** Inside a folder that stays local, which is entered only for paths that the skill has already. */
  heldOnly: boolean;
}

/** Walks one skill's folder, and sorts what it meets into what is read and what is not. */
export class SkillWalk {
  readonly located: Located[] = [];
  readonly notes: string[] = [];
  readonly unread: string[] = [];
  /** A folder's path ends in "/". */
  readonly withheld: Record<Standing, string[]> = { ignored: [], untracked: [] };
  /** Whether a path of HEAD's is gone, or a link is not HEAD's. The files' bytes are compared when they are read. */
  differsFromHead = false;
  /** Whether the skill is in a checkout that has a commit and does not ignore it. */
  hasHead = false;

  private readonly held = new Set<string>();
  private readonly sourcePrefix: string;
  private sendsUntracked = true;
  private folders = 0;

  constructor(
    private readonly tree: ReadableTree<Uint8Array>,
    private readonly skill: Folder,
    private readonly add: boolean,
    held: Iterable<string>,
  ) {
    this.sourcePrefix = sourcePrefixOf(skill);
    for (const file of held) for (let path = file.normalize(); path; path = prefixOf(path)) this.held.add(path);
  }

  async run(): Promise<void> {
    const { realPath, gitignore } = this.skill;
    const rules =
      (await this.tree.rulesAround?.(this.skill)) ??
      (await rulesOf(this.tree, gitignore)).sparingSkill(this.sourcePrefix);
    await this.walk({ realPath, prefix: "", trail: [realPath], rules, heldOnly: false });
  }

  private async walk(visit: Visit): Promise<void> {
    if (++this.folders > MAX_FOLDERS) {
      refuse("LIMIT_EXCEEDED", `The skill is over the limit of ${MAX_FOLDERS} folders. Leave some out.`);
    }
    const { realPath, prefix } = visit;
    const entries = await orRefuse(this.tree, prefix || ".", () => this.tree.list(realPath));
    let git = await this.tree.checkouts?.lookUp(realPath);
    if (!prefix) {
      const skillMd = git?.child(entries.find(isSkillMd)?.name ?? SKILL_MD);
      if (!skillMd?.visible) git = undefined;
      this.sendsUntracked = this.add || !skillMd?.tracked;
      this.hasHead = git?.settings.revision !== undefined;
    }
    const present = new Set(entries.map(({ name }) => git?.child(name)));
    this.differsFromHead ||= git?.children.some((child) => child.committed && !present.has(child)) ?? false;

    const gitignore = !git && entries.find(({ name, linked }) => name === GITIGNORE && !linked);
    const text =
      gitignore && gitignore.kind === "file" ? await readRules(this.tree, prefix + GITIGNORE, gitignore.realPath) : "";
    const here = { ...visit, rules: visit.rules.with(this.sourcePrefix + prefix, text) };
    for (const entry of entries) await this.meet(entry, here, git);
  }

  private async meet(entry: TreeEntry, visit: Visit, git: GitPath | undefined): Promise<void> {
    const path = visit.prefix + entry.name;
    const isWanted = this.held.has(path.normalize()) || this.held.has(`${path.normalize()}/`);
    if (visit.heldOnly && !isWanted) return;
    if (isHistory(entry.name)) return;
    if (entry.kind === "left out") return this.leaveOut(path, entry.reason, entry.unread);

    // A link that is the skill's SKILL.md is how the user put the skill here, like a link to its folder.
    const isOwnSkillMd = !visit.prefix && isSkillMd(entry);
    const links = entry.linked ? this.tree.links : undefined;
    const obstacle =
      !isOwnSkillMd && links?.whyNotFollowed(entry.realPath, this.skill, entry.kind === "folder" ? visit.trail : []);
    if (obstacle) return this.leaveOut(path, obstacle, true);

    const own = git?.child(entry.name);
    const { git: target, gitFolder } = links ? await links.lookUp(entry.realPath) : { git: own, gitFolder: git };
    const standing = isOwnSkillMd
      ? undefined
      : git
        ? this.standingInGit(entry, own, target)
        : this.standingInRules(entry, visit);
    const shown = entry.kind === "folder" ? `${path}/` : path;
    const isHeld = this.held.has(shown.normalize());
    if (standing && entry.kind === "folder" && this.tree.isEmpty?.(entry.realPath)) {
      this.differsFromHead ||= own?.committed ?? false;
      return;
    }
    if (standing && !visit.heldOnly && !(isHeld && entry.kind === "file")) this.withheld[standing].push(shown);
    if ((standing || visit.heldOnly) && !isHeld) {
      this.differsFromHead ||= own?.committed ?? false;
      return;
    }

    if (git && entry.linkText) this.differsFromHead ||= !this.tree.links?.isCommitted(own, entry.linkText);
    if (entry.kind === "file") {
      checkFileCount(this.located.push({ path: tidyPath(path), realPath: entry.realPath, git: target, gitFolder }));
      this.differsFromHead ||= visit.heldOnly && !target?.committed;
    } else {
      const { realPath } = entry;
      const heldOnly = visit.heldOnly || standing !== undefined;
      await this.walk({ realPath, prefix: shown, trail: [...visit.trail, realPath], rules: visit.rules, heldOnly });
    }
  }

  /** A file that stays local, such as one that git ignores, must not be sent through a link to it. */
  private standingInGit(entry: Content, own: GitPath | undefined, target: GitPath | undefined): Standing | undefined {
    const judgesTarget = entry.linked && this.tree.links?.sharesCheckout(entry.realPath, this.skill);
    const paths = judgesTarget ? [own, target] : [own];
    if (!paths.every((path) => path?.visible)) return "ignored";
    return this.sendsUntracked || paths.every((path) => path?.tracked) ? undefined : "untracked";
  }

  private standingInRules(entry: Content, { prefix, rules }: Visit): Standing | undefined {
    const paths = [this.sourcePrefix + prefix + entry.name];
    if (entry.linked && this.tree.links) paths.push(this.tree.links.sourceOf(entry.realPath, this.skill));
    const ending = entry.kind === "folder" ? "/" : "";
    return paths.some((path) => !path.startsWith("../") && rules.ignores(path + ending)) ? "ignored" : undefined;
  }

  leaveOut(path: string, reason: string, unread = false): void {
    this.notes.push(`Left out ${quote(path)}: ${reason}.`);
    if (unread) this.unread.push(path);
  }
}
