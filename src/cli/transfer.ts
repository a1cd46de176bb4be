import { type ApiOptions, apiCommand } from "./connect.js";
import type { ImportOptions } from "./transfer/import.js";

export const importCommand = apiCommand("import")
  .description("import a skill's folder, a tree of them or a zip, never undoing a save")
  .argument("<path>", "a folder or a zip")
  .option("--dry-run", "say what would happen, and write nothing")
  .option("-m, --message <text>", "the summary of each version that is saved")
  .option("--label <label>", "put this label on what was imported (maintainers)")
  .option("--prune", "archive this origin's skills that are gone")
  .optionsGroup("Where skills belong:")
  .option("--origin <name>", "this repository or folder; without it, the git remote, or else where the folder is")
  .option("--prefix <text>", "start the name of each new skill with this")
  .option("--take-over", "replace skills that belong to another origin, or to none")
  .optionsGroup("What is sent:")
  .option("--add", "in a git checkout, also send new files that git does not track")
  .option("--follow-links", "follow links from inside a skill to outside the tree")
  .action(async (path: string, options: ImportOptions) =>
    (await import("./transfer/import.js")).runImport(path, options),
  );

export const exportCommand = apiCommand("export")
  .description("write skills' latest files to DIR/NAME/, or to a zip")
  .argument("<dir>", "the folder to write into; with --zip, the file, or a folder for skills.zip")
  .argument("[ids...]", "the skills; without any, the project's and your own")
  .option("--zip", "write one zip")
  .option("--force", "overwrite files that differ")
  .action(async (target: string, ids: string[], options: ApiOptions & { zip?: boolean; force?: boolean }) =>
    (await import("./transfer/export.js")).runExport(target, ids, options),
  );
