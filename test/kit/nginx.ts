import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { Caller } from "./caller.js";
import { onCleanup, temporaryFolder } from "./cleanup.js";
import { eventually } from "./wait.js";

// Debian keeps nginx off the PATH of ordinary users.
const env = { PATH: `${process.env.PATH}:/usr/sbin` };
const installed = !spawnSync("nginx", ["-v"], { env }).error && !spawnSync("openssl", ["version"]).error;
if (!installed) {
  if (process.env.CI === "true")
    throw new Error("nginx or openssl is not installed, and with CI=true no test is skipped.");
  console.warn("nginx or openssl is not installed: skipping the tests that need a proxy.");
}

export const describeWithNginx = installed ? describe : describe.skip;

export async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), "close");
  return port;
}

/** Runs nginx in a folder of its own, with this inside its `http` block. */
export async function startNginx(http: string) {
  const prefix = temporaryFolder();
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${name};`);
  const settings = `daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
    http { access_log off; ${folders.join(" ")}\n${http} }`;
  writeFileSync(join(prefix, "nginx.conf"), settings);
  const nginx = spawn("nginx", ["-p", prefix, "-c", "nginx.conf", "-e", "stderr"], { env });
  const closed = once(nginx, "close");
  let log = "";
  nginx.stderr.on("data", (text) => (log += text));
  onCleanup(() => nginx.kill("SIGKILL") && closed);
  // It writes this file once it listens.
  await eventually(async () => {
    if (!existsSync(join(prefix, "nginx.pid"))) throw new Error(`nginx did not start:\n${log}`);
  });
}

/** Runs nginx with these `location` blocks, in which UPSTREAM is the server. Resolves to nginx's origin. */
export async function startProxy(server: { url: string }, locations: string) {
  const address = `127.0.0.1:${await freePort()}`;
  await startNginx(`server { listen ${address}; ${locations.replaceAll("UPSTREAM", new URL(server.url).origin)} }`);
  return `http://${address}`;
}

/** The same caller, at another address. */
export function via(url: string, { token }: Caller) {
  return new Caller({ url: `${url}/graphql` }, token);
}
