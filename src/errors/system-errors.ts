import { constants } from "node:os";
import { getSystemErrorMap } from "node:util";
import { connectionFailure } from "./connection-failures.js";

/** Node adds these to an error from the operating system, as far as the failed call had them. */
interface SystemError extends NodeJS.ErrnoException {
  dest?: string;
  hostname?: string;
  address?: string;
  port?: number;
}

const CHECK_PERMISSIONS = "Check its owner and permissions, and those of the folders above it.";
const CLOSE_FILES = "Close other programs, or raise the limit with ulimit -n.";

const ADVICE: Record<string, string> = {
  ENOENT: "Check the path.",
  EACCES: CHECK_PERMISSIONS,
  EPERM: "Check its owner and permissions, and that no other program has it open.",
  EROFS: "Choose a place that can be written to.",
  ENOSPC: "Free some space, and try again.",
  EDQUOT: "Free some space, and try again.",
  EFBIG: "Raise the limit on file sizes (ulimit -f), or use another disk.",
  ENOTDIR: "Move the file that is in the way, or choose another path.",
  EISDIR: "Move the folder away, or choose another path.",
  EEXIST: "Move it away, or choose another path.",
  ENOTEMPTY: "Move it away, or choose another path.",
  ENAMETOOLONG: "Use a shorter name or path.",
  ELOOP: "Repair the links on that path.",
  EBUSY: "Close the program that is using it, and try again.",
  EMFILE: CLOSE_FILES,
  ENFILE: CLOSE_FILES,
  EXDEV: "Keep both on one disk.",
  EIO: "Check the disk, and try again.",
};

const VERBS: Record<string, string> = {
  open: "open",
  read: "read",
  scandir: "list",
  write: "write to",
  fsync: "write to",
  mkdir: "make the folder",
  mkdtemp: "make the folder",
  rename: "move",
  copyfile: "copy",
  unlink: "delete",
  rmdir: "delete",
  rm: "delete",
  watch: "watch",
  connect: "connect to",
};

/** Whether the error comes from the operating system or a connection, so that its own message is not for users. */
export function isSystemError(error: unknown): boolean {
  return Boolean((Object(error) as SystemError).syscall || connectionFailure(error));
}

/** A file system error in words, without the server's own paths that its message holds. */
export function describeFailure(error: unknown): string {
  const { syscall, message = String(error) }: SystemError = Object(error);
  if (!syscall) return message;
  const code = codeOf(error);
  if (code === "EDQUOT") return "disk quota exceeded";
  return [...getSystemErrorMap().values()].find(([name]) => name === code)?.[1] ?? "the system gave no reason";
}

/** Node has no name for a spent quota, and puts a prefix on the codes of the checks that it makes itself. */
function codeOf(error: unknown): string {
  const { errno, code = "" }: SystemError = Object(error);
  return errno === -constants.errno.EDQUOT ? "EDQUOT" : code.replace(/^ERR_FS_/, "");
}

/**
 * What went wrong with which path or address, and what to do. An error that is not the system's keeps its message.
 * `subject` is what the user knows the place as. Give it where the error names none, as when writing to an open file,
 * or names a temporary one.
 */
export function explainError(error: unknown, subject?: string): string {
  // When every address of a host fails, Node gathers the failures under an error with no message.
  if (error instanceof AggregateError && !error.message) return explainError(error.errors[0], subject);
  const failure: SystemError = Object(error);
  const { syscall, path, dest, message = String(error) } = failure;
  const code = codeOf(error);

  const connection = connectionFailure(error);
  if (connection && !path) {
    return `Cannot reach ${subject ?? addressOf(failure) ?? "the server"}: ${connection.reason}. ${connection.advice}`;
  }
  if (!syscall) return message;
  if (syscall === "uv_cwd") return "The current folder has been deleted or cannot be read. Change to another.";
  if (syscall === "watch" && code === "ENOSPC") {
    return `Cannot watch ${subject ?? path}: too many folders are being watched. Raise fs.inotify.max_user_watches.`;
  }
  const place = subject ?? (dest ? `${path} to ${dest}` : path) ?? addressOf(failure) ?? "a file";
  const advice = ADVICE[code] ?? "Check it, and try again.";
  return `Cannot ${VERBS[syscall] ?? "use"} ${place}: ${describeFailure(error)}. ${advice}`;
}

function addressOf({ hostname, address, port }: SystemError): string | undefined {
  const host = hostname ?? address;
  return host && port ? `${host} port ${port}` : host;
}
