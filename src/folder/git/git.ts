import { execFile } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";

/** Git could not be asked. The message is the cause, to be put in a sentence. */
export class GitFailure extends Error {}

/** For the `catch` of a question that can go unanswered. */
export function unlessGitFails(error: unknown): undefined {
  if (!(error instanceof GitFailure)) throw error;
}

/** The top of the checkout that holds a real path, found without running git. `known` keeps answers for next time. */
export function findTop(folder: string, known = new Map<string, string | undefined>()): string | undefined {
  if (!known.has(folder)) {
    const parent = dirname(folder);
    known.set(folder, isTop(folder) ? folder : parent === folder ? undefined : findTop(parent, known));
  }
  return known.get(folder);
}

/** In a submodule or a linked work tree, `.git` is a file. */
function isTop(folder: string): boolean {
  const git = join(folder, ".git");
  return existsSync(git) && (statSync(git).isFile() || existsSync(join(git, "objects")));
}

/** A path as git spells it: from the top and with "/". It is "" for the top itself. */
export function pathFrom(top: string, path: string): string {
  return relative(top, path).split(sep).join("/");
}

/**
 * Runs git in a checkout whose config is not trusted. Use only commands that read the index, objects or config: `status`
 * and `diff` would run the checkout's filters. Since nothing of the checkout's can run, it may belong to another user,
 * as it does in many CI containers.
 */
export function runGit(
  top: string,
  args: readonly string[],
  input = "",
  encoding: BufferEncoding = "utf8",
): Promise<string> {
  // A hook's variables name its own repository and index.
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG_)/i.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    GIT_DIR: join(top, ".git"),
    GIT_WORK_TREE: top,
    GIT_OPTIONAL_LOCKS: "0",
    // A partial clone would fetch what it lacks, with a program that its config names.
    GIT_NO_LAZY_FETCH: "1",
    GIT_ALLOW_PROTOCOL: "",
  };
  // Windows looks for a program in the working directory first, so that must not be the checkout.
  const options = {
    env,
    encoding,
    cwd: dirname(process.execPath),
    maxBuffer: Number.POSITIVE_INFINITY,
    windowsHide: true,
  };
  return new Promise((resolve, reject) => {
    const child = execFile("git", ["-C", top, "-c", "core.fsmonitor=", ...args], options, (error, stdout, stderr) => {
      // Status 1 is how git says that nothing matched.
      if (!error || error.code === 1) return resolve(stdout);
      const said = /^fatal: (.*?)\.?$/m.exec(stderr)?.[1];
      reject(new GitFailure(error.code === "ENOENT" ? "git is not installed" : (said ?? "git did not run to its end")));
    });
    // If git stops before it has read everything, its status says why.
    child.stdin?.on("error", () => {}).end(input);
  });
}
