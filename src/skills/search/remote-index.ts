import { once } from "es-toolkit/function";
import { logger } from "../../telemetry/logger.js";
import type { TextIndex } from "./text-index.js";

/** Exactly one thread, since it holds state. Piscina lets the process exit while the thread is idle. */
const thread = once(async () => {
  const { Piscina } = await import("piscina");
  const filename = new URL("./worker.js", import.meta.url).href;
  const pool = new Piscina({ filename, minThreads: 1, maxThreads: 1, recordTiming: false });
  return pool.on("error", (err) => logger.error({ err }, "the search thread failed"));
});

async function run(name: "create" | "drop" | "call", task: unknown): Promise<unknown> {
  return (await thread()).run(task, { name });
}

let keys = 0;

/** A TextIndex that lives in the search thread. */
export class RemoteIndex {
  readonly #key = ++keys;
  #created: Promise<unknown> | undefined;

  async call<Method extends keyof TextIndex>(
    method: Method,
    ...args: Parameters<TextIndex[Method]>
  ): Promise<ReturnType<TextIndex[Method]>> {
    this.#created ??= run("create", this.#key);
    await this.#created;
    return (await run("call", { key: this.#key, method, args })) as ReturnType<TextIndex[Method]>;
  }

  /** Later calls fail. */
  drop(): void {
    this.#created
      ?.then(() => run("drop", this.#key))
      .catch((err) => logger.error({ err }, "a search index could not be dropped"));
    this.#created = Promise.resolve();
  }
}
