import type { LineRecord, OsRecord } from "@turnwire/protocol/files";
import type { Wait } from "../../../engine/ledger.js";
import { Recorder } from "../../../engine/recorder.js";
import type { Obligation } from "../../../engine/rule.js";
import type { ProcessTree } from "../../../process/process-tree.js";
import { ScenarioClock } from "../../../process/scenario-clock.js";
import { withoutCredentials } from "../../acp/credentials.js";
import { CLIENT_JUDGING, type ClientJudge } from "../judge/client-judge.js";
import type { ClientContext } from "./options.js";

/** A client that keeps writing without end gets no more than this from one scenario. */
const MAX_RECORDS = 20_000;

export type UntimedRecord = Omit<LineRecord, "at"> | Omit<OsRecord, "at">;

/** One scenario's clock and transcript. */
export class Timeline {
  readonly clock: ScenarioClock;
  readonly recorder: Recorder<ClientJudge>;
  /** The time of the latest record. */
  lastAt = 0;
  readonly #signal: AbortSignal;
  #records = 0;
  #ended = false;

  constructor({ timeoutMs, redact, signal }: ClientContext, tree: ProcessTree) {
    this.recorder = new Recorder(CLIENT_JUDGING, { timeout_ms: timeoutMs, scripts: "none" }, redact);
    this.clock = new ScenarioClock(tree);
    this.#signal = signal;
  }

  get active(): boolean {
    return !this.#ended && !this.#signal.aborted && this.#records < MAX_RECORDS;
  }

  /** What the client still owes. */
  waits(): Wait<Obligation>[] {
    return this.recorder.judge.waits(this.clock.now());
  }

  record(untimed: UntimedRecord): void {
    if (!this.active) return;
    this.#records++;
    this.lastAt = this.clock.now();
    this.recorder.record(withoutCredentials({ ...untimed, at: this.lastAt }));
    this.clock.changed();
  }

  /** Nothing is recorded after this, and every wait ends. */
  end(): void {
    this.#ended = true;
    this.clock.stop();
  }
}
