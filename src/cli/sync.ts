import { Option } from "commander";
import { apiCommand } from "./connect.js";
import { examples } from "./flag.js";
import type { SyncOptions } from "./sync/run-sync.js";

export const syncCommand = apiCommand("sync")
  .description("keep a folder of skills current, for any agent that reads one")
  .argument("<dir>", "where each skill gets a folder, such as .claude/skills")
  .option("--watch", "keep running, and follow every change")
  .option("--push", "save local edits to the server, which merges them")
  .addOption(
    new Option("--add", "like --push, and send new files too, unless git ignores them").implies({ push: true }),
  )
  .addOption(
    new Option("--force", "take the server's side of every local edit, and keep a copy").conflicts(["push", "add"]),
  )
  .option("--label <label>", "write this label's versions; remembered until --label latest")
  .option("--only <pattern...>", "hold only the skills whose names match; remembered until --all")
  .addOption(new Option("--all", "forget the patterns of --only").conflicts("only"))
  .addHelpText(
    "after",
    examples("sync .claude/skills --watch --push", "sync .claude/skills --label stable --only refunds 'pdf-*'"),
  )
  .action(async (directory: string, options: SyncOptions) => {
    const { runSync } = await import("./sync/run-sync.js");
    await runSync(directory, options);
  });
