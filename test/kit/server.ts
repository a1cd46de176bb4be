import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { Caller } from "./caller.js";
import { onCleanup, temporaryFolder } from "./cleanup.js";
import { newStore } from "./store.js";
import { inTime } from "./wait.js";

const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));
const EXIT_WITH_PARENT = new URL("exit-with-parent.js", import.meta.url).href;
export const inheritedEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith("SKILLWIRE_")),
);

interface Options {
  flags?: string[];
  /** Flags that name a store. Default: a new one. */
  store?: string[];
  /** Set SKILLWIRE_ADMIN_TOKEN to undefined to have the server generate its root token. */
  env?: Record<string, string | undefined>;
}

/** The built server, in a process of its own. */
export class Server {
  readonly rootToken = `root-${randomUUID()}`;
  url = "";
  /** All that it has written to stdout and stderr. */
  output = "";
  #options: Options;
  #cwd?: string;
  #process?: ChildProcess;
  #closed?: Promise<unknown>;

  constructor(options: Options = {}) {
    this.#options = options;
  }

  get pid() {
    return this.#process?.pid;
  }

  /** The root token's caller: user `admin` in project `default`. */
  get root() {
    return new Caller(this, this.rootToken);
  }

  /** A new project, as its first admin, user `admin`. */
  async newProject(name = randomUUID()) {
    const { secret } = await this.root.succeed("createProject", { name, adminUser: "admin" }, "secret");
    return new Caller(this, secret);
  }

  /** Rejects with the server's output if it exits instead. A later start keeps the store and the port. */
  async start() {
    if (!this.#process) await this.#prepare();
    const { flags = [], store = [], env } = this.#options;
    const port = this.url ? new URL(this.url).port : "0";
    const child = spawn(
      process.execPath,
      ["--import", EXIT_WITH_PARENT, MAIN, "serve", "--port", port, ...store, ...flags],
      { cwd: this.#cwd, env: { ...inheritedEnv, SKILLWIRE_ADMIN_TOKEN: this.rootToken, ...env } },
    );
    this.#process = child;
    this.#closed = once(child, "close");
    this.url = await inTime(this.#announcedUrl(child), () => `The server did not start:\n${this.output}`);
    return this;
  }

  /** Resolves to the exit code. */
  async stop(signal: NodeJS.Signals = "SIGTERM") {
    this.#process?.kill(signal);
    await inTime(Promise.resolve(this.#closed), () => `The server did not stop on ${signal}:\n${this.output}`);
    return this.#process?.exitCode;
  }

  async restart(signal?: NodeJS.Signals) {
    await this.stop(signal);
    await this.start();
  }

  async #prepare() {
    this.#options = { ...this.#options, store: this.#options.store ?? (await newStore()) };
    // An empty folder, so that a checkout's own .skills is never scanned.
    this.#cwd = temporaryFolder();
    onCleanup(() => this.stop("SIGKILL"));
  }

  #announcedUrl(child: ChildProcess) {
    return new Promise<string>((resolve, reject) => {
      let stdout = "";
      child.stderr?.setEncoding("utf8").on("data", (text) => {
        this.output += text;
      });
      child.stdout?.setEncoding("utf8").on("data", (text) => {
        this.output += text;
        stdout += text;
        const url = /http:\/\/127\.0\.0\.1:\d+\S*\/graphql/.exec(stdout)?.[0];
        if (url) resolve(url);
      });
      child.on("close", (code) => reject(new Error(`The server exited with code ${code}:\n${this.output}`)));
    });
  }
}

/** One server for the whole test file. Each test takes a project of its own with `newProject()`. */
export function useServer(options?: Options) {
  const server = new Server(options);
  beforeAll(() => server.start());
  return server;
}

/** A server for this test alone, for restarts and for the `default` project. */
export function startServer(options?: Options) {
  return new Server(options).start();
}
