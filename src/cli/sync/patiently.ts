import { setTimeout as pause } from "node:timers/promises";
import { SkillwireError } from "../../client/skillwire-error.js";
import { explainError } from "../../errors/system-errors.js";
import { warn } from "../shared/output.js";

const RETRY_MS = 500;
const FATAL = ["UNAUTHENTICATED", "FORBIDDEN", "INVALID_INPUT"];
const PASSING = ["ENOSPC", "EDQUOT", "EMFILE", "ENFILE", "EBUSY", "EIO"];

/** Tries until the work is done, or fails in a way that waiting cannot mend. Each trouble is said once until `recovered`. */
export async function patiently<T>(work: (recovered: () => void) => Promise<T>): Promise<T> {
  for (let said = ""; ; await pause(RETRY_MS * (1 + Math.random()))) {
    try {
      return await work(() => (said = ""));
    } catch (error) {
      const { code = "" } = error as NodeJS.ErrnoException;
      if (error instanceof SkillwireError ? FATAL.includes(code) : !PASSING.includes(code)) throw error;
      if (said !== code) warn(`${explainError(error)} Trying again.`);
      said = code;
    }
  }
}
