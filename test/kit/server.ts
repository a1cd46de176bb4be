import type { ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import { Caller } from "./caller.js";
import { onCleanup, temporaryFolder } from "./cleanup.js";
import { spawnServer } from "./server-process.js";
import { newStore } from "./store.js";
import { inTime } from "./wait.js";

export { inheritedEnv } from "./server-process.js";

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
  newProject(name?: string) {
    return createProject(this.root, name);
  }

  /** Rejects with the server's output if it exits instead. A later start keeps the store and the port. */
  async start() {
    if (!this.#process) await this.#prepare();
    const { flags = [], store = [], env } = this.#options;
    const port = this.url ? new URL(this.url).port : "0";
    const { child, announced, closed } = spawnServer(["--port", port, ...store, ...flags], {
      cwd: this.#cwd,
      env: { SKILLWIRE_ADMIN_TOKEN: this.rootToken, ...env },
      onOutput: (text) => {
        this.output += text;
      },
    });
    this.#process = child;
    this.#closed = closed;
    this.url = await inTime(announced, () => `The server did not start:\n${this.output}`);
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
}

async function createProject(root: Caller, name: string = randomUUID()) {
  const { secret } = await root.succeed("createProject", { name, adminUser: "admin" }, "secret");
  return new Caller(root.server, secret);
}

/** The server that Jest's set-up started. Other files are using it too, so it offers nothing outside a project. */
function sharedServer() {
  const database = globalThis.JEST_PROJECT === "postgres" ? "postgres" : "sqlite";
  const { url, token } = JSON.parse(process.env[`TEST_SERVER_${database}`]);
  const server = { url, newProject: () => createProject(new Caller(server, token)) };
  for (const name of ["root", "rootToken", "output", "pid", "start", "stop", "restart"]) {
    Object.defineProperty(server, name, {
      get() {
        throw new Error(`The shared server has no ${name}. Give this file its own: useServer({ own: true }).`);
      },
    });
  }
  return server;
}

/**
 * A server for the whole test file. Each test takes a project of its own with `newProject()`. With no options it is
 * shared with other files. Pass `own` to use the root token, restart it, read its output or metrics, or redact.
 */
export function useServer(options?: Options & { own?: true }) {
  if (!options) return sharedServer();
  const server = new Server(options);
  beforeAll(() => server.start());
  return server;
}

/** A server for this test alone, for restarts and for the `default` project. */
export function startServer(options?: Options) {
  return new Server(options).start();
}
