import { sha256 } from "@noble/hashes/sha2";
import { bytesToHex } from "@noble/hashes/utils";
import { applySplices } from "../protocol/apply-splices.js";
import type { MemoryChangedSubscription } from "./operations.generated.js";

export type MemoryUpdate = MemoryChangedSubscription["memoryChanged"];

/** The two blocks of text for a prompt. */
export interface Memory {
  readonly skills: string;
  readonly loaded_skills: string;
}

/** A memory whose every block matched its digest. */
export interface HeldMemory {
  cursor: string;
  memory: Memory;
  digests: ReadonlyMap<string, string>;
}

export const NO_MEMORY: HeldMemory = { cursor: "", memory: { skills: "", loaded_skills: "" }, digests: new Map() };

/** Applies the whole update, or throws. Text that did not change keeps its `memory` object. */
export function applyUpdate(held: HeldMemory, { cursor, initial, blocks }: MemoryUpdate): HeldMemory {
  const memory = { ...(initial ? NO_MEMORY : held).memory };
  const digests = new Map(held.digests);
  for (const { label, digest, splices } of blocks) {
    if (label !== "skills" && label !== "loaded_skills") continue;
    memory[label] = applySplices(memory[label], splices);
    // Pages served over plain HTTP have no crypto.subtle.
    if (digest !== `sha256:${bytesToHex(sha256(memory[label]))}`) {
      throw new Error(`The ${label} block does not match its digest.`);
    }
    digests.set(label, digest);
  }
  return { cursor, digests, memory: hasDigests(held, blocks) ? held.memory : Object.freeze(memory) };
}

export function hasDigests(held: HeldMemory, blocks: readonly { label: string; digest: string }[]): boolean {
  return blocks.every(({ label, digest }) => held.digests.get(label) === digest);
}
