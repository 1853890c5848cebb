/** A longer gap between two readings of the clock means that the kit itself was not running. */
const MAX_STEP_MS = 250;
/** The scheduler's statistics are costly to read, so they are read only in a wait that is longer than this. */
const SAMPLE_AFTER_MS = 200;
const SAMPLE_EVERY_MS = 100;
/** The clock never runs slower than this, so that a time limit ends even on a very busy machine. */
const SLOWEST_RATE = 0.1;

/**
 * A scenario's time. It leaves out the time in which the kit was paused, or too busy to serve the worker's pipes, and
 * the time in which the worker waited for a CPU. Transcripts and limits both use it, so a busy machine makes a check
 * slower and doesn't change its verdicts.
 */
export class FairClock {
  #now = 0;
  #lookedAt = performance.now();
  #idleAt = performance.nodeTiming.idleTime;
  #rate = 1;
  /** The kernel counts a wait for a CPU only once it is over, so one sample may hold more than its interval. */
  #starvedMs = 0;
  #sampledAt: number | undefined;
  #waitingSince = this.#lookedAt;

  now(): number {
    const real = performance.now();
    const idle = performance.nodeTiming.idleTime;
    const passed = real - this.#lookedAt;
    this.#now += Math.min(MAX_STEP_MS, Math.max((idle - this.#idleAt) * this.#rate, passed * SLOWEST_RATE));
    this.#lookedAt = real;
    this.#idleAt = idle;
    return Math.floor(this.#now);
  }

  /** Counts in full the time spent on this worker's output, so that writing a lot can't slow its clock. */
  charge(work: () => void): void {
    const since = performance.now();
    work();
    this.#now += Math.min(MAX_STEP_MS, performance.now() - since) * (1 - SLOWEST_RATE);
  }

  beginWait(): void {
    this.now();
    this.#rate = 1;
    this.#starvedMs = 0;
    this.#sampledAt = undefined;
    this.#waitingSince = this.#lookedAt;
  }

  /** Call it often during a wait. `starvedMs` tells how long the worker has waited for a CPU since it was last asked. */
  tick(starvedMs: () => number): void {
    this.now();
    const real = this.#lookedAt;
    if (real - this.#waitingSince < SAMPLE_AFTER_MS || real - (this.#sampledAt ?? 0) < SAMPLE_EVERY_MS) return;
    const starved = this.#starvedMs + starvedMs();
    if (this.#sampledAt !== undefined) {
      this.#rate = Math.max(0, 1 - starved / (real - this.#sampledAt));
      this.#starvedMs = Math.max(0, starved - (real - this.#sampledAt));
    }
    this.#sampledAt = real;
  }
}
