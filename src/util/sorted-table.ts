/** A map that also keeps its records in id order. The order is ours, since databases sort text differently. */
export class SortedTable<T extends { readonly id: string }> extends Map<string, T> {
  readonly #inOrder: T[] = [];

  override set(id: string, record: T): this {
    // A table is first filled in order, which needs no search.
    if ((this.#inOrder.at(-1)?.id ?? "") < id) this.#inOrder.push(record);
    else if (this.has(id)) this.#inOrder[this.placeOf(id)] = record;
    else this.#inOrder.splice(this.placeOf(id), 0, record);
    return super.set(id, record);
  }

  override delete(id: string): boolean {
    if (this.has(id)) this.#inOrder.splice(this.placeOf(id), 1);
    return super.delete(id);
  }

  /** A copy of the records in id order, or of those from one place up to another. */
  sorted(start?: number, end?: number): T[] {
    return this.#inOrder.slice(start, end);
  }

  at(place: number): T | undefined {
    return this.#inOrder[place];
  }

  /** How many records come before this id. */
  placeOf(id: string): number {
    let [low, high] = [0, this.#inOrder.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#inOrder[middle] as T).id < id) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** The place after the last id that starts with `prefix`. No name holds U+FFFF. */
  endOf(prefix: string): number {
    return this.placeOf(`${prefix}\uffff`);
  }
}
