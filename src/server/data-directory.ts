import { chmodSync, existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { newSecret } from "../access/secrets.js";
import { checkDataDirectory, readDataFile, rootTokenFile, writeDataFile } from "../folder/local-server.js";

export function prepareDataDirectory(directory: string): void {
  checkDataDirectory(directory);
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  // A folder that holds other things is not ours to hide or to lock. The files that we put in it are private anyway.
  if (readdirSync(directory).length > 0) return;
  chmodSync(directory, 0o700);
  writeDataFile(join(directory, ".gitignore"), "*\n");
}

/** Reads the root token, generating it at first start. */
export function ensureRootToken(directory: string): string {
  const file = rootTokenFile(directory);
  if (!existsSync(file)) writeDataFile(file, `${newSecret()}\n`);
  const token = readDataFile(file).trim();
  if (!token) throw new Error(`${file} is empty. Delete it to have a new token made.`);
  return token;
}
