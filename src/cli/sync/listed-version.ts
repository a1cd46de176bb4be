import { quote } from "../../errors/refusal.js";
import { whyLeftOut } from "../../folder/left-out.js";
import { changedFiles } from "../../format/diff/diff.js";
import { byPath, type FileEntry } from "../../format/files/files.js";

export interface ListedFile extends Pick<FileEntry, "path" | "size" | "digest" | "executable"> {
  /** Of a local file. It differs from `digest` if the file was read in other line endings than it has. */
  digestOnDisk?: string;
}

/** One version of one skill, without its bytes. */
export interface ListedVersion {
  skillId: string;
  number: number;
  files: readonly ListedFile[];
}

/** One path's state on two sides. A side that has no such file is absent. */
export interface Change {
  path: string;
  before?: ListedFile;
  after?: ListedFile;
}

/** `changedFiles`, for lists in any order. It reads no field that a listed file lacks. */
export function changesBetween(before: readonly ListedFile[], after: readonly ListedFile[]): Change[] {
  const inOrder = (files: readonly ListedFile[]) =>
    [...new Map(files.map((file) => [file.path, file as FileEntry])).values()].sort(byPath);
  return changedFiles(inOrder(before), inOrder(after));
}

/** The files of `after` that `before` lacks, or has in another form. */
export function filesGained(before: readonly ListedFile[], after: readonly ListedFile[]): ListedFile[] {
  return changesBetween(before, after).flatMap((change) => change.after ?? []);
}

export function alike(a: readonly ListedFile[], b: readonly ListedFile[]): boolean {
  return a.length === b.length && changesBetween(a, b).length === 0;
}

/** Numbers alone prove nothing: a store restored from a backup gives them out again. */
export function sameVersion(a: ListedVersion | undefined, b: ListedVersion | undefined): boolean {
  return !!a && !!b && a.skillId === b.skillId && a.number === b.number && alike(a.files, b.files);
}

export function fileAt<File extends { path: string }>(files: readonly File[], path: string): File | undefined {
  return files.find((file) => file.path === path);
}

/** Whether `files` has these bytes at this path. */
export function sameContent({ path, digest }: ListedFile, files: readonly ListedFile[]): boolean {
  return fileAt(files, path)?.digest === digest;
}

export function wrongBytes(path: string): Error {
  return new Error(`The server sent other bytes for ${quote(path)} than it listed.`);
}

/** Outermost first. */
export function parentsOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** Tells whether a file is where one of `files` needs a folder, or needs a folder where one of them is. */
export function obstructs(files: readonly { path: string }[]): (path: string) => boolean {
  const paths = new Set(files.map(({ path }) => path));
  const folders = new Set([...paths].flatMap(parentsOf));
  return (path) => folders.has(path) || parentsOf(path).some((parent) => paths.has(parent));
}

/** Sync neither writes nor sends a path that an import would leave out, such as one in .git or node_modules. */
export function takesPart({ path }: ListedFile): boolean {
  return !path.split("/").some(whyLeftOut);
}
