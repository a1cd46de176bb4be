import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "./cleanup.js";

export const DAY_MS = 86_400_000;

/** Give a server `env`, and `set` then says how far ahead its clock is. */
export function wrongClock(aheadMs = 0) {
  const file = join(temporaryFolder(), "ahead-ms");
  const set = (milliseconds: number) => {
    writeFileSync(`${file}.new`, String(milliseconds));
    renameSync(`${file}.new`, file);
  };
  set(aheadMs);
  const preload = new URL("wrong-clock-preload.js", import.meta.url).href;
  return { set, env: { NODE_OPTIONS: `--import ${preload}`, WRONG_CLOCK_FILE: file } };
}
