import { createHash } from "node:crypto";
import { sumBy } from "es-toolkit/math";
import { type Splice, spliceBetween } from "../protocol/splices.js";
import { contentCache, remember } from "../util/content-cache.js";
import { countCodePoints } from "../util/text.js";

let serials = 0;

/** A stretch of a block, measured once and shared by every agent that has it. */
export class Part {
  readonly serial = ++serials;
  readonly bytes: number;
  readonly characters: number;
  #encoded: Buffer | undefined;

  /** Parts in the same `slot` are revisions of one another. */
  constructor(
    readonly slot: string,
    readonly text: string,
  ) {
    this.bytes = Buffer.byteLength(text);
    this.characters = countCodePoints(text);
  }

  get encoded(): Buffer {
    this.#encoded ??= Buffer.from(this.text);
    return this.#encoded;
  }

  /** The most memory that it can take. */
  get footprint(): number {
    return 2 * this.text.length + this.bytes;
  }
}

export const blockDescriptions = {
  skills: "The skills that you can load. Check it before starting a task, and load the ones that apply.",
  loaded_skills:
    "The full instructions of the skills that you have loaded. Follow them, and unload each when you have finished with it.",
};

export type BlockLabel = keyof typeof blockDescriptions;

const digests = contentCache<string>(4, (digest) => digest.length);
const partSplices = contentCache<Splice[]>(16, (splices) => sumBy(splices, ({ insert }) => 2 * insert.length + 50));

/** A memory block. It is kept as parts, so that splices and sizes never need the whole text put together. */
export class Block {
  #key: string | undefined;

  constructor(
    readonly label: BlockLabel,
    readonly parts: readonly Part[],
    readonly limit: number,
  ) {}

  /** Equal keys mean equal values. */
  get key(): string {
    this.#key ??= this.parts.map(({ serial }) => serial).join();
    return this.#key;
  }

  get value(): string {
    return this.parts.map(({ text }) => text).join("");
  }

  get bytes(): number {
    return sumBy(this.parts, ({ bytes }) => bytes);
  }

  get characters(): number {
    return sumBy(this.parts, ({ characters }) => characters);
  }

  get overLimit(): boolean {
    return this.characters > this.limit;
  }

  get digest(): string {
    return remember(digests, this.key, () => {
      const hash = createHash("sha256");
      for (const { encoded } of this.parts) hash.update(encoded);
      return `sha256:${hash.digest("hex")}`;
    });
  }

  readsLike(other: Block): boolean {
    if (this === other) return true;
    return (
      this.parts.length === other.parts.length &&
      this.parts.every((part, index) => part.text === other.parts[index]?.text) &&
      (this.limit === other.limit || this.overLimit === other.overLimit)
    );
  }

  /** The splices that turn an earlier block's value, or the empty string, into this one's. */
  splicesFrom(earlier: Block | undefined): Splice[] {
    const old = earlier?.parts ?? [];
    const splices: Splice[] = [];
    let byteOffset = 0;
    let next = 0;
    const dropUpTo = (end: number) => {
      splices.push({ byteOffset, removeBytes: sumBy(old.slice(next, end), ({ bytes }) => bytes), insert: "" });
    };

    for (const part of this.parts) {
      // Nearly always the very next one, so looking ahead costs little.
      let place = next;
      while (place < old.length && old[place]?.slot !== part.slot) place++;
      const before = old[place];
      if (before) {
        if (place > next) dropUpTo(place);
        next = place + 1;
        for (const splice of revise(before, part))
          splices.push({ ...splice, byteOffset: byteOffset + splice.byteOffset });
      } else {
        splices.push({ byteOffset, removeBytes: 0, insert: part.text });
      }
      byteOffset += part.bytes;
    }
    if (old.length > next) dropUpTo(old.length);
    return splices;
  }
}

function revise(before: Part, after: Part): readonly Splice[] {
  if (before === after) return [];
  return remember(partSplices, `${before.serial} ${after.serial}`, () => spliceBetween(before.text, after.text));
}
