import type { LineRecord, OsRecord } from "@turnwire/protocol/files";
import type { Wait } from "../../../engine/ledger.js";
import { Recorder } from "../../../engine/recorder.js";
import type { ProcessTree } from "../../../process/process-tree.js";
import { ScenarioClock } from "../../../process/scenario-clock.js";
import { HOST_JUDGING, type HostJudge } from "../judge/host-judge.js";
import type { HostObligation } from "../rules/rule.js";
import type { HostContext } from "./options.js";

/** The most records of one scenario. A host that keeps its puppets busy without end gets no verdict from it. */
const MAX_RECORDS = 20_000;

/** A record that the timeline has yet to give its time. */
export type UntimedRecord = Omit<LineRecord, "at"> | Omit<OsRecord, "at">;

/** One scenario's clock, transcript and waits. */
export class Timeline {
  readonly recorder: Recorder<HostJudge>;
  readonly judge: HostJudge;
  /** Counts the records, except for heartbeats, repeated strays and the polling of the status. */
  events = 0;
  readonly #clock: ScenarioClock;
  readonly #began = performance.now();
  readonly #signal: AbortSignal;
  #records = 0;
  #ended = false;

  constructor({ timeoutMs, redact, signal }: HostContext, tree: ProcessTree) {
    this.recorder = new Recorder(HOST_JUDGING, { timeout_ms: timeoutMs, scripts: "none" }, redact);
    this.judge = this.recorder.judge;
    this.#signal = signal;
    this.#clock = new ScenarioClock(tree);
  }

  /** Whether the scenario goes on. It ends at an interruption, or at a fault that could cause others. */
  get active(): boolean {
    return !this.#ended && !this.#signal.aborted && !this.judge.ledger.halted && this.#records < MAX_RECORDS;
  }

  now(): number {
    return this.#clock.now();
  }

  /** Call this before each step. The clock reads the scheduler's costly statistics only in a step that takes long. */
  beginStep(): void {
    this.#clock.beginStep();
  }

  owed(): Wait<HostObligation>[] {
    return this.judge.ledger.waits(this.now());
  }

  readonly record = (untimed: UntimedRecord): void => {
    if (!this.active) return;
    this.#records++;
    const routine =
      "line" in untimed &&
      (untimed.stray?.repeated || /"agent\.(heartbeat|ping)"|"status"/.test(untimed.line.slice(0, 40)));
    if (!routine) this.events++;
    this.recorder.record({ ...untimed, at: this.now(), wall: Math.floor(performance.now() - this.#began) });
    this.changed();
  };

  /** Makes `until` test its condition again, once the code that is running has finished. */
  readonly changed = (): void => this.#clock.changed();

  /** Resolves after this much of the scenario's time, and never if the scenario ends first. */
  readonly pause = (ms: number): Promise<void> =>
    new Promise((resume) => void this.#clock.until(() => false, ms).then(() => this.#ended || resume()));

  /** Resolves to whether `done` came true before `limitMs` had passed or the scenario had ended. */
  async until(done: () => boolean, limitMs: number): Promise<boolean> {
    await this.#clock.until(() => done() || !this.active, limitMs);
    return done();
  }

  /** Stops the clock and the recording. */
  end(): void {
    this.#ended = true;
    this.#clock.stop();
  }
}
