/** Promises that wait for a value, grouped by key. A wait uses no memory once it has ended or been aborted. */
export class Waits<Value, Key = string> {
  readonly #byKey = new Map<Key, Set<(value: Value) => void>>();

  /** Resolves to the next value that is given for the key. */
  next(key: Key, signal: AbortSignal | undefined): Promise<Value> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const waiting = this.#byKey.get(key) ?? new Set();
      this.#byKey.set(key, waiting);
      if (signal === undefined) {
        waiting.add(resolve);
        return;
      }
      const abort = (): void => {
        waiting.delete(wake);
        if (waiting.size === 0) this.#byKey.delete(key);
        reject(signal.reason);
      };
      const wake = (value: Value): void => {
        signal.removeEventListener("abort", abort);
        resolve(value);
      };
      signal.addEventListener("abort", abort, { once: true });
      waiting.add(wake);
    });
  }

  give(key: Key, value: Value): void {
    const waiting = this.#byKey.size === 0 ? undefined : this.#byKey.get(key);
    if (waiting === undefined) return;
    this.#byKey.delete(key);
    for (const wake of waiting) wake(value);
  }

  giveAll(value: Value): void {
    if (this.#byKey.size > 0) for (const key of [...this.#byKey.keys()]) this.give(key, value);
  }
}
