import { decode, isCount, type Launch } from "@turnwire/protocol";
import type { LineRecord, OsRecord, StrayMark } from "@turnwire/protocol/files";
import { type Fields, fieldsOf, textOf } from "../../../base/json.js";
import type { Line } from "../../../engine/evidence.js";
import { countsOf } from "../../wire/counts.js";
import type { HostTracker } from "./facts.js";
import { type Agent, type Delivery, hasCrashed, type Worker } from "./state.js";
import { listOf } from "./tree.js";

/** After this many crashes in a row, a host may stop trying. */
export const CRASH_LOOP = 2;
/** How many deliveries of a worker to keep. No host goes back further than this to send a start again. */
const MAX_DELIVERIES = 64;
const PROGRESS = new Set(["message.delta", "turn.progress", "tool.started", "tool.finished"]);

/** Follows one worker process from the worker's side: what it was sent, and what the host has had the chance to read. */
export class WorkerTracker {
  readonly worker: Worker;
  readonly #tracker: HostTracker;
  /** Prompts are compared by their sizes, because redaction keeps those. */
  readonly #promptBytes = new WeakMap<Delivery, number>();

  #seq = 0;

  constructor(tracker: HostTracker, agent: Agent, spawn: Line, launch: Launch | undefined) {
    const life = tracker.state.launchingLife;
    this.#tracker = tracker;
    this.worker = { agent, spawn, launch, life, deliveries: [], last: spawn, contacted: false, killed: false };
    agent.workers.push(this.worker);
    agent.shown = undefined;
  }

  os(line: Line, record: OsRecord): void {
    const { worker } = this;
    const { emit } = this.#tracker;
    switch (record.event) {
      case "spawn":
        emit("launched", { worker, record });
        if (record.task !== undefined) this.#deliver(line, undefined, record.task);
        break;
      case "disconnect":
        // In a recording, another host may take over here, which knows other things than the one before did.
        if (!this.#tracker.state.driven && record.channel === "events")
          Object.assign(worker, { open: undefined, shutdown: undefined });
        worker.urgedToExit ??= line;
        break;
      case "signal":
        worker.urgedToExit ??= line;
        emit("signal", { worker, line, signal: record.signal ?? "" });
        break;
      case "stderr":
        emit("stderr", { worker, line });
        break;
      case "child-spawn":
        worker.child = { spawn: line };
        break;
      case "child-exit":
        if (worker.child !== undefined) worker.child.exit = line;
        break;
      case "exit":
        this.#exit(line, record);
    }
  }

  command(line: Line, record: LineRecord): void {
    const { worker } = this;
    const { emit } = this.#tracker;
    const decoded = decode({ text: record.line.replace(/^\ufeff/, ""), fault: record.fault });
    // Half a line is what a partial write leaves, and no host can help that.
    if (decoded.kind === "invalid" && record.unterminated) return;
    worker.contacted = true;
    emit("command", { worker, line, decoded });
    if (decoded.kind !== "message") return;
    const { type, message_id: id } = decoded.message;
    const payload = fieldsOf(decoded.message.payload);
    if (type === "turn.start") this.#deliver(line, textOf(id) ?? "", textOf(payload.prompt) ?? "", payload);
    // A host that attaches to the worker of an earlier life makes it its own.
    else if (type === "agent.attach") worker.life = this.#tracker.state.life;
    else if (type === "request.reply" && worker.open !== undefined) worker.open.waiting = undefined;
    else if (type === "turn.cancel") emit("cancel", { worker, line });
    else if (type === "agent.shutdown" && worker.shutdown === undefined) {
      worker.shutdown = line;
      emit("shutdown", { worker, line, origin: payload.origin ?? undefined });
    }
  }

  event(line: Line, record: LineRecord): void {
    const { worker } = this;
    if (record.stray !== undefined) {
      this.#stray(line, record, record.stray);
      return;
    }
    const decoded = decode({ text: record.line.replace(/^\ufeff/, ""), fault: record.fault });
    const payload = decoded.kind === "message" ? fieldsOf(decoded.message.payload) : {};
    const seq = decoded.kind === "message" ? decoded.message.seq : undefined;
    // An event that a puppet sends again has had its effect.
    if (this.#tracker.state.driven && isCount(seq)) {
      if (seq <= this.#seq) return;
      this.#seq = seq;
    }
    this.#tracker.emit("output", { worker, line, record, decoded, payload });
    worker.last = line;
    if (decoded.kind !== "message") return;
    const { type } = decoded.message;
    const { open } = worker;
    if (type === "agent.ready" && worker.ready === undefined) {
      worker.ready = line;
      worker.capabilities = listOf(payload.capabilities);
      worker.idle = line;
      this.#tracker.emit("ready", { worker, line });
    } else if (type === "agent.exited") worker.exitedEvent ??= line;
    else if (type === "agent.idle") {
      if (open?.result?.status === "succeeded" && worker.life === this.#tracker.state.life) worker.agent.crashes = 0;
      // An idle that crosses a start is about the turn before it.
      if (open === undefined || (open.ack ?? open.refusal ?? open.result))
        Object.assign(worker, { idle: line, open: undefined });
    } else if (open === undefined) return;
    else if (type === "turn.started") this.#started(open, line, payload);
    else if (type === "error" && payload.code === "turn_rejected") this.#refused(open, line, payload);
    else if (type === "turn.duplicate" && payload.command_id === open.id) {
      open.ack ??= line;
      if (!payload.result) return;
      open.result ??= resultOf(line, fieldsOf(payload.result));
      worker.open = undefined;
      this.#tracker.emit("duplicate", { delivery: open, line });
    } else if (type === "turn.result") open.result ??= resultOf(line, payload);
    else if (type === "turn.waiting" && open.resume !== undefined) open.waiting = line;
    else if (PROGRESS.has(type)) Object.assign(open, { progress: line, waiting: undefined });
  }

  #stray(line: Line, record: LineRecord, stray: StrayMark): void {
    const { worker } = this;
    worker.last = line;
    worker.agent.sentStrays ||= !stray.repeated;
    // The specification doesn't say what a host makes of a broken event, so it may fail the turn.
    if (stray.flaw === "shape") for (const prompt of worker.agent.prompts) prompt.mayBeGivenUp = true;
    const decoded = decode({ text: record.line, fault: record.fault });
    const message = decoded.kind === "message" ? decoded.message : undefined;
    this.#tracker.emit("stray", { worker, line, stray, message });
  }

  #deliver(line: Line, id: string | undefined, text: string, payload: Fields = {}): void {
    const { worker } = this;
    const { emit } = this.#tracker;
    const bytes = Buffer.byteLength(text);
    const prompt = worker.agent.prompts.find((asked) => text.includes(asked.text));
    const earlier = id ? worker.deliveries.findLast((delivery) => delivery.id === id) : undefined;
    if (earlier !== undefined) {
      const samePrompt = earlier.prompt === prompt && this.#promptBytes.get(earlier) === bytes;
      emit("repeated", { delivery: earlier, line, samePrompt });
      if (!(earlier.ack ?? earlier.refusal)) earlier.copies++;
      // A repeated start is a new delivery only if the worker refused the first without remembering its id.
      if (earlier.refusal === undefined || earlier.refusal.reason === "max_turns") return;
    }
    const newRun = id === undefined ? undefined : payload.new_run === true;
    const resume = payload.resume ? fieldsOf(payload.resume) : undefined;
    const delivery: Delivery = { line, worker, id, newRun, prompt, resume, enabledBy: worker.idle, copies: 0 };
    const busyWith = worker.open;
    this.#promptBytes.set(delivery, bytes);
    if (worker.deliveries.push(delivery) > MAX_DELIVERIES) worker.deliveries.shift();
    prompt?.deliveries.push(delivery);
    if (busyWith?.ack === undefined) worker.open = delivery;
    emit("delivered", { delivery, busyWith, text, payload });
  }

  #started(delivery: Delivery, line: Line, payload: Fields): void {
    const { emit } = this.#tracker;
    const id = textOf(payload.command_id) || undefined;
    const nested = payload.nested_turn === true;
    if (delivery.ack !== undefined) delivery.progress = line;
    else if (nested || (id !== undefined && id !== delivery.id))
      emit("falseAnswer", { delivery, kind: nested ? "nested" : "stale" });
    else {
      const turnId = textOf(payload.turn_id);
      Object.assign(delivery, { ack: line, progress: line, counts: countsOf(payload), turnId });
      emit("acknowledged", { delivery, line, named: id !== undefined });
    }
  }

