import TinyQueue from "tinyqueue";

/**
 * A priority queue of ids, lowest key first. Changing a key is cheap: the old entry stays in the heap, and is skipped.
 */
export class KeyedHeap {
  readonly #current = new Map<string, number>();
  #heap = heapOf([]);

  get(id: string): number | undefined {
    return this.#current.get(id);
  }

  set(id: string, key: number | undefined): void {
    if (key === this.#current.get(id)) return;
    if (key === undefined) this.#current.delete(id);
    else {
      this.#current.set(id, key);
      this.#heap.push([id, key]);
    }
    if (this.#heap.length > 2 * this.#current.size + 64) this.#heap = heapOf([...this.#current]);
  }

  first(): [id: string, key: number] | undefined {
    for (let top = this.#heap.peek(); top !== undefined; top = this.#heap.peek()) {
      if (this.#current.get(top[0]) === top[1]) return top;
      this.#heap.pop();
    }
    return undefined;
  }
}

function heapOf(entries: [string, number][]): TinyQueue<[string, number]> {
  return new TinyQueue(entries, (a, b) => a[1] - b[1]);
}
