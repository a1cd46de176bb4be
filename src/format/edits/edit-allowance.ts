import { refuse } from "../../errors/refusal.js";
import { describeSize } from "../../util/sizes.js";
import { limits } from "../limits.js";

/** The work that one call's edits may do between them. Each edit rewrites its file, so their number alone bounds little. */
export class EditAllowance {
  #bytes = 0;
  #matches = 0;

  get exceeded(): boolean {
    return this.#bytes > limits.rewrittenBytesPerCall || this.#matches > limits.matchesPerCall;
  }

  spend(path: string, { bytes = 0, matches = 0 }): void {
    this.#bytes += bytes;
    this.#matches += matches;
    if (!this.exceeded) return;
    const excess =
      this.#matches > limits.matchesPerCall
        ? `replace more than the limit of ${limits.matchesPerCall.toLocaleString("en")} matches`
        : `rewrite more than the limit of ${describeSize(limits.rewrittenBytesPerCall)}, counting a file's size for each edit`;
    refuse("LIMIT_EXCEEDED", `The edits would ${excess}. Send them in several calls, or use fileChanges.`, { path });
  }
}
