import { quote } from "../../errors/refusal.js";
import { limits } from "../limits.js";
import type { Warning } from "./files.js";
import { isNameTooLong } from "./paths.js";

/** Warnings are capped, since thousands of a skill's files may share one fault. */
const MOST_WARNINGS = 20;

/** Windows keeps these names for devices, in any case and with any extension. */
const DEVICE = /^(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[1-9¹²³]) *(?:\.|$)/i;
const FORBIDDEN_ON_WINDOWS = /[<>:"|?*]/;
/** macOS takes only characters that Unicode has assigned. */
const UNASSIGNED = /\p{Cn}/u;

/** Warns once of each file or folder that some system could not write, and of the skill's own folder. */
export function portabilityWarnings(skillName: string, files: readonly { path: string }[]): Warning[] {
  const code = "PATH_NOT_PORTABLE";
  const warnings = new Map<string, Warning>();
  const own = faultIn(skillName);
  if (own) warnings.set("", { code, message: `The skill's folder ${quote(skillName)} ${own}. Use another name.` });

  for (const { path } of files) {
    const names = path.split("/");
    for (const [depth, name] of names.entries()) {
      const fault = faultIn(name);
      if (!fault) continue;
      const place = names.slice(0, depth + 1).join("/");
      if (!warnings.has(place)) warnings.set(place, { code, message: `${quote(place)} ${fault}. Rename it.`, path });
      if (warnings.size === MOST_WARNINGS) return [...warnings.values()];
    }
  }
  return [...warnings.values()];
}

function faultIn(name: string): string | undefined {
  if (isNameTooLong(name)) return `has a name over ${limits.nameBytes} bytes, which most disks cannot hold`;
  if (DEVICE.test(name)) return "has a name that Windows keeps for a device";
  const forbidden = FORBIDDEN_ON_WINDOWS.exec(name)?.[0];
  if (forbidden) return `has ${quote(forbidden)} in its name, which Windows does not allow`;
  if (name.endsWith(".") || name.endsWith(" ")) return "ends in a dot or a space, which Windows drops";
  if (UNASSIGNED.test(name)) return "has a character that Unicode has not assigned, which macOS does not allow";
  return undefined;
}
