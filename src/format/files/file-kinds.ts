import { quote } from "../../errors/refusal.js";
import { type FileEntry, SKILL_MD, type Warning } from "./files.js";

export type FileKind = "CONTRACT" | "REFERENCE" | "DATA" | "OTHER";

const SCRIPT_EXTENSION = /\.(?:sh|bash|zsh|fish|ps1|bat|cmd|py|[cm]?[jt]s|rb|pl|php|lua|r)$/i;
const SCRIPT_FOLDER = /^(?:data|scripts)\//i;

export function kindOf(path: string): FileKind {
  if (path === SKILL_MD) return "CONTRACT";
  if (/^references?\//i.test(path)) return "REFERENCE";
  return /^(?:data|scripts|assets)\//i.test(path) ? "DATA" : "OTHER";
}

export function isRunnable({ path, executable, shebang }: FileEntry): boolean {
  return executable || shebang || (SCRIPT_FOLDER.test(path) && SCRIPT_EXTENSION.test(path));
}

/** Wider than `isRunnable`: a command can hand any of these to an interpreter, wherever it lies. */
export function isScript(file: FileEntry): boolean {
  const isDocument = /\.(?:md|txt)$/i.test(file.path);
  return file.shebang || SCRIPT_EXTENSION.test(file.path) || (file.executable && !isDocument);
}

/** The executable bit alone draws no warning: some file systems set it on every document. */
export function placementWarnings(files: readonly FileEntry[]): Warning[] {
  return files
    .filter(({ path, shebang }) => kindOf(path) === "REFERENCE" && (shebang || SCRIPT_EXTENSION.test(path)))
    .map(({ path }) => ({
      code: "SCRIPT_IN_REFERENCE",
      message: `${quote(path)} is a script among the documents an agent reads. If it is meant to be run, it belongs in data/.`,
      path,
    }));
}
