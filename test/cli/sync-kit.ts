import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import type { Caller } from "../kit/caller.js";
import { onCleanup, temporaryFolder } from "../kit/cleanup.js";
import { RECIPE, skillMd } from "../kit/samples.js";
import { inheritedEnv } from "../kit/server.js";
import { eventually, inTime } from "../kit/wait.js";

const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));
const INTERRUPT = new URL("sync-interrupt.js", import.meta.url).href;

export const TEA = skillMd("tea", RECIPE);

/** A new project with one skill, and a folder that is synced from it. */
export async function syncedTea(server, otherFiles = {}) {
  const admin = await server.newProject();
  await admin.create("project/tea", TEA, otherFiles);
  const folder = new Synced(admin);
  expect((await folder.sync()).code).toBe(0);
  return { admin, folder };
}

/** A folder that the built command syncs. */
export class Synced {
  /** Keeps git from the settings of the machine. */
  readonly gitEnv = { HOME: temporaryFolder(), XDG_CONFIG_HOME: "", GIT_CONFIG_NOSYSTEM: "1" };

  constructor(
    readonly caller: Caller,
    readonly directory = join(temporaryFolder(), "skills"),
  ) {}

  path(path: string) {
    return join(this.directory, path);
  }

  read(path: string) {
    return readFileSync(this.path(path), "utf8");
  }

  edit(path: string, find: string, replace: string) {
    expect(this.read(path)).toContain(find);
    writeFileSync(this.path(path), this.read(path).replace(find, replace));
  }

  /** Runs git in the folder above the synced one. */
  git(...args: string[]) {
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    const options = { cwd: this.path(".."), env: { ...inheritedEnv, ...this.gitEnv }, stdio: "pipe" } as const;
    return execFileSync("git", [...identity, ...args], options).toString();
  }

  /** Every file under a folder, as text by path. */
  files(folder: string) {
    const paths = readdirSync(this.path(folder), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name));
    return Object.fromEntries(paths.map((path) => [relative(this.path(folder), path), readFileSync(path, "utf8")]));
  }

  /** `interrupt` is described in sync-interrupt.js. */
  start(args: string[], interrupt?: object, cwd?: string) {
    const env = { ...inheritedEnv, SKILLWIRE_URL: this.caller.server.url, SKILLWIRE_TOKEN: this.caller.token };
    const preload = interrupt ? ["--import", INTERRUPT] : [];
    const child = spawn(process.execPath, [...preload, MAIN, ...args], {
      cwd,
      env: { ...env, ...this.gitEnv, INTERRUPT: JSON.stringify(interrupt) },
    });
    const closed = once(child, "close");
    const stop = (signal: NodeJS.Signals = "SIGKILL") => {
      child.kill(signal);
      return closed;
    };
    const run = {
      stdout: "",
      stderr: "",
      stop,
      ended: async () => {
        const [code, signal] = await inTime(closed, () => `It did not end:\n${run.stderr}`);
        return code ?? signal;
      },
      /** What --json has said of one folder. */
      results: (name: string) =>
        run.stdout
          .split("\n")
          .slice(0, -1)
          .map((line) => JSON.parse(line))
          .filter((result) => result.name === name),
      outcomes: (name: string) => run.results(name).map(({ outcome }) => outcome),
    };
    for (const stream of ["stdout", "stderr"]) child[stream].on("data", (text) => (run[stream] += text));
    onCleanup(stop);
    return run;
  }

  async sync(flags: string[] = [], interrupt?: object) {
    const run = this.start(["sync", this.directory, "--json", ...flags], interrupt);
    return Object.assign(run, { code: await run.ended() });
  }

  async watch(...flags: string[]) {
    const run = this.start(["sync", this.directory, "--json", "--watch", ...flags]);
    await eventually(async () => expect(run.stderr).toContain("Watching"));
    return run;
  }
}
