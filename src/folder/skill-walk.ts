import { basename, dirname, posix } from "node:path";
import { checkFileCount, checkFileSize } from "../format/check-files.js";
import { SKILL_MD } from "../format/files.js";
import { limits } from "../format/limits.js";
import { parsePath } from "../format/paths.js";
import { quote, refuse } from "../format/refusal.js";
import { type Folder, type Gitignore, isSkillMd, type TreeEntry } from "./find-skills.js";
import { pathFrom } from "./git.js";
import { type GitPath, isBlob } from "./git-files.js";
import { GITIGNORE, IgnoreRules, prefixOf } from "./ignore-rules.js";
import { orRefuse, type ReadableTree } from "./readable-tree.js";
import { contains } from "./tree.js";

/** Links can make a few folders look like millions. */
const MAX_FOLDERS = 2 * limits.skillFiles;

type Content = TreeEntry & { kind: "file" | "folder" };
type Standing = "ignored" | "untracked";

interface Located {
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

/** Many skills share the rules above them, which are parsed once. */
const parsedRules = new WeakMap<Gitignore, Promise<IgnoreRules>>();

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
    private readonly tree: ReadableTree,
    private readonly skill: Folder,
    private readonly add: boolean,
    held: Iterable<string>,
  ) {
    this.sourcePrefix = skill.source === "." ? "" : `${skill.source}/`;
    for (const file of held) for (let path = file.normalize(); path; path = prefixOf(path)) this.held.add(path);
  }

  async run(): Promise<void> {
    const { realPath, gitignore } = this.skill;
    const above = await this.rulesOf(gitignore);
    const rules = above.ignores(this.sourcePrefix + SKILL_MD) ? new IgnoreRules() : above;
    await this.walk({ realPath, prefix: "", trail: [realPath], rules, heldOnly: false });
  }

  private async walk(visit: Visit): Promise<void> {
    if (++this.folders > MAX_FOLDERS) {
      refuse("LIMIT_EXCEEDED", `The skill is over the limit of ${MAX_FOLDERS} folders. Leave some out.`);
    }
    const { realPath, prefix } = visit;
    const entries = await orRefuse(prefix || ".", () => this.tree.list(realPath));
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
      gitignore && gitignore.kind === "file" ? await this.textOf(prefix + GITIGNORE, gitignore.realPath) : "";
    const here = { ...visit, rules: visit.rules.with(this.sourcePrefix + prefix, text) };
    for (const entry of entries) await this.meet(entry, here, git);
  }

  private async meet(entry: TreeEntry, visit: Visit, git: GitPath | undefined): Promise<void> {
    const path = visit.prefix + entry.name;
    const isWanted = this.held.has(path.normalize()) || this.held.has(`${path.normalize()}/`);
    if (visit.heldOnly && !isWanted) return;
    if (entry.kind === "left out") return this.leaveOut(path, entry.reason, entry.unread);

    // A link that is the skill's SKILL.md is how the user put the skill here, like a link to its folder.
    const isOwnSkillMd = !visit.prefix && isSkillMd(entry);
    const obstacle = entry.linked && !isOwnSkillMd && this.whyNotFollowed(entry, visit);
    if (obstacle) return this.leaveOut(path, obstacle, true);

    const own = git?.child(entry.name);
    const gitFolder = entry.linked ? await this.tree.checkouts?.lookUp(dirname(entry.realPath)) : git;
    const target = entry.linked ? gitFolder?.child(basename(entry.realPath)) : own;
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

    if (git && entry.linkText) this.differsFromHead ||= !isBlob(own?.head, entry.linkText.replaceAll("\\", "/"));
    if (entry.kind === "file") {
      checkFileCount(this.located.push({ path: parsePath(path), realPath: entry.realPath, git: target, gitFolder }));
      this.differsFromHead ||= visit.heldOnly && !target?.committed;
    } else {
      const { realPath } = entry;
      const heldOnly = visit.heldOnly || standing !== undefined;
      await this.walk({ realPath, prefix: shown, trail: [...visit.trail, realPath], rules: visit.rules, heldOnly });
    }
  }

  private whyNotFollowed({ kind, realPath }: Content, { trail }: Visit): string | undefined {
    const isLoop = kind === "folder" && trail.some((passed) => contains(realPath, passed));
    return isLoop ? "it links to a folder that holds it" : this.tree.whyNotFollowed?.(realPath, this.skill);
  }

  /** A link must not carry off what would stay local under its own name. */
  private standingInGit(entry: Content, own: GitPath | undefined, target: GitPath | undefined): Standing | undefined {
    const topOf = (folder: string) => this.tree.checkouts?.topOf(folder);
    const judgesTarget = entry.linked && topOf(dirname(entry.realPath)) === topOf(this.skill.realPath);
    const paths = judgesTarget ? [own, target] : [own];
    if (!paths.every((path) => path?.visible)) return "ignored";
    return this.sendsUntracked || paths.every((path) => path?.tracked) ? undefined : "untracked";
  }

  private standingInRules(entry: Content, { prefix, rules }: Visit): Standing | undefined {
    const paths = [this.sourcePrefix + prefix + entry.name];
    if (entry.linked) paths.push(posix.join(this.sourcePrefix, pathFrom(this.skill.realPath, entry.realPath)));
    const ending = entry.kind === "folder" ? "/" : "";
    return paths.some((path) => !path.startsWith("../") && rules.ignores(path + ending)) ? "ignored" : undefined;
  }

  leaveOut(path: string, reason: string, unread = false): void {
    this.notes.push(`Left out ${quote(path)}: ${reason}.`);
    if (unread) this.unread.push(path);
  }

  private async rulesOf(gitignore: Gitignore | undefined): Promise<IgnoreRules> {
    if (!gitignore) return new IgnoreRules();
    const { prefix, realPath, outer } = gitignore;
    const rules =
      parsedRules.get(gitignore) ??
      this.rulesOf(outer).then(async (above) => above.with(prefix, await this.textOf(prefix + GITIGNORE, realPath)));
    parsedRules.set(gitignore, rules);
    return rules;
  }

  private textOf(path: string, realPath: string): Promise<string> {
    return orRefuse(path, async () => {
      checkFileSize(path, this.tree.measure(realPath).size);
      return (await this.tree.read(realPath)).toString();
    });
  }
}
