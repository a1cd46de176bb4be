import { LRUCache } from "lru-cache";
import { MiB } from "./sizes.js";

const clearers: (() => void)[] = [];

/** What an entry costs beyond its key and value: the objects that hold them, and the cache's own bookkeeping. */
const ENTRY_OVERHEAD = 200;

/** A cache of skill content, within a budget of bytes, that `forgetContent` empties. */
export function contentCache<V extends object | string>(
  budgetMiB: number,
  bytesOf: (value: V) => number,
): LRUCache<string, V> {
  const cache = new LRUCache<string, V>({
    maxSize: budgetMiB * MiB,
    sizeCalculation: (value, key) => bytesOf(value) + key.length + ENTRY_OVERHEAD,
  });
  clearers.push(() => cache.clear());
  return cache;
}

export function remember<V extends object | string>(cache: LRUCache<string, V>, key: string, compute: () => V): V {
  const known = cache.get(key);
  if (known !== undefined) return known;
  const value = compute();
  cache.set(key, value);
  return value;
}

/** Empties every cache after a redaction. That is rare, so entries are not traced back to their versions. */
export function forgetContent(): void {
  for (const clear of clearers) clear();
}
