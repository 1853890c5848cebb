import { FairClock } from "./fair-clock.js";
import type { ProcessTree } from "./process-tree.js";

const TICK_MS = 20;

/** A scenario's fair clock, and the waits that it measures. Its owner must call `stop`. */
export class ScenarioClock {
  readonly #clock = new FairClock();
  readonly #ticker: NodeJS.Timeout;
  readonly #waits = new Set<() => void>();
  #stopped = false;

  constructor(tree: ProcessTree) {
    this.#ticker = setInterval(() => {
      this.#clock.tick(() => tree.starvedMs());
      // Timers run before reads, and what is awaited may be in a pipe already.
      setImmediate(this.changed);
    }, TICK_MS);
  }

  now(): number {
    return this.#clock.now();
  }

  /** Reading the scheduler's statistics has its cost, so the clock does it only once a step has taken long. */
  beginStep(): void {
    this.#clock.beginWait();
  }

  /** Has each wait look at its condition again, once the code that is running has finished. */
  readonly changed = (): void =>
    queueMicrotask(() => {
      for (const look of this.#waits) look();
    });

  /** Resolves to whether `done` came true before `limitMs` had passed or the clock had been stopped. */
  until(done: () => boolean, limitMs = Number.POSITIVE_INFINITY): Promise<boolean> {
    const since = this.now();
    return new Promise((resolve) => {
      const look = (): void => {
        const isDone = done();
        if (!isDone && !this.#stopped && this.now() - since < limitMs) return;
        this.#waits.delete(look);
        resolve(isDone);
      };
      this.#waits.add(look);
      look();
    });
  }

  /** Ends every wait. */
  stop(): void {
    this.#stopped = true;
    clearInterval(this.#ticker);
    this.changed();
  }
}
