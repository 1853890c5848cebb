import { once } from "node:events";

const LOOK_MS = 100;

/** What the demand for a host needs to know of it. */
export interface HostActivity {
  hasWork(): boolean;
  refuseWork(): void;
}

/** Says when a host that was started on demand can close: no command holds it, and it has no work. */
export class IdleShutdown {
  #end: () => void = () => {};
  /** Resolves when the host is no longer needed. */
  readonly ended = new Promise<void>((resolve) => {
    this.#end = resolve;
  });
  #supply: HostActivity | undefined;
  #holds = 0;
  #lingerMs = 0;
  #busyAt = 0;
  #timer: NodeJS.Timeout | undefined;
  #isClosing = false;

  /** Without this, holds have no effect, and the host stays open. */
  watch(supply: HostActivity): void {
    this.#supply = supply;
    this.#timer = setInterval(() => this.closeIfIdle(), LOOK_MS);
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#isClosing = true;
  }

  /** Keeps the host open until the signal is aborted. */
  async hold(signal: AbortSignal | undefined): Promise<void> {
    if (signal === undefined || signal.aborted) return;
    this.#holds++;
    signal.addEventListener("abort", () => this.#holds--, { once: true });
    await once(signal, "abort");
  }

  /** From now on, the host stays open for this long after it was last needed. */
  linger(ms: number): void {
    this.#lingerMs = Math.max(this.#lingerMs, ms);
    this.#busyAt = performance.now();
  }

  /** Returns whether the host is closing for lack of demand. */
  closeIfIdle(): boolean {
    if (this.#supply === undefined) return false;
    if (this.#isClosing) return true;
    if (this.#holds > 0 || this.#supply.hasWork()) this.#busyAt = performance.now();
    else if (performance.now() - this.#busyAt >= this.#lingerMs) {
      this.stop();
      // In the same task as the look, so that no prompt is accepted only to be cut short.
      this.#supply.refuseWork();
      this.#end();
    }
    return this.#isClosing;
  }
}
