import { constants, lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { quote } from "../../errors/refusal.js";
import { isTemporary, isVirtualEnvironment, whyLeftOut } from "../../folder/left-out.js";
import { checkFileCount, checkFileSize, checkSkillSize } from "../../format/files/check-files.js";
import { describeFile, digestOf, type FileEntry } from "../../format/files/files.js";
import { withLineEndingsOf } from "../../format/files/line-endings.js";
import { type ListedFile, parentsOf } from "./listed-version.js";

export const THEIR_COPY = ".server-copy";
export const THEY_DELETED = ".server-deleted";
/** Ends the name of an edited SKILL.md while the server does not offer its skill, so that no agent loads it. */
export const PARKED = ".local-edit";

const LINE_ENDINGS = [Buffer.from("\n"), Buffer.from("\r\n")];

export interface LocalFolder {
  /** The files that were asked for, in the skill's own line endings. */
  files: (FileEntry & ListedFile)[];
  blobs: Map<string, Buffer>;
  /** The paths of the other files, which are not read. */
  others: string[];
  /** The server's side of each conflict that is not settled yet. */
  unsettled: string[];
}

/** A path to read, with a digest that it may well have. */
export type Expected = Pick<ListedFile, "path"> & Partial<ListedFile>;

interface ReadOptions {
  /** By path, the bytes whose line endings an edited file is to be read in. */
  models?: ReadonlyMap<string, Buffer>;
  /** Is told of each folder before it is listed. */
  enter?: (prefix: string) => void;
}

/** Reads the `expected` files and lists the rest, through no link. */
export function readLocalFolder(
  folder: string,
  expected: readonly Expected[],
  { models, enter }: ReadOptions = {},
): LocalFolder {
  const local: LocalFolder = { files: [], blobs: new Map(), others: [], unsettled: [] };
  const byPath = new Map<string, Expected[]>();
  for (const file of expected) byPath.set(file.path, [...(byPath.get(file.path) ?? []), file]);
  const expectedFolders = new Set(expected.flatMap(({ path }) => parentsOf(path)));
  let total = 0;

  function read(path: string, forms: Expected[]): void {
    const { size, mode } = lstatSync(join(folder, path));
    total += size;
    checkFileSize(path, size);
    checkSkillSize(total);
    let bytes: Buffer = readFileSync(join(folder, path));
    // Windows keeps no executable bit.
    const executable = Boolean(process.platform === "win32" ? forms[0]?.executable : mode & constants.S_IXUSR);
    let file: FileEntry & ListedFile = describeFile(path, bytes, executable);
    const isExpected = (digest: string) => forms.some((form) => form.digest === digest);
    if (!isExpected(file.digest)) {
      const model = models?.get(path);
      bytes =
        inEachLineEnding(bytes).find((form) => isExpected(digestOf(form))) ??
        (model ? withLineEndingsOf(model, bytes) : bytes);
      file = { ...describeFile(path, bytes, executable), digestOnDisk: file.digest };
    }
    checkFileCount(local.files.push(file));
    local.blobs.set(file.digest, bytes);
  }

  function walk(prefix: string): void {
    enter?.(prefix);
    const entries = readdirSync(join(folder, prefix), { withFileTypes: true });
    const belongsToSkill = prefix === "" || expectedFolders.has(prefix.slice(0, -1));
    if (!belongsToSkill && isVirtualEnvironment((held) => entries.some(({ name }) => name === held))) return;
    for (const entry of entries) {
      const { name } = entry;
      const path = prefix + name;
      const forms = byPath.get(path);
      if (whyLeftOut(name)) continue;
      if (entry.isDirectory()) walk(`${path}/`);
      else if (!entry.isFile()) {
        // Passing over it would look like deleting what it stands in for.
        if (forms || expectedFolders.has(path)) refuseLink(path);
      } else if (forms) read(path, forms);
      else if (name.endsWith(THEIR_COPY) || name.endsWith(THEY_DELETED)) local.unsettled.push(path);
      else if (!isTemporary(name) && !name.endsWith(PARKED)) local.others.push(path);
    }
  }

  walk("");
  return local;
}

/** The digests that these bytes may have on the server, given that a checkout can change line endings. */
export function digestsOf(bytes: Buffer): string[] {
  return [...new Set([bytes, ...inEachLineEnding(bytes)])].map(digestOf);
}

function inEachLineEnding(bytes: Buffer): Buffer[] {
  return LINE_ENDINGS.map((ending) => withLineEndingsOf(ending, bytes));
}

function refuseLink(link: string): never {
  throw new Error(`Left alone: ${quote(link)} is a link or a special file, which sync never follows. Replace it.`);
}
