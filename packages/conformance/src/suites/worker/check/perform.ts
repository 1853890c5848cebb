import { setTimeout as sleep } from "node:timers/promises";
import type { Step } from "@turnwire/protocol/files";
import type { Line } from "../../../engine/evidence.js";
import { MISSED_HEARTBEATS } from "../rules/liveness.js";
import { LONG_ORPHAN_MS } from "../rules/steps.js";
import type { Request } from "../tracking/entities.js";
import { asksFor } from "../tracking/script-position.js";
import { effectOf } from "../tracking/script-text.js";
import { openRequests, reportsOf } from "../tracking/track-request.js";
import { openStepRequests } from "../tracking/track-resume.js";
import type { Composer, LineStep } from "./composer.js";
import { QUIET_HEARTBEAT_MS } from "./launch.js";
import type { LiveWorker } from "./live-worker.js";

/** This gap lets a worker that is waiting for input read each piece of a line by itself. */
const PIECE_GAP_MS = 3;
/** The share of the timeout that the pieces of one line may wait for a worker that is busy. */
const PIECES_SHARE = 0.1;
const SLICE_BYTES = 2 ** 20;
const PAUSE_MS = 200;
const STALL_MS = 300;
/** The share of the timeout that is spent on something that a worker need not do quickly, or at all. */
const OPTIONAL_SHARE = 0.2;
const PING_LINE: LineStep = { do: "send", type: "agent.ping" };
/** The kit grants this many requests that no step answers, and then leaves the turn waiting. */
const MAX_GRANTED = 64;
const IDLE_RULE = "turn:idle-after-result";

/** Does a scenario's steps to one launch of the worker. */
export class Performer {
  readonly worker: LiveWorker;
  readonly #composer: Composer;
  /** Bytes that wait to share a write with the next line. */
  #held: Buffer = Buffer.alloc(0);
  #awaitedPing: Line | undefined;

  constructor(worker: LiveWorker, composer: Composer) {
    this.worker = worker;
    this.#composer = composer;
    composer.beginLaunch(worker.state);
  }

  /** Resolves to whether the worker can take another step. */
  async perform(step: Step): Promise<boolean> {
    const { worker } = this;
    if (!worker.active) return false;
    if (step.do === "cancel" && step.if_running) {
      await this.settle();
      if (worker.state.running === undefined) return worker.active;
    }
    switch (step.do) {
      case "sigterm":
        this.#flush();
        worker.recordOs({ event: "signal", signal: "SIGTERM" });
        worker.subject.tree.signal("SIGTERM");
        break;
      case "hang-up":
        // On the inbox, a closed connection alone doesn't ask the worker to stop, so stop reading its events too.
        this.#leave(worker.launch.inbox !== undefined);
        break;
      case "vanish":
      case "disconnect":
        this.#leave(step.do === "vanish");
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
        await this.#letRun(performance.now() + worker.context.timeoutMs * OPTIONAL_SHARE);
        break;
      case "stall":
        worker.subject.stall(Math.min(STALL_MS, worker.context.timeoutMs / 2));
        return true;
      case "restart":
        break;
      default:
        await this.#send(step as LineStep);
    }
    if (step.wait !== "nothing" && step.wait !== "same-write") await this.settle(step.wait === "result");
    return worker.active;
  }

