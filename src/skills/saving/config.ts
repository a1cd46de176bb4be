import { isDeepStrictEqual } from "node:util";
import { quote, refuse } from "../../errors/refusal.js";
import { limits } from "../../format/limits.js";
import type { JsonObject } from "../../store/records.js";
import { checkSize } from "./save-input.js";

// A version's config is kept as JSON text.

const CONFIG_DEPTH = 64;

export const EMPTY_CONFIG = "{}";

/** Undefined if no config was given. */
export function parseConfig(config: JsonObject | null | undefined): string | undefined {
  return config ? serialise(config) : undefined;
}

export function sameConfig(a: string, b: string): boolean {
  return a === b || isDeepStrictEqual(JSON.parse(a), JSON.parse(b));
}

/** Merges three ways, one top-level key at a time. */
export function mergeConfig(sides: { base: string; ours: string; theirs: string }): string {
  const entriesOf = (json: string) => new Map(Object.entries(JSON.parse(json) as JsonObject));
  const [base, ours, merged] = [entriesOf(sides.base), entriesOf(sides.ours), entriesOf(sides.theirs)];
  for (const key of new Set([...base.keys(), ...ours.keys()])) {
    const [was, wanted, present] = [base.get(key), ours.get(key), merged.get(key)];
    if (isDeepStrictEqual(wanted, was) || isDeepStrictEqual(wanted, present)) continue;
    if (!isDeepStrictEqual(present, was)) {
      refuse(
        "MERGE_CONFLICT",
        `Both sides changed ${quote(key)} in config. Read the latest config, and set it again from there.`,
      );
    }
    merged.set(key, wanted);
  }
  return serialise(Object.fromEntries(merged));
}

function serialise(config: JsonObject): string {
  if (isDeeperThan(config, CONFIG_DEPTH)) refuse("LIMIT_EXCEEDED", `config may nest ${CONFIG_DEPTH} levels at most.`);
  const json = JSON.stringify(config);
  checkSize("config", json, limits.configBytes, "Put large data in a file under data/.");
  return json;
}

function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((child) => isDeeperThan(child, levels - 1));
}
