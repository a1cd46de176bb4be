import { hash } from "node:crypto";
import type { PromiseOrValue } from "../../util/promise-or-value.js";

export { SKILL_MD } from "./paths.js";

/** A file of a skill, without its bytes. */
export interface FileEntry {
  readonly path: string;
  readonly digest: string;
  readonly size: number;
  readonly executable: boolean;
  /** Starts with `#!`. Kept here so that listing files reads none of them. */
  readonly shebang: boolean;
}

/** A skill's files in path order, with the bytes (by digest) of those that may not be stored yet. */
export interface FileSet {
  readonly files: readonly FileEntry[];
  readonly blobs: ReadonlyMap<string, Buffer>;
}

export type ReadBytes = (file: FileEntry) => PromiseOrValue<Buffer>;

export interface Warning {
  code: string;
  message: string;
  path?: string;
  line?: number;
}

export function digestOf(content: Buffer | string): string {
  return `sha256:${hash("sha256", content)}`;
}

export function describeFile(path: string, bytes: Buffer, executable: boolean): FileEntry {
  const shebang = bytes.toString("latin1", 0, 2) === "#!";
  return { path, digest: digestOf(bytes), size: bytes.length, executable, shebang };
}

export function byPath(a: { path: string }, b: { path: string }): number {
  return a.path < b.path ? -1 : Number(a.path > b.path);
}

export function sameFile(a: FileEntry | undefined, b: FileEntry | undefined): boolean {
  return a?.path === b?.path && a?.digest === b?.digest && a?.executable === b?.executable;
}

export function sameFiles(a: readonly FileEntry[], b: readonly FileEntry[]): boolean {
  return a.length === b.length && a.every((file, index) => sameFile(file, b[index]));
}

/** Reads from the set's own bytes first, and from `stored` for the rest. */
export function readerOf({ blobs }: Pick<FileSet, "blobs">, stored: ReadBytes): ReadBytes {
  return (file) => blobs.get(file.digest) ?? stored(file);
}
