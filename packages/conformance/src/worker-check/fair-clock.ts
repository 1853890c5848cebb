/** A longer gap between two looks at the clock means that the kit itself was not running. */
const MAX_STEP_MS = 250;
/** Most waits are over before this, and never pay for a look at the scheduler. */
const SAMPLE_AFTER_MS = 200;
const SAMPLE_EVERY_MS = 100;
/** However starved a worker is, its time runs out. */
const SLOWEST_RATE = 0.1;

/**
 * A scenario's time, without the time in which the kit was paused or the worker was waiting for a CPU. Transcripts
 * and limits both use it, so a busy machine makes a check slower and doesn't change its verdicts.
 */
export class FairClock {
  #now = 0;
  #lookedAt = performance.now();
  #rate = 1;
  #sampledAt: number | undefined;
  #waitingSince = this.#lookedAt;

  now(): number {
    const real = performance.now();
    this.#now += Math.min(real - this.#lookedAt, MAX_STEP_MS) * this.#rate;
    this.#lookedAt = real;
    return Math.floor(this.#now);
  }

  beginWait(): void {
    this.now();
    this.#rate = 1;
    this.#sampledAt = undefined;
    this.#waitingSince = this.#lookedAt;
  }

  /** Call it often during a wait. `starvedMs` tells how long the worker has been kept waiting since it was last asked. */
  tick(starvedMs: () => number): void {
    this.now();
    const real = this.#lookedAt;
    if (real - this.#waitingSince < SAMPLE_AFTER_MS || real - (this.#sampledAt ?? 0) < SAMPLE_EVERY_MS) return;
    const starved = starvedMs();
    if (this.#sampledAt !== undefined) this.#rate = Math.max(SLOWEST_RATE, 1 - starved / (real - this.#sampledAt));
    this.#sampledAt = real;
  }
}
