import { execFileSync } from "node:child_process";
import { mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { openSource } from "../../src/folder/open-source.js";
import { onCleanup, temporaryFolder } from "../kit/cleanup.js";
import { writeFiles } from "../kit/samples.js";

/** Keeps this machine's git settings from the tests, and from the code that they call. */
export function isolateGit() {
  const original = { ...process.env };
  beforeEach(() => {
    const home = temporaryFolder();
    Object.assign(process.env, { HOME: home, XDG_CONFIG_HOME: home, GIT_CONFIG_NOSYSTEM: "1" });
    delete process.env.GIT_CONFIG_GLOBAL;
  });
  afterEach(() => {
    process.env = { ...original };
  });
}

export function git(folder: string, ...args: string[]) {
  const options = { cwd: folder, env: process.env, encoding: "utf8", stdio: "pipe" } as const;
  return execFileSync("git", ["-c", "user.name=Ada", "-c", "user.email=ada@example.com", ...args], options).trim();
}

/** A value of "-> target" makes a link. */
export function folderOf(files: Record<string, string>, folder = realpathSync(temporaryFolder())) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    if (content.startsWith("-> ")) symlinkSync(content.slice(3), join(folder, path));
    else writeFiles(folder, { [path]: content });
  }
  return folder;
}

export function commit(folder: string) {
  git(folder, "add", "--all");
  git(folder, "commit", "--allow-empty", "-m", "Change");
  return git(folder, "rev-parse", "HEAD");
}

export function repositoryOf(files: Record<string, string>, at?: string) {
  const folder = folderOf(files, at);
  git(folder, "init");
  commit(folder);
  return folder;
}

/** Every skill of a folder, by source. */
export async function readAll(folder: string, { held = [], ...options }: Record<string, unknown> = {}) {
  const read = {};
  const { skills, close } = await openSource(folder, options);
  onCleanup(close);
  for (const skill of skills) {
    const { files, ...rest } = await skill.read(new Set(held as string[]));
    read[skill.source] = { ...rest, files, paths: files.map(({ path }) => path) };
  }
  return read;
}
