/** Seeded choices. A case's number is its whole seed, so any case can be run again by itself. */
export class Dice {
  #state: number;

  constructor(seed: number) {
    this.#state = Math.imul(seed, 0x2c1b3c6d);
  }

  /** From 0 to one less than `bound`. */
  below(bound: number): number {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let mixed = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return Math.floor((((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32) * bound);
  }

  oneIn(odds: number): boolean {
    return this.below(odds) === 0;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item;
  }

  /** The bytes, cut at random places. */
  cut(bytes: Buffer): Buffer[] {
    const inner = Array.from({ length: this.below(12) }, () => this.below(this.oneIn(3) ? 6 : bytes.length + 1));
    const edges = [0, ...inner.sort((a, b) => a - b), Number.POSITIVE_INFINITY];
    return edges.slice(1).map((end, index) => bytes.subarray(edges[index], end));
  }
}
