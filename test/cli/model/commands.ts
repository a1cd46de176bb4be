import { fork } from "node:child_process";
import { once } from "node:events";
import type { Caller } from "../../kit/caller.js";
import { onCleanup, temporaryFolder } from "../../kit/cleanup.js";
import { GIT_ENV } from "../../kit/repository.js";
import { inTime } from "../../kit/wait.js";
import { SECRET } from "./cells.js";

/** One process for all of a file's imports and syncs. No request of theirs may hold an ignored file. */
export function useCommands() {
  let child: ReturnType<typeof fork>;
  beforeAll(() => {
    const home = temporaryFolder();
    const env = { PATH: process.env.PATH, HOME: home, ...GIT_ENV };
    child = fork(new URL("run-commands.js", import.meta.url), { cwd: home, env, execArgv: [] });
    onCleanup(() => child.kill("SIGKILL"));
  });

  return async (caller: Caller, args: string[]) => {
    child.send([...args, "--json", "--url", caller.server.url, "--token", caller.token]);
    const [{ code, stdout, stderr, sent, crash }] = await inTime(once(child, "message"), () => "It did not end.");
    expect(crash).toBeUndefined();
    // Every skill of the model has the same frontmatter, whatever its folder is called, and a push is warned of that.
    expect(stderr.replace(/^skillwire: warning: .* The name "drink" is not the skill's.*\n/gm, "")).toBe("");
    expect(sent).toContain("query");
    const leaks = [SECRET.trim(), Buffer.from(SECRET).toString("base64")].filter((form) => sent.includes(form));
    expect({ leaks }).toEqual({ leaks: [] });
    const lines = stdout.split("\n").filter(Boolean);
    return { code, results: lines.flatMap((line) => JSON.parse(line)) };
  };
}
