import { quote, refuse } from "../../errors/refusal.js";
import { describeSize, MiB } from "../../util/sizes.js";
import { whyLeftOut } from "../left-out.js";
import { PathTree } from "../path-tree.js";

const MAX_ENTRIES = 200_000;
const MAX_UNPACKED_BYTES = 2048 * MiB;
const MAX_NAME_BYTES = 32 * MiB;
const MODE = { type: 0o170000, folder: 0o040000, link: 0o120000 };

interface IndexEntry {
  name: string;
  mode: number;
  unpackedBytes: number;
  /** Its name, extra fields and comment. */
  nameBytes: number;
  /** The name's bytes, if they are not UTF-8 and the zip has no Unicode form of it. */
  legacyName?: Uint8Array | undefined;
}

/** A zip's entries as a tree, held to the limits as they are listed. It needs nothing of Node. */
export class ZipIndex<File> extends PathTree<File> {
  private readonly totals = { entries: 0, unpackedBytes: 0, nameBytes: 0 };
  private readonly guessed = new Set<File>();

  isNameGuessed(realPath: string): boolean {
    return this.guessed.has(this.file(realPath));
  }

  addEntry({ name, mode, unpackedBytes, nameBytes, legacyName }: IndexEntry, file: File): void {
    if (legacyName) {
      checkLegacyName(name, legacyName);
      this.guessed.add(file);
    }
    const { totals } = this;
    totals.unpackedBytes += unpackedBytes;
    totals.nameBytes += nameBytes;
    checkEntryCount(Math.max(++totals.entries, this.size));
    if (totals.unpackedBytes > MAX_UNPACKED_BYTES) over(`${describeSize(MAX_UNPACKED_BYTES)} unpacked`);
    if (totals.nameBytes > MAX_NAME_BYTES) over(`${describeSize(MAX_NAME_BYTES)} of names and comments`);
    const type = mode & MODE.type;
    if (!/[/\\]$/.test(name) && type !== MODE.folder) this.add(name, file, type === MODE.link);
  }
}

/** A word in code page 437, whose accented letters have these codes. */
const WORD = /[A-Za-z\x80-\x9a\xa0-\xa5\xe1]+/g;

/**
 * A zip does not say which code page its names are in. In the format's own, 437, a name is plain letters with a few
 * accents. A name in any other script comes out as symbols, or as at least half accents.
 */
function checkLegacyName(name: string, bytes: Uint8Array): void {
  if (name.split(/[/\\]/).some(whyLeftOut)) return;
  const accentsIn = (text: string) => text.replace(/\p{ASCII}/gu, "").length;
  const codes = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  if (accentsIn(codes.replace(WORD, (word) => (2 * accentsIn(word) < word.length ? "" : word))) === 0) return;
  refuse(
    "INVALID_INPUT",
    `The zip's names are not UTF-8 but in a legacy encoding, such as GBK or Shift-JIS, so one reads as ${quote(name)}. ` +
      "Unpack it on the system that made it, and import the folder or zip it again with UTF-8 names.",
  );
}

export function checkEntryCount(count: number): void {
  if (count > MAX_ENTRIES) over(`${MAX_ENTRIES} files and folders`);
}

function over(limit: string): never {
  return refuse("LIMIT_EXCEEDED", `The zip is over the limit of ${limit}. Split it.`);
}
