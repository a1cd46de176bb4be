// Files that stand in for others. Browsers load this file too, so it needs nothing of Node.
import { quote, refuse } from "../errors/refusal.js";

/** No link's text or git-LFS pointer is longer. */
export const STAND_IN_BYTES = 1024;

const LFS_POINTER =
  /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\n(?:ext-.*\r?\n)*oid sha256:[0-9a-f]{64}\r?\nsize \d+\s*$/;
/** Only a path that plainly starts as one may have spaces, or "Read guide.md" would count. */
const MARKDOWN_PATH = /^(?:(?:\.{0,2}|[a-z]:)[/\\].*|\S+)\.md$/i;

function smallText(bytes: Uint8Array): string {
  return bytes.length > STAND_IN_BYTES ? "" : new TextDecoder().decode(bytes);
}

/** Whether a SKILL.md is only a path, which is how git writes a link where it cannot make one. */
export function isOnlyPath(bytes: Uint8Array): boolean {
  return MARKDOWN_PATH.test(smallText(bytes).trim());
}

/** The path, if a file is one that climbs out of its folder and lacks the final newline that an editor would add. */
export function climbingPath(bytes: Uint8Array): string | undefined {
  return /^\.\.\/.+$/.exec(smallText(bytes))?.[0];
}

export function checkNotLfsPointer(path: string, bytes: Uint8Array): void {
  if (!LFS_POINTER.test(smallText(bytes))) return;
  const message = `${quote(path)} is a git-LFS pointer, not the file itself. Run "git lfs pull" in a checkout, and import that.`;
  refuse("INVALID_INPUT", message, { path });
}
