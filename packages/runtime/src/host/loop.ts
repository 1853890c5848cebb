import { abortable } from "../base/abortable.js";
import { HostError, messageOf } from "../base/errors.js";
import type { Logger } from "../base/logger.js";
import type { HostEvent } from "../base/values.js";
import type { Observation } from "../core/agent/machine.js";
import type { Transaction } from "../core/supervisor/operations.js";
import type { Supervisor } from "../core/supervisor/supervisor.js";
import { type HostClock, PULSE_MS } from "./clock.js";
import { logEvent } from "./logging.js";
import { Waits } from "./waits.js";

/** The key of a wait for any agent. No id is empty. */
export const ANY_AGENT = "";

/**
 * Drives a supervisor from the event loop. It commits once in each turn of the loop, and wakes the supervisor when a
 * timer is due.
 */
export class Loop {
  readonly supervisor: Supervisor;
  /** Why the last commit failed, until one succeeds. */
  failure: unknown;
  /** Set once the loop has stopped. */
  closed = false;
  /** Called with each event once it is stored. */
  listener: ((event: HostEvent) => void) | undefined;
  readonly #clock: HostClock;
  readonly #logger: Logger;
  readonly #changes = new Waits<void>();
  readonly #commits = new Waits<void>();
  #flush: NodeJS.Immediate | undefined;
  #timer: NodeJS.Timeout | undefined;
  #timerDue = Number.POSITIVE_INFINITY;
  #ticking = false;
  #asked = false;

  constructor(supervisor: Supervisor, clock: HostClock, logger: Logger) {
    this.supervisor = supervisor;
    this.#clock = clock;
    this.#logger = logger;
  }

  observe(id: string, epoch: number, input: Observation): void {
    if (this.closed) return;
    this.supervisor.observe(id, epoch, input);
    this.wake();
  }

  /** Resolves once what `decide` has done is stored. */
  request<Value>(decide: (transaction: Transaction) => Value, signal?: AbortSignal): Promise<Value> {
    if (this.closed) return Promise.reject(closedError());
    this.#asked = true;
    this.wake();
    return abortable(new Promise((resolve, reject) => this.supervisor.submit({ decide, resolve, reject })), signal);
  }

  /** Resolves after the next commit that concerns the agent, or when the loop stops. */
  changed(agentId: string, signal: AbortSignal | undefined): Promise<void> {
    return this.closed ? Promise.reject(closedError()) : this.#changes.next(agentId, signal);
  }

  /** Makes whoever waits for a change of this agent look again. */
  notify(agentId: string): void {
    this.#changes.give(agentId, undefined);
  }

  /** Resolves after the next commit that succeeds. */
  committed(): Promise<void> {
    this.wake();
    return this.#commits.next("", undefined);
  }

  wake(): void {
    if (!this.closed) this.#flush ??= setImmediate(() => this.#turn());
  }

  stop(): void {
    clearImmediate(this.#flush);
    this.#commit();
    this.closed = true;
    clearTimeout(this.#timer);
    this.#changes.giveAll();
  }

  #turn(): void {
    this.#flush = undefined;
    const ticking = this.#ticking;
    this.#ticking = false;
    // This runs after the event loop has polled for input, so a worker's timely message is handled before its timeout
    // is checked.
    if (this.#clock.takePause()) this.supervisor.resumed();
    if (ticking) this.supervisor.tick();
    // A failing store is retried for each caller's request, and otherwise only when the timer fires.
    if (this.failure === undefined || ticking || this.#asked) this.#commit();
    this.#setTimer();
  }

  #commit(): void {
    this.#asked = false;
    try {
      const { events, changed } = this.supervisor.flush();
      if (this.failure !== undefined) this.#logger.info({}, "The store works again.");
      this.failure = undefined;
      this.#commits.giveAll();
      for (const event of events) {
        logEvent(this.#logger, event);
        this.listener?.(event);
        this.#changes.give(event.agentId, undefined);
      }
      for (const id of changed) this.#changes.give(id, undefined);
      if (events.length + changed.length > 0) this.#changes.give(ANY_AGENT, undefined);
    } catch (error) {
      if (this.failure === undefined) this.#logger.error({ err: error }, messageOf(error));
      this.failure = error;
      // Wake all waiters though the commit failed, because a stop or a close only needs the workers to be gone.
      this.#changes.giveAll();
    }
  }

  #setTimer(): void {
    const now = this.#clock.now();
    const due = Math.min(this.supervisor.nextDue() ?? Number.POSITIVE_INFINITY, now + PULSE_MS);
    if (due >= this.#timerDue) return;
    clearTimeout(this.#timer);
    this.#timerDue = due;
    this.#timer = setTimeout(
      () => {
        this.#timerDue = Number.POSITIVE_INFINITY;
        this.#ticking = true;
        this.wake();
      },
      Math.ceil(due - now),
    );
  }
}

export function closedError(): HostError {
  return new HostError("host_closed", "The host has closed. What it had stored is there for the next one.");
}
