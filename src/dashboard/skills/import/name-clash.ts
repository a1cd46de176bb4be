import type { Result } from "./upload.js";

/** The server ends this one kind of conflict with the command's flags, for which the dialog has controls. */
const WAYS_OUT = / To keep both, import with --prefix\. To replace it, import with --take-over\./;
const OWNER = /belongs to another origin, ("(?:[^"\\]|\\.)*")/;

/** Whether the folder wants the name of a skill that is not its own. */
export function isNameClash({ outcome, message }: Result): boolean {
  return outcome === "CONFLICT" && WAYS_OUT.test(message ?? "");
}

/** The origin that has the name, if one does. */
export function ownerOf({ message }: Result): string | undefined {
  const quoted = OWNER.exec(message ?? "")?.[1];
  return quoted && JSON.parse(quoted);
}

export function withoutFlags(message: string): string {
  return message.replace(WAYS_OUT, "");
}
