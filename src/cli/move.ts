import { existsSync } from "node:fs";
import { Command } from "commander";
import { checkDataDirectory, rootTokenFile } from "../folder/local-server.js";
import { explainStoreFailure } from "../server/store-failure.js";
import { dataFlag, flag } from "./flag.js";

export const moveCommand = new Command("move")
  .description("copy a stopped SQLite store, whole, into an empty PostgreSQL database")
  .addOption(dataFlag("where the SQLite store is kept"))
  .addOption(flag("--database-url <url>", "the empty database").makeOptionMandatory())
  .action(move);

async function move({ data, databaseUrl }: { data: string; databaseUrl: string }): Promise<void> {
  // Loaded here, so that the other commands start without it.
  const { moveToPostgres } = await import("../store/move.js");
  checkDataDirectory(data);
  const rows = await moveToPostgres(data, databaseUrl).catch((error) => {
    throw explainStoreFailure(error, data);
  });
  const tokenFile = rootTokenFile(data);
  const rootToken = existsSync(tokenFile)
    ? `the contents of ${tokenFile} (unless you already set it)`
    : "the value that it had";
  console.log(
    [
      `Moved to PostgreSQL. Projects: ${rows.Project}, skills: ${rows.Skill}, versions: ${rows.Version}, agents: ${rows.Agent}, tokens: ${rows.Token}.`,
      `The store in ${data} is unchanged.`,
      `Start each node with --database-url. To keep the root token, set SKILLWIRE_ADMIN_TOKEN to ${rootToken}.`,
      "If the server scanned a folder, name it with --skills-dir on one node.",
    ].join("\n"),
  );
}
