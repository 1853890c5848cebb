import { once } from "node:events";

const CHECK_MS = 100;

/** What `IdleShutdown` needs of its host. */
export interface HostActivity {
  hasWork(): boolean;
  refuseWork(): void;
}

/** Decides when a host that was started on demand can close: when no command holds it, and it has no work. */
export class IdleShutdown {
  #end: () => void = () => {};
  /** Resolves when the host is no longer needed. */
  readonly ended = new Promise<void>((resolve) => {
    this.#end = resolve;
  });
  #activity: HostActivity | undefined;
  #holds = 0;
  #lingerMs = 0;
  #busyAt = 0;
  #timer: NodeJS.Timeout | undefined;
  #isRetiring = false;
  #isClosing = false;

  /** Starts checking whether the host is idle. Until this is called, the host stays open. */
  watch(activity: HostActivity): void {
    this.#activity = activity;
    this.#timer = setInterval(() => this.closeIfIdle(), CHECK_MS);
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

  /** Makes the host close as soon as it is idle, without lingering. Returns false if it was not started on demand. */
  retire(): boolean {
    this.#isRetiring = true;
    return this.#activity !== undefined;
  }

  /** Starts closing the host if it is idle, and returns whether it is closing. */
  closeIfIdle(): boolean {
    if (this.#activity === undefined) return false;
    if (this.#isClosing) return true;
    if (this.#holds > 0 || this.#activity.hasWork()) this.#busyAt = performance.now();
    else if (this.#isRetiring || performance.now() - this.#busyAt >= this.#lingerMs) {
      this.stop();
      // Refuse new work with no `await` after the check, so that no prompt is accepted and then cut short.
      this.#activity.refuseWork();
      this.#end();
    }
    return this.#isClosing;
  }
}
