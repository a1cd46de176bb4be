#!/usr/bin/env node
import { Command } from "commander";
import { explainError } from "../errors/system-errors.js";
import { packageVersion } from "../util/package-version.js";
import { backupCommand, projectCommand, tokenCommand } from "./admin-commands.js";
import { mcpCommand } from "./mcp.js";
import { moveCommand } from "./move.js";
import { warn } from "./output.js";
import { diffCommand, listCommand, logCommand, showCommand, watchCommand } from "./reading-commands.js";
import { labelCommand, revertCommand } from "./release-commands.js";
import { serveCommand } from "./serve.js";
import { syncCommand } from "./sync.js";
import { exportCommand, importCommand } from "./transfer.js";

const program = new Command("skillwire")
  .description("Versioned agent skills that reach every running agent live.")
  .version(packageVersion)
  .addCommand(serveCommand)
  .addCommand(mcpCommand)
  .addCommand(listCommand)
  .addCommand(showCommand)
  .addCommand(logCommand)
  .addCommand(diffCommand)
  .addCommand(watchCommand)
  .addCommand(importCommand)
  .addCommand(exportCommand)
  .addCommand(syncCommand)
  .addCommand(labelCommand)
  .addCommand(revertCommand)
  .addCommand(tokenCommand)
  .addCommand(projectCommand)
  .addCommand(backupCommand)
  .addCommand(moveCommand);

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