  /** Waits until the worker owes nothing, and its turn has ended, is holding, or waits for a scripted reply. */
  async settle(skipIdle = false): Promise<void> {
    const { worker } = this;
    const { scripts, streams, timeoutMs } = worker.context;
    // A turn that is saving a step can't do what it owes until the kit has answered.
    const isSaving = (): boolean => !worker.state.stopping && openStepRequests(worker.state.running).length > 0;
    const awaitObligations = (): Promise<void> =>
      worker.waitForObligations(
        ({ suspects, limitMs }) =>
          !isSaving() && limitMs < LONG_ORPHAN_MS && !(skipIdle && suspects.includes(IDLE_RULE)),
      );
    this.#flush();
    await awaitObligations();
    if (await this.#catchUp()) await awaitObligations();
    for (let granted = 0; granted < MAX_GRANTED && (await this.#grantOne()); granted++) await awaitObligations();
    const turn = worker.state.running;
    if (turn === undefined || !worker.active || worker.state.stopping) return;
    const over = (): boolean => turn.result !== undefined || turn.earlyIdle !== undefined;
    if (scripts === "probe") {
      await worker.waitFor("probe", over, timeoutMs);
      return;
    }
    if (scripts !== "none" && turn.start?.script !== undefined) {
      const speaks = streams && effectOf(turn.start.script).text.trim() !== "";
      if (speaks)
        await worker.waitFor("delta", () => over() || turn.firstDelta !== undefined, timeoutMs * OPTIONAL_SHARE);
    } else if (!(await worker.waitFor("result", over, timeoutMs * OPTIONAL_SHARE)) && turn.cancel === undefined) {
      // Nothing says how long this turn will take, and the next step needs it to be over.
      await this.#send({ do: "cancel" });
    }
    await awaitObligations();
  }

  /**
   * A heartbeat that follows the last ping may be the answer to an earlier one, with more events behind it. The next
   * command must not cross those, or it would excuse them. Resolves to whether it waited.
   */
  async #catchUp(): Promise<boolean> {
    const { pings, unansweredPing } = this.worker.state;
    const last = pings.at(-1);
    if (last === undefined || last === this.#awaitedPing || unansweredPing !== undefined) return false;
    this.#awaitedPing = last;
    await this.worker.waitFor("pong", () => pings.length === 0, this.worker.context.timeoutMs * OPTIONAL_SHARE);
    return true;
  }

  /**
   * Grants a request that the agent has made of its own accord, such as the review of a tool call, since no step would
   * answer it. A step answers the first report of a metered turn.
   */
  async #grantOne(): Promise<boolean> {
    const { state, active } = this.worker;
    const [aboutSteps] = openStepRequests(state.running);
    if (aboutSteps !== undefined && active && !state.stopping) {
      await this.#send({ do: "reply", to: aboutSteps });
      return true;
    }
    const script = state.scripted ? state.running?.start?.script : undefined;
    if (script === undefined || !active || state.stopping) return false;
    const [firstReport] = reportsOf(state, state.running);
    const hasStep = (request: Request): boolean =>
      request === firstReport || script.some((one) => asksFor(one, request));
    const to = openRequests(state).find((request) => request.id && !hasStep(request));
    if (to !== undefined) await this.#send({ do: "reply", to });
    return to !== undefined;
  }

  async #send(step: LineStep): Promise<void> {
    const { worker } = this;
    const composed = this.#composer.compose(step, worker.state);
    if (composed === undefined || !worker.active) return;
    const joined = worker.state.last.record.from === "host" || step.wait === "nothing" || step.wait === "same-write";
    // The line is put on record before its first byte is written, because a worker may act on a message before its LF.
    worker.record({ ...composed.record, at: worker.clock.now(), ...(joined && { joined }) });
    const patientUntil = performance.now() + worker.context.timeoutMs * PIECES_SHARE;
    for (const [index, piece] of composed.pieces.entries()) {
      if (index > 0) {
        this.#flush();
        await this.#letRun(patientUntil);
      }
      this.#held = this.#held.length === 0 ? piece : Buffer.concat([this.#held, piece]);
      await this.#writeBulk();
    }
    if (step.quirk === "no-lf") this.#leave(false);
    else if (step.wait !== "same-write") this.#flush();
  }

  /**
   * A long line passes through its pipe in hundreds of rounds, in each of which the kit and the worker both wait for a
   * CPU. The clock is not read meanwhile, so the worker's time runs only once it has the line or has stopped reading.
   */
  async #writeBulk(): Promise<void> {
    const { subject, context } = this.worker;
    for (let reading = true; reading && this.#held.length > SLICE_BYTES && this.worker.active; ) {
      const slice = this.#held.subarray(0, SLICE_BYTES);
      this.#held = this.#held.subarray(SLICE_BYTES);
      const taken = new Promise<boolean>((resolve) => subject.write(slice, () => resolve(true)));
      const options = { ref: false, signal: AbortSignal.any([context.signal]) };
      reading = await Promise.race([taken, sleep(context.timeoutMs, false, options).catch(() => false)]);
    }
  }

  /** On a busy machine, a worker that has yet to get a CPU would meet the next write together with the last. */
  async #letRun(until: number): Promise<void> {
    do await sleep(PIECE_GAP_MS);
    while (this.worker.subject.tree.isRunnable() && performance.now() < until);
  }

  #flush(): void {
    if (this.#held.length > 0) this.worker.subject.write(this.#held);
    this.#held = Buffer.alloc(0);
  }

  #leave(closeEvents: boolean): void {
    const { worker } = this;
    this.#flush();
    if (closeEvents) {
      worker.recordOs({ event: "disconnect", channel: "events" });
      worker.subject.closeEvents();
      // Send a ping, so that the worker has to write to the pipe that was just closed.
      const ping = this.#composer.compose(PING_LINE, worker.state);
      if (ping !== undefined) {
        worker.record({ ...ping.record, at: worker.clock.now() });
        worker.subject.write(Buffer.concat(ping.pieces));
      }
    }
    worker.recordOs({ event: "disconnect" });
    worker.subject.closeCommands();
  }

  async #reconnect(): Promise<boolean> {
    const { inbox } = this.worker.launch;
    if (inbox === undefined) return true;
    await this.#drain();
    if (!this.worker.active) return false;
    this.worker.subject.write(Buffer.from('{"version":1,"type":"agent.p'));
    await sleep(PIECE_GAP_MS);
    if (!(await this.worker.connect(inbox))) return false;
    if (this.worker.state.sequence?.attach === undefined) return true;
    // Send a ping before the attach, so that the worker has an event to keep until the attach arrives.
    await this.#send(PING_LINE);
    await sleep(PIECE_GAP_MS);
    await this.#sendAttach({ do: "attach" });
    return true;
  }

  async #attach(step: LineStep): Promise<boolean> {
    const { worker } = this;
    const { inbox } = worker.launch;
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

  /** Sends a ping and waits for its answer, so that a new connection can't overtake the commands before it. */
  async #drain(): Promise<void> {
    await this.#send(PING_LINE);
    await this.settle();
  }

  async #listen(): Promise<void> {
    const { worker } = this;
    const { state } = worker;
    const enough = state.heartbeats + 2;
    const limitMs = Math.max(MISSED_HEARTBEATS * (worker.launch.heartbeat_ms ?? 0), worker.context.timeoutMs);
    this.#flush();
    if (worker.launch.heartbeat_ms === QUIET_HEARTBEAT_MS) return;
    await worker.waitFor("heartbeat:periodic", () => state.heartbeats >= enough, limitMs);
  }
}
