import { setTimeout as sleep } from "node:timers/promises";
import type { Launch } from "@turnwire/protocol";
import type { Step } from "@turnwire/protocol/files";
import type { Line } from "../../../engine/evidence.js";
import type { FairClock } from "../../../process/fair-clock.js";
import { MISSED_HEARTBEATS } from "../rules/liveness.js";
import { LONG_ORPHAN_MS } from "../rules/steps.js";
import { asksFor } from "../tracking/course.js";
import { plotOf } from "../tracking/script-text.js";
import { openRequests } from "../tracking/track-request.js";
import type { Composer, LineStep } from "./composer.js";
import type { Context } from "./context.js";
import type { LiveWorker } from "./live-worker.js";

/** So rare that a heartbeat after a ping is the answer to it. */
export const QUIET_HEARTBEAT_MS = 3_600_000;
/** Long enough for a worker that is waiting to read each piece of a line by itself. */
const PIECE_GAP_MS = 3;
/** The share of the timeout that the pieces of one line may wait for a worker that is busy. */
const PIECES_SHARE = 0.1;
const PAUSE_MS = 200;
const STALL_MS = 300;
/** The share of the timeout that is spent on something that a worker need not do quickly, or at all. */
const OPTIONAL_SHARE = 0.2;
const PING_LINE: LineStep = { do: "send", type: "agent.ping" };
/** A turn that goes on asking past this many is left waiting. */
const MAX_GRANTED = 64;
const IDLE_RULE = "turn:idle-after-result";

/** Does a scenario's steps to one launch of the worker. */
export class Performer {
  readonly #context: Context;
  readonly #worker: LiveWorker;
  readonly #composer: Composer;
  readonly #clock: FairClock;
  readonly #launch: Launch;
  /** Bytes that wait to share a write with the next line. */
  #held: Buffer = Buffer.alloc(0);
  #awaitedPing: Line | undefined;

  constructor(context: Context, worker: LiveWorker, composer: Composer, clock: FairClock, launch: Launch) {
    this.#context = context;
    this.#worker = worker;
    this.#composer = composer;
    this.#clock = clock;
    this.#launch = launch;
  }

