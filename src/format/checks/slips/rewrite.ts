import { once } from "es-toolkit/function";
import { type Lines, trimChange, wholeChange } from "../../diff/line-diff.js";
import { CODE_FENCE } from "../../skill-md/first-paragraph.js";

export interface TextChange {
  path: string;
  before: Buffer;
  after: Buffer;
}

/** The lines, trimmed, that all of a save's changed files hold. */
interface SaveLines {
  before(): Set<string>;
  after(): Set<string>;
}

/** One text file's change, as lines. Nothing is worked out until a check asks for it. */
export class Rewrite {
  readonly text: string;
  readonly lines = once(() => this.text.split("\n"));
  readonly oldLines = once(() => this.file.before.toString().split("\n"));

  /** Whether each line is part of a fenced code block. */
  readonly fenced = once(() => {
    let open: string | undefined;
    return this.lines().map((line) => {
      const fence = CODE_FENCE.exec(line.trimStart())?.[0];
      if (open && fence?.startsWith(open)) open = undefined;
      else open ??= fence;
      return open !== undefined;
    });
  });

  private constructor(
    readonly file: TextChange,
    private readonly save: SaveLines,
  ) {
    this.text = file.after.toString();
  }

  static allOf(files: readonly TextChange[]): Rewrite[] {
    const gather = (linesOf: (rewrite: Rewrite) => string[]) =>
      once(() => {
        const all = new Set<string>();
        for (const rewrite of rewrites) for (const line of linesOf(rewrite)) all.add(line.trim());
        return all;
      });
    const save = { before: gather(({ oldLines }) => oldLines()), after: gather(({ lines }) => lines()) };
    const rewrites: Rewrite[] = files.map((file) => new Rewrite(file, save));
    return rewrites;
  }

  get isProse(): boolean {
    return /\.(?:md|mdx|markdown|txt|rst)$/i.test(this.file.path);
  }

  /** A line that moved from another file is not new. */
  isNew(line: string): boolean {
    return !this.save.before().has(line.trim());
  }

  /** Whether the skill had this line, and the save neither keeps it nor moves it. */
  isLost(line: string): boolean {
    return !this.isNew(line) && !this.save.after().has(line.trim());
  }
}

/** From 1, in `after`. */
export function firstChangedLine(before: Lines, after: Lines): number {
  return Math.max(1, Math.min(trimChange(before, after, wholeChange(before, after)).afterStart + 1, after.count));
}
