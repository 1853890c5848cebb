import type { Clock } from "../core/ledger/ledger.js";

/** The loop reads the clock at least this often. */
export const PULSE_MS = 100;
/** A longer gap means that the host was suspended or blocked, and could not have heard its workers. */
const PAUSE_MS = 500;

/** A clock that leaves out the time during which the host was suspended or blocked. */
export class HostClock implements Clock {
  #real = performance.now();
  #now = 0;
  #paused = false;

  now(): number {
    const real = performance.now();
    const gap = real - this.#real;
    this.#real = real;
    this.#paused ||= gap > PAUSE_MS;
    this.#now += gap > PAUSE_MS ? PULSE_MS : gap;
    return Math.floor(this.#now);
  }

  wall(): number {
    return Date.now();
  }

  /** Whether there was a pause since the last call. */
  takePause(): boolean {
    this.now();
    const paused = this.#paused;
    this.#paused = false;
    return paused;
  }
}
