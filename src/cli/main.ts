#!/usr/bin/env node
import { Command } from "commander";
import { explainError } from "../errors/system-errors.js";
import { packageVersion } from "../util/package-version.js";
import { COMMANDS } from "./commands.js";
import { warn } from "./shared/output.js";

const program = new Command("skillwire")
  .description("Versioned agent skills that reach every running agent live.")
  .version(packageVersion);
for (const command of COMMANDS) program.addCommand(command);

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") process.exit();
  failAtOnce(explainError(error, "standard output"));
});
// Rejections that nothing handles arrive here too.
process.on("uncaughtException", (error) => failAtOnce(explainError(error)));

try {
  await program.parseAsync();
} catch (error) {
  fail(error);
}

function fail(error: unknown): void {
  warn(explainError(error));
  // A pipe may not have taken all the output yet, and an open connection would keep the process alive.
  process.stdout.write("", () => process.exit(1));
}

function failAtOnce(message: string): never {
  warn(message);
  process.exit(1);
}
