import { setImmediate as nextTurn } from "node:timers/promises";
import { once } from "es-toolkit/function";
import type { Project } from "../store/project.js";
import { FairShare } from "../util/fair-share.js";
import { KiB } from "../util/sizes.js";
import runTask, { type HeavyTasks } from "./heavy-tasks.js";

/** Below this, the work costs less than the trip to a thread and holds nobody up. */
const INLINE_BYTES = 32 * KiB;

/** One at a time with a turn of the event loop between, since a single request can ask for hundreds. */
const inline = new FairShare(1);

const THREADS = 2;
const threads = new FairShare(THREADS);

const workers = once(async () => {
  const { Piscina } = await import("piscina");
  const filename = new URL("./heavy-tasks.js", import.meta.url).href;
  return new Piscina({ filename, minThreads: 0, maxThreads: THREADS, idleTimeout: 30_000 });
});

/** Runs a task off the main thread, unless the whole job that it belongs to (`jobBytes`) is small. Projects take turns. */
export async function runHeavy<Name extends keyof HeavyTasks>(
  project: Project,
  jobBytes: number,
  name: Name,
  ...args: Parameters<HeavyTasks[Name]>
): Promise<ReturnType<HeavyTasks[Name]>> {
  const task = { name, args };
  const result: unknown =
    jobBytes <= INLINE_BYTES
      ? await inline.run(project, () => nextTurn().then(() => runTask(task)))
      : await threads.run(project, async () => (await workers()).run(task));
  return result as ReturnType<HeavyTasks[Name]>;
}
