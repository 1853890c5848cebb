/**
 * Lets the handler go on from one step at a time, in the order in which the steps are stored, and each in a turn of the
 * event loop of its own. So concurrent branches of a handler interleave in a resumed turn as they did the first time.
 */
export class StepOrder {
  /** The calls that wait, with the next one first. */
  readonly #waiting: { position: number; release(): void }[] = [];
  #isScheduled = false;

  get isEmpty(): boolean {
    return this.#waiting.length === 0;
  }

  /** Resolves once no call with a lower position is waiting. */
  reach(position: number): Promise<void> {
    return new Promise((release) => {
      const before = this.#waiting.findLastIndex((other) => other.position <= position);
      this.#waiting.splice(before + 1, 0, { position, release });
      this.#schedule();
    });
  }

  #schedule(): void {
    if (this.#isScheduled || this.isEmpty) return;
    this.#isScheduled = true;
    setImmediate(() => {
      this.#isScheduled = false;
      this.#waiting.shift()?.release();
      this.#schedule();
    });
  }
}
