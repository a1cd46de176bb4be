import { quote, refuse } from "../../errors/refusal.js";
import { limits } from "../limits.js";
import type { FileEntry } from "./files.js";

// Browsers load this file, so it imports nothing of Node.
export const SKILL_MD = "SKILL.md";

/** Longer input is left untidied, so that it is refused before any work is spent on it. */
const LONGEST_INPUT = 16 * limits.pathBytes;

/** Includes the spellings that Windows opens as `.git`. */
const GIT_SEGMENT = /(?:^|\/)(?:\.git|git~1)[. ]*(?:[/:]|$)/i;
/** macOS can ignore these in a name. */
const INVISIBLE = /\p{Cf}/gu;

/** The form in which a path is kept and looked up. It may still be invalid. */
export function tidyPath(input: string): string {
  if (input.length > LONGEST_INPUT) return input;
  const segments = input.split(/[/\\]/).filter((segment) => segment !== "" && segment !== ".");
  const path = (/^[/\\]/.test(input) ? "/" : "") + segments.join("/");
  return /^skill\.md$/i.test(path) ? SKILL_MD : path;
}

/** The length of each name is left to `checkNewNames`, since a stored skill may have one that is too long. */
export function parsePath(input: string): string {
  const path = tidyPath(input);
  if (Buffer.byteLength(path) > limits.pathBytes) {
    refuse("LIMIT_EXCEEDED", `The path ${quote(input)} is over the limit of ${limits.pathBytes} bytes. Shorten it.`);
  }
  const details = { path: input.toWellFormed() };
  const fault = /[/\\]$/.test(input) ? "names a folder" : faultIn(path);
  if (fault) {
    const advice = `Give a file's path inside the skill, such as "reference/api.md".`;
    refuse("INVALID_PATH", `The path ${quote(input)} ${fault}. ${advice}`, details);
  }
  if (path.split("/").length > limits.pathDepth) {
    const message = `The path ${quote(input)} is over the limit of ${limits.pathDepth} levels. Use fewer folders.`;
    refuse("LIMIT_EXCEEDED", message, details);
  }
  return path;
}

/** Whether a name, or a whole path, has more bytes than one name may. */
export function isNameTooLong(name: string): boolean {
  // A UTF-16 unit is three bytes at most, so most names need no counting.
  return 3 * name.length > limits.nameBytes && Buffer.byteLength(name) > limits.nameBytes;
}

function checkNameLengths(path: string): void {
  const name = path.split("/").find(isNameTooLong);
  if (name === undefined) return;
  const message = `The path ${quote(path)} has a name of ${Buffer.byteLength(name)} bytes, over the limit of ${limits.nameBytes} for a file or folder. Shorten it.`;
  refuse("LIMIT_EXCEEDED", message, { path });
}

/** Refuses a name that is too long, unless the files from `before` have that path too. */
export function checkNewNames(files: readonly { path: string }[], before: readonly { path: string }[] = []): void {
  const longPaths = (entries: readonly { path: string }[]) => entries.map(({ path }) => path).filter(isNameTooLong);
  const stored = new Set(longPaths(before));
  for (const path of longPaths(files)) if (!stored.has(path)) checkNameLengths(path);
}

function faultIn(path: string): string | undefined {
  if (path === "") return "is empty";
  if (path.startsWith("/")) return "is absolute";
  if (/^[a-z]:/i.test(path)) return "starts with a drive letter";
  if (/(?:^|\/)\.\. *(?:\/|$)/.test(path)) return 'has a ".." segment';
  if (/\p{Cc}/u.test(path)) return "has a control character";
  if (!path.isWellFormed()) return "has half a surrogate pair";
  if (GIT_SEGMENT.test(path.replace(INVISIBLE, ""))) return 'has a ".git" segment';
  return undefined;
}

/** Goes through upper case first, because some letters have two lower-case forms, such as σ and ς. */
function foldPath(path: string): string {
  return path.normalize("NFD").toUpperCase().toLowerCase();
}

/** Refuses paths that could not all be written to one folder on every system. */
export function checkPathConflicts(paths: Iterable<string>): void {
  const byFolded = new Map<string, string>();
  for (const path of paths) {
    const folded = foldPath(path);
    const twin = byFolded.get(folded);
    if (twin === path) refuse("PATH_CONFLICT", `${quote(path)} is given twice. Keep one.`, { path });
    if (twin !== undefined) {
      const message = `${quote(twin)} and ${quote(path)} differ only in case or Unicode form, so some systems would see one file. Rename or delete one.`;
      refuse("PATH_CONFLICT", message, { path });
    }
    byFolded.set(folded, path);
  }
  for (const [folded, inside] of byFolded) {
    for (let slash = folded.indexOf("/"); slash >= 0; slash = folded.indexOf("/", slash + 1)) {
      const path = byFolded.get(folded.slice(0, slash));
      if (path === undefined) continue;
      const message = `${quote(path)} would be both a file and a folder holding ${quote(inside)}. Rename or delete one.`;
      refuse("PATH_CONFLICT", message, { path });
    }
  }
}

const composedPaths = new WeakMap<readonly FileEntry[], Map<string, FileEntry>>();

/** Falls back on another Unicode form, since a name made on a Mac looks the same as the one a caller types. */
export function findFile(files: readonly FileEntry[], path: string): FileEntry | undefined {
  if (path.length > LONGEST_INPUT) return undefined;
  const tidy = tidyPath(path);
  const exact = files.find((file) => file.path === tidy);
  if (exact) return exact;
  const byComposed = composedPaths.get(files) ?? new Map(files.map((file) => [file.path.normalize(), file]));
  composedPaths.set(files, byComposed);
  return byComposed.get(tidy.normalize());
}