  #refused(open: Delivery, line: Line, { command_id: id, reason }: Fields): void {
    const { worker } = this;
    const delivery = worker.deliveries.findLast((sent) => sent.id === id && !(sent.ack ?? sent.refusal));
    if (delivery === undefined || id === undefined) {
      if (open.ack === undefined) this.#tracker.emit("falseAnswer", { delivery: open, kind: "stale" });
      return;
    }
    const final = reason === "max_turns";
    if (final || delivery.copies-- === 0) delivery.refusal = { line, reason };
    if (delivery === open && !final && delivery.refusal !== undefined) worker.open = undefined;
    this.#tracker.emit("refused", { delivery, reason });
  }

  #exit(line: Line, record: OsRecord): void {
    const { worker } = this;
    const { agent } = worker;
    if (worker.exit !== undefined) return;
    worker.exit = line;
    worker.killed = typeof record.signal === "string";
    agent.shown = undefined;
    if (hasCrashed(worker)) {
      // A worker that dies before the host has contacted it has failed to start. A host may give up after one such
      // failure.
      const started = worker.contacted || worker.deliveries.some(({ ack }) => ack !== undefined);
      agent.crashes += started ? 1 : CRASH_LOOP;
      if (agent.crashes >= CRASH_LOOP) for (const prompt of agent.prompts) prompt.mayBeGivenUp = true;
    }
    this.#tracker.emit("exit", { worker, line });
  }
}

function resultOf(line: Line, { status, output, value }: Fields): Delivery["result"] {
  return { line, status, output: textOf(output), value };
}
