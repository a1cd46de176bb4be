import sortedIndex from "es-toolkit/compat/sortedIndex";
import type { Excerpt } from "../../errors/refusal.js";
import { decodeText } from "../../util/text.js";
import { Lines } from "./lines.js";

export interface PortFile {
  path: string;
  bytes: Uint8Array;
}

/** Four times the largest source. What lies past it is not read, so it can only be reported as missing. */
const MOST_CHARACTERS = 8 * 1024 * 1024;
const BULKY_BYTES = 256 * 1024;
const MARGIN = 200;
const LONGEST_EXCERPT = 2000;

/** The text files of a port, taken together as one text. */
export class Port {
  readonly lines: Lines;
  readonly #paths: string[] = [];
  readonly #starts: number[] = [];

  constructor(files: readonly PortFile[]) {
    let text = "";
    for (const { path, bytes } of files.toSorted(likeliestFirst)) {
      if (text.length >= MOST_CHARACTERS) break;
      const content = decodeText(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
      if (content === null || content.includes("\0")) continue;
      this.#paths.push(path);
      this.#starts.push(text.length);
      text += `${content.slice(0, MOST_CHARACTERS - text.length)}\n\n`;
    }
    this.lines = new Lines(text);
  }

  /** The lines that hold these characters, or their near part if they are long. */
  excerpt(start: number, end: number): Excerpt {
    const { lines } = this;
    const file = sortedIndex(this.#starts, start + 1) - 1;
    const line = lines.lineOf(start);
    const from = Math.max(lines.start(line), start - MARGIN);
    const fileEnd = (this.#starts[file + 1] ?? lines.text.length) - 2;
    const to = Math.min(lines.end(lines.lineOf(end)), end + MARGIN, from + LONGEST_EXCERPT, fileEnd);
    return {
      path: this.#paths[file] ?? "",
      line: line - lines.lineOf(this.#starts[file] ?? 0) + 1,
      text: lines.text.slice(from, to).toWellFormed(),
    };
  }
}

const inReadingOrder = new Intl.Collator("en", { numeric: true }).compare;

function likeliestFirst(a: PortFile, b: PortFile): number {
  const rank = ({ path }: PortFile) => (path === "SKILL.md" ? 0 : /\.md$/i.test(path) ? 1 : 2);
  const bulk = ({ bytes }: PortFile) => Math.floor(bytes.length / BULKY_BYTES);
  return rank(a) - rank(b) || bulk(a) - bulk(b) || inReadingOrder(a.path, b.path);
}
