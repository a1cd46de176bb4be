import sortedIndex from "es-toolkit/compat/sortedIndex";

/** Where the replacements of one pass stand in its output, and where what they replaced stood in its input. */
type Pass = Record<"starts" | "ends" | "oldStarts" | "oldEnds", number[]>;

/** A text under a series of replacements, which can still say where each character came from. */
export class Rewritten {
  readonly #latestFirst: Pass[] = [];

  constructor(public text: string) {}

  /** A match for which `replacement` returns nothing is left alone. */
  replace(pattern: RegExp, replacement: (match: RegExpExecArray) => string | undefined): void {
    const pass: Pass = { starts: [], ends: [], oldStarts: [], oldEnds: [] };
    let [output, copied] = ["", 0];
    for (const match of this.text.matchAll(pattern)) {
      const added = replacement(match);
      if (added === undefined) continue;
      output += this.text.slice(copied, match.index) + added;
      copied = match.index + match[0].length;
      pass.starts.push(output.length - added.length);
      pass.ends.push(output.length);
      pass.oldStarts.push(match.index);
      pass.oldEnds.push(copied);
    }
    if (pass.starts.length === 0) return;
    this.text = output + this.text.slice(copied);
    this.#latestFirst.unshift(pass);
  }

  /** The part of the original that these characters came from. */
  origin(start: number, end: number): { start: number; end: number } {
    return { start: this.#trace(start, "first"), end: this.#trace(end - 1, "last") + 1 };
  }

  #trace(offset: number, side: "first" | "last"): number {
    return this.#latestFirst.reduce((at, { starts, ends, oldStarts, oldEnds }) => {
      const index = sortedIndex(starts, at + 1) - 1;
      const [end, oldEnd] = [ends[index] ?? 0, oldEnds[index] ?? 0];
      if (at >= end) return oldEnd + at - end;
      return side === "first" ? (oldStarts[index] ?? 0) : oldEnd - 1;
    }, offset);
  }
}
