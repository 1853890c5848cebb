import TinyQueue from "tinyqueue";

/** Simulated time and chance. One seed gives one history. */
export class World {
  now = 0;
  #state: number;
  #order = 0;
  readonly #agenda = new TinyQueue<{ at: number; order: number; act: () => void }>(
    [],
    (a, b) => a.at - b.at || a.order - b.order,
  );

  constructor(seed: number) {
    this.#state = Math.imul(seed + 1, 0x9e3779b1);
  }

  /** From 0 up to, but not including, `limit`. */
  below(limit: number): number {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0;
    const mixed = Math.imul(this.#state ^ (this.#state >>> 15), 0x85ebca6b) >>> 0;
    return Math.floor((mixed / 2 ** 32) * limit);
  }

  chance(percent: number): boolean {
    return this.below(100) < percent;
  }

  pick<Item>(items: readonly Item[]): Item | undefined {
    return items[this.below(items.length)];
  }

  after(ms: number, act: () => void): void {
    this.#agenda.push({ at: this.now + ms, order: this.#order++, act });
  }

  /** Does the next thing, if there is one. */
  step(): boolean {
    const next = this.#agenda.pop();
    if (next === undefined) return false;
    this.now = next.at;
    next.act();
    return true;
  }
}

/** Bytes arrive in order, late, and cut anywhere. */
export class Pipe {
  readonly #world: World;
  readonly #take: (bytes: Buffer) => void;
  #freeAt = 0;
  #broken = false;

  constructor(world: World, take: (bytes: Buffer) => void) {
    this.#world = world;
    this.#take = take;
  }

  write(text: string): void {
    const bytes = Buffer.from(text);
    const cut = this.#world.chance(30) ? this.#world.below(bytes.length) : 0;
    for (const part of [bytes.subarray(0, cut), bytes.subarray(cut)]) {
      if (part.length > 0) this.afterAll(() => this.#take(part));
    }
  }

  /** Runs once everything that was written has arrived, unless the pipe breaks first. */
  afterAll(act: () => void): void {
    this.#freeAt = Math.max(this.#freeAt, this.#world.now + this.#world.below(this.#world.chance(5) ? 40 : 4));
    this.#world.after(this.#freeAt - this.#world.now, () => this.#broken || act());
  }

  /** What is under way is lost, perhaps in the middle of a line. */
  break(): void {
    this.#broken = true;
  }
}