  /** Resolves to whether the worker can take another step. */
  async perform(step: Step): Promise<boolean> {
    const worker = this.#worker;
    if (!worker.active) return false;
    if (step.do === "cancel" && step.if_running) {
      await this.settle();
      if (worker.state.running === undefined) return worker.active;
    }
    switch (step.do) {
      case "start":
      case "resend":
      case "cancel":
      case "steer":
      case "reply":
      case "ack":
      case "send":
      case "garbage":
        await this.#send(step);
        break;
      case "sigterm":
        this.#flush();
        worker.recordOs({ event: "signal", signal: "SIGTERM" });
        worker.subject.tree.signal("SIGTERM");
        break;
      case "hang-up":
        // An inbox's host may connect again, so closing that alone asks nothing of the worker.
        this.#leave(this.#launch.inbox !== undefined);
        break;
      case "vanish":
        this.#leave(true);
        break;
      case "reconnect":
        if (!(await this.#reconnect())) return false;
        break;
      case "attach":
        if (!(await this.#attach(step))) return false;
        break;
      case "listen":
        await this.#listen();
        break;
      case "pause":
        this.#flush();
        await worker.waitFor("pause", () => false, PAUSE_MS, false);
        await this.#letRun(performance.now() + this.#context.timeoutMs * OPTIONAL_SHARE);
        break;
      case "stall":
        worker.subject.stall(Math.min(STALL_MS, this.#context.timeoutMs / 2));
        return true;
      case "restart":
        break;
    }
    if (step.wait !== "nothing" && step.wait !== "same-write") await this.settle(step.wait === "result");
    return worker.active;
  }

  /** Waits until the worker owes nothing, and its turn has ended, is holding, or waits for a scripted reply. */
  async settle(skipIdle = false): Promise<void> {
    const worker = this.#worker;
    const { scripts, streams, timeoutMs } = this.#context;
    const pay = (): Promise<void> =>
      worker.waitForObligations(
        ({ suspects, limitMs }) => limitMs < LONG_ORPHAN_MS && !(skipIdle && suspects.includes(IDLE_RULE)),
      );
    this.#flush();
    await pay();
    if (await this.#catchUp()) await pay();
    for (let granted = 0; granted < MAX_GRANTED && (await this.#grantOne()); granted++) await pay();
    const turn = worker.state.running;
    if (turn === undefined || !worker.active || worker.state.stopping) return;
    const over = (): boolean => turn.result !== undefined || turn.earlyIdle !== undefined;
    if (scripts === "probe") {
      await worker.waitFor("probe", over, timeoutMs);
      return;
    }
    if (scripts !== "none" && turn.start?.script !== undefined) {
      const speaks = streams && plotOf(turn.start.script).text.trim() !== "";
      if (speaks)
        await worker.waitFor("delta", () => over() || turn.firstDelta !== undefined, timeoutMs * OPTIONAL_SHARE);
    } else if (!(await worker.waitFor("result", over, timeoutMs * OPTIONAL_SHARE)) && turn.cancel === undefined) {
      // Nothing says how long this turn will take, and the next step needs it to be over.
      await this.#send({ do: "cancel" });
    }
    await pay();
  }

  /**
   * A heartbeat that pays for the last ping may be the answer to an earlier one, with more events behind it. The next
   * command must not cross those, or it would excuse them. Resolves to whether it waited.
   */
  async #catchUp(): Promise<boolean> {
    const { pings, unansweredPing } = this.#worker.state;
    const last = pings.at(-1);
    if (last === undefined || last === this.#awaitedPing || unansweredPing !== undefined) return false;
    this.#awaitedPing = last;
    await this.#worker.waitFor("pong", () => pings.length === 0, this.#context.timeoutMs * OPTIONAL_SHARE);
    return true;
  }

  /** An agent may ask of its own accord, as for the review of a call that the model made. No step would answer that. */
  async #grantOne(): Promise<boolean> {
    const { state, active } = this.#worker;
    const script = state.scripted ? state.running?.start?.script : undefined;
    if (script === undefined || !active || state.stopping) return false;
    const to = openRequests(state).find((request) => request.id && !script.some((step) => asksFor(step, request)));
    if (to !== undefined) await this.#send({ do: "reply", to });
    return to !== undefined;
  }

  async #send(step: LineStep): Promise<void> {
    const worker = this.#worker;
    const composed = this.#composer.compose(step, worker.state);
    if (composed === undefined || !worker.active) return;
    const joined = worker.state.last.record.from === "host" || step.wait === "nothing" || step.wait === "same-write";
    // On record before the first byte, because a worker may act on a message before its LF.
    worker.record({ ...composed.record, at: this.#clock.now(), ...(joined && { joined }) });
    const patientUntil = performance.now() + this.#context.timeoutMs * PIECES_SHARE;
    for (const [index, piece] of composed.pieces.entries()) {
      if (index > 0) {
        this.#flush();
        await this.#letRun(patientUntil);
      }
      this.#held = this.#held.length === 0 ? piece : Buffer.concat([this.#held, piece]);
    }
    if (step.quirk === "no-lf") this.#leave(false);
    else if (step.wait !== "same-write") this.#flush();
  }

  /** On a busy machine, a worker that has yet to get a CPU would meet the next write together with the last. */
  async #letRun(until: number): Promise<void> {
    do await sleep(PIECE_GAP_MS);
    while (this.#worker.subject.tree.isRunnable() && performance.now() < until);
  }

  #flush(): void {
    if (this.#held.length > 0) this.#worker.subject.write(this.#held);
    this.#held = Buffer.alloc(0);
  }

  #leave(closeEvents: boolean): void {
    const worker = this.#worker;
    this.#flush();
    if (closeEvents) {
      worker.recordOs({ event: "disconnect", channel: "events" });
      worker.subject.closeEvents();
      // The answer to this is the write that meets the closed pipe.
      const ping = this.#composer.compose(PING_LINE, worker.state);
      if (ping !== undefined) {
        worker.record({ ...ping.record, at: this.#clock.now() });
        worker.subject.write(Buffer.concat(ping.pieces));
      }
    }
    worker.recordOs({ event: "disconnect" });
    worker.subject.closeCommands();
  }

  async #reconnect(): Promise<boolean> {
    const { inbox } = this.#launch;
    if (inbox === undefined) return true;
    await this.#drain();
    if (!this.#worker.active) return false;
    this.#worker.subject.write(Buffer.from('{"version":1,"type":"agent.p'));
    await sleep(PIECE_GAP_MS);
    if (!(await this.#worker.connect(inbox))) return false;
    if (this.#worker.state.sequence?.attach === undefined) return true;
    // The answer to this has nowhere to go until the attach.
    await this.#send(PING_LINE);
    await sleep(PIECE_GAP_MS);
    await this.#sendAttach({ do: "attach" });
    return true;
  }

  async #attach(step: LineStep): Promise<boolean> {
    const worker = this.#worker;
    const { inbox } = this.#launch;
    if (worker.state.sequence === undefined) return !worker.state.commandsClosed;
    if (inbox !== undefined) {
      if (!worker.state.commandsClosed) await this.#drain();
      if (!worker.active || !(await worker.connect(inbox))) return false;
    }
    await this.#sendAttach(step);
    return true;
  }

  /** The answer to the ping is a new event, which shows where the events go now, and whether any were left out. */
  async #sendAttach(step: LineStep): Promise<void> {
    await this.#send(step);
    await this.#send(PING_LINE);
  }

  /** A command without an answer could be overtaken by a new connection, so one with an answer goes behind it. */
  async #drain(): Promise<void> {
    await this.#send(PING_LINE);
    await this.settle();
  }

  async #listen(): Promise<void> {
    const worker = this.#worker;
    const { state } = worker;
    const enough = state.heartbeats + 2;
    const limitMs = Math.max(MISSED_HEARTBEATS * (this.#launch.heartbeat_ms ?? 0), this.#context.timeoutMs);
    this.#flush();
    if (this.#launch.heartbeat_ms === QUIET_HEARTBEAT_MS) return;
    await worker.waitFor("heartbeat:periodic", () => state.heartbeats >= enough, limitMs);
  }
}
