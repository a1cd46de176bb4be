import { quote } from "../../errors/refusal.js";
import { whyLeftOut } from "../../folder/left-out.js";
import type { FileEntry } from "../../format/files/files.js";

export interface ListedFile extends Pick<FileEntry, "path" | "size" | "digest" | "executable"> {
  /** Of a local file. It differs from `digest` if the file was read in other line endings than it has. */
  digestOnDisk?: string;
}

/** One version of one skill, without its bytes. */
export interface Listing {
  skillId: string;
  number: number;
  files: readonly ListedFile[];
}

/** One path's state on two sides. Undefined: no such file. */
export interface Difference {
  path: string;
  before: ListedFile | undefined;
  after: ListedFile | undefined;
}

export function differences(before: readonly ListedFile[], after: readonly ListedFile[]): Difference[] {
  const old = new Map(before.map((file) => [file.path, file]));
  const now = new Map(after.map((file) => [file.path, file]));
  return [...new Set([...old.keys(), ...now.keys()])]
    .map((path) => ({ path, before: old.get(path), after: now.get(path) }))
    .filter(({ before, after }) => before?.digest !== after?.digest || before?.executable !== after?.executable);
}

export function alike(a: readonly ListedFile[], b: readonly ListedFile[]): boolean {
  return a.length === b.length && differences(a, b).length === 0;
}

/** Numbers alone prove nothing: a store restored from a backup gives them out again. */
export function sameVersion(a: Listing | undefined, b: Listing | undefined): boolean {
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

/** The paths that scans leave out belong to the folder's user. */
export function takesPart({ path }: ListedFile): boolean {
  return !path.split("/").some(whyLeftOut);
}
