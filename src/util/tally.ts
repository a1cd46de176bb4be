/** Counts by key. A key whose count falls to zero is forgotten. */
export class Tally<Key> extends Map<Key, number> {
  add(key: Key, change: number): void {
    const count = (this.get(key) ?? 0) + change;
    if (count > 0) this.set(key, count);
    else this.delete(key);
  }
}
