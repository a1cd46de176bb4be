import { existsSync } from "node:fs";
import { checkDataDirectory, rootTokenFile } from "../folder/local-server.js";
import { explainStoreFailure } from "../server/store-failure.js";
import { moveToPostgres } from "../store/move.js";

export async function move({ data, databaseUrl }: { data: string; databaseUrl: string }): Promise<void> {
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
