import { existsSync } from "node:fs";
import { isIPv6 } from "node:net";
import { countBy } from "es-toolkit/array";
import { once } from "es-toolkit/function";
import { rootTokenFile } from "../folder/local-server.js";
import { type RunningServer, type ServerOptions, startServer } from "../server/start.js";
import { explainStoreFailure } from "../server/store-failure.js";
import { logger } from "../telemetry/logger.js";
import { plain } from "./shared/output.js";

const DEFAULT_SKILLS_DIR = ".skills";

type Flags = Omit<ServerOptions, "rootToken">;

export async function serve(flags: Flags): Promise<void> {
  // An empty host would mean every address, and an empty folder the current one: never what a blank variable intends.
  if (!flags.host || !flags.data) throw new Error("--host and --data cannot be empty.");
  const options = {
    ...flags,
    skillsDir:
      flags.skillsDir || (!flags.databaseUrl && existsSync(DEFAULT_SKILLS_DIR) ? DEFAULT_SKILLS_DIR : undefined),
    rootToken: process.env.SKILLWIRE_ADMIN_TOKEN?.trim() || undefined,
  };
  const server = await startServer(options).catch((error) => {
    throw explainStoreFailure(error, options.data);
  });
  // The command's last line has no stack, which whoever runs a server needs.
  process.on("uncaughtExceptionMonitor", (err) => logger.fatal({ err }, "crashed"));
  // npm passes a signal on to a process that the terminal has already sent it to, so a second one is no reason to hurry.
  const stop = once(() => server.stop().then(() => process.exit()));
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, stop);
  console.log(greeting(options, server));
}

function greeting(options: ServerOptions, server: RunningServer): string {
  const host = isIPv6(options.host) ? `[${options.host}]` : options.host;
  const url = `http://${host}:${server.port}${options.basePath}`;
  const stored = options.rootToken ? "SKILLWIRE_ADMIN_TOKEN" : rootTokenFile(options.data);
  // Output that is not a terminal ends up in logs.
  const token = process.stdout.isTTY && !options.rootToken ? server.rootToken : "TOKEN";
  return [
    "Skillwire is running.",
    ...(options.skillsDir ? describeImport(options.skillsDir, server) : []),
    `  Dashboard ${url}/${token === "TOKEN" ? "" : `#token=${token}`}`,
    `  GraphQL   ${url}/graphql (open it in a browser for GraphiQL)`,
    `  MCP       ${url}/mcp`,
    `  Sign in   Authorization: Bearer ${token}\n            (the root token, from ${stored})`,
  ].join("\n");
}

function describeImport(directory: string, { imported }: RunningServer): string[] {
  const counts = Object.entries(countBy(imported, ({ outcome }) => outcome.toLowerCase()));
  const summary = counts.map(([outcome, count]) => `${count} ${outcome}`).join(", ") || "no skills found";
  const notes = imported.filter(({ message }) => message).map(({ source, message }) => `${source}: ${message}`);
  return [`  Skills    ${directory}: ${summary}`, ...notes.map((note) => `            ${plain(note)}`)];
}
