import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { answerStep, fitsSchema, keptOutput, startFields } from "./resume.mjs";
import { has } from "./switches.mjs";
import { kill, Worker } from "./worker-process.mjs";

const OPEN = ["queued", "sent", "running"];
const MAX_CRASHES = 3;

/** A zombie has no command line. */
function isRunning(pid, command) {
  try {
    if (process.platform !== "linux") return process.kill(pid, 0);
    return readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(command.join("\0"));
  } catch {
    return false;
  }
}

/** One agent's queue. `record` is all that is stored. */
export class Agent {
  worker;
  /** Its open task.wait. */
  wait;
  /** The payload of its worker's latest event. */
  heard;
  #crashes = 0;
  #paused = false;
  #closed = false;
  #listener = { event: (message) => this.#onEvent(message), gone: (code) => this.#onGone(code) };

  constructor(host, record) {
    this.host = host;
    this.record = record;
  }

  async recover() {
    const { pid, command, turns } = this.record;
    if (this.record.seq > 0 && !has("never-attaches") && isRunning(pid, command)) {
      this.worker = new Worker(this.host, this.record, undefined, undefined, this.#listener);
      return;
    }
    this.#paused = true;
    if (pid !== undefined && !has("ignores-survivor") && isRunning(pid, command)) {
      kill(-pid);
      while (isRunning(pid, command)) await sleep(10);
    }
    for (const turn of turns) {
      if (turn.state === "running") turn.state = turn.resume && !has("resumes-only-workers") ? "queued" : "failed";
      else if (turn.state === "sent") turn.state = "queued";
    }
    this.#paused = false;
    this.advance();
  }

  send(prompt, newRun, data) {
    const { turns } = this.record;
    const turn = { id: randomUUID(), prompt, newRun, ...data, state: "queued" };
    const dropped = has("drops-second-in-queue") && turns.some(({ state }) => state === "queued") && this.current;
    if (has("fails-fifth-prompt") && turns.length === 4) turn.state = "failed";
    if (!dropped) turns.push(turn);
    this.woken = true;
    this.record.stopped = false;
    this.advance();
    return turn.id;
  }

  cancel(id) {
    const turn = this.current;
    const missed = turn?.state === "sent" && has("cancels-only-acknowledged");
    if (turn?.id === id && !has("cancel-does-nothing") && !missed)
      this.worker.write("turn.cancel", { cause: "user" }, { turn_id: has("cancel-wrong-id") ? id : turn.turnId });
    if (turn?.id === id) {
      turn.canceling = true;
      this.host.tree.cancel(this, false);
    }
    return {};
  }

  stop(origin) {
    this.record.stopped = true;
    if (origin !== "process") this.host.tree.cancel(this, false);
    this.#closed ||= origin === "process";
    for (const turn of this.record.turns) {
      if (turn.state === "queued" && origin !== "process" && !has("stop-keeps-queue")) turn.state = "canceled";
      else if (OPEN.includes(turn.state) && turn.state !== "queued") turn.stopped = true;
    }
    if (origin !== "process" && this.current?.state === "sent")
      Object.assign(this.current, has("resends-after-stop") ? { stopped: false } : { state: "canceled" });
    this.host.save();
    return this.worker?.shutDown(origin);
  }

  get current() {
    return this.record.turns.find(({ state }) => state === "sent" || state === "running");
  }

  advance() {
    const { record, worker, host } = this;
    const queued = record.turns.filter(({ state }) => state === "queued");
    const next = has("newest-first") ? queued.at(-1) : queued[0];
    host.save();
    host.tree.review();
    if (next === undefined || this.#paused || this.#closed) return;
    if (next.waits && has("never-wakes-waiting")) return;
    if (worker === undefined) return this.#launch(next);
    if (!worker.idle || worker.stopping || !host.tree.mayStart(this, next)) return;
    const { max_turns, counters } = record;
    if (has("counts-budget-itself") && !next.newRun && max_turns > 0 && counters.current_run_turns >= max_turns) {
      next.state = "failed";
      return this.advance();
    }
    const terms = host.tree.termsFor(this, next);
    const fields = startFields(next, worker);
    if (terms === undefined || fields === undefined) {
      next.state = "failed";
      return setImmediate(() => this.advance());
    }
    const id = has("new-id-each-try") ? randomUUID() : has("one-id-for-all") ? "start" : next.id;
    this.#begin(next, id);
    const payload = {
      prompt: has("wraps-prompts") ? `The user says: ${next.prompt}` : next.prompt,
      ...terms,
      ...fields,
    };
    if (has("cuts-prompts")) payload.prompt = payload.prompt.slice(0, 65_536);
    if (has("latin1-prompts")) payload.prompt = Buffer.from(payload.prompt).toString("latin1");
    if ((next.newRun && !has("drops-new-run")) || has("always-new-run")) payload.new_run = true;
    if (has("settles-too-early")) payload.settled = [id];
    worker.start(id, payload);
  }

  /** The command id is stored too, or the next host could not tell which turn a replayed event acknowledges. */
  #begin(turn, commandId) {
    Object.assign(turn, { state: "sent", commandId, output: keptOutput(turn) });
    this.host.save();
  }

  #launch(next) {
    const { record, host } = this;
    if (has("never-launches") || (record.epoch > 0 && has("never-restarts"))) return;
    if (has("restarts-only-on-send") && !this.woken && this.#crashes > 0) return;
    const isBare = !(next.attachments ?? next.resume);
    const task = has("task-at-launch") && next.newRun && isBare && !record.delegates ? next : undefined;
    if (task !== undefined) this.#begin(task, "");
    const counters = has("restarts-from-zero") ? {} : { ...record.counters, ...(task && { current_run_turns: 0 }) };
    record.epoch++;
    host.save();
    this.worker = new Worker(host, record, counters, task?.prompt, this.#listener);
    record.pid = this.worker.pid;
    host.save();
  }

  #count(payload) {
    for (const name of ["lifetime_turns", "current_run_turns"]) {
      const value = payload[name];
      if (Number.isSafeInteger(value) && value >= 0) this.record.counters[name] = value;
      else if (value !== undefined && has("trusts-counters")) this.record.counters[name] = value;
      else if (value === undefined && has("absent-counter-is-1")) this.record.counters[name] = 1;
      else if (Number(value) > 0 && Number(value) < 1e6 && has("rounds-counters"))
        this.record.counters[name] = Math.floor(value);
    }
  }

  /** The code with which a request is refused before the tree looks at it. */
  #refusal(type, payload) {
    if (type === "approval.request" || type === "plan.step") return "capability_missing";
    if (!type.startsWith("task.")) return undefined;
    if (Object.values(payload).some((value) => Array.isArray(value?.[0])))
      return has("one-code-for-all") ? "refused" : "invalid_request";
    const denied = type === "task.list" && this.record.denies.includes("agent_task_list");
    return denied && !has("ignores-denied-coordinator") ? "tool_denied" : undefined;
  }

  #onEvent(message) {
    const { type, payload } = message;
    const { worker } = this;
    if (worker.capabilities.includes("policy") || worker.capabilities.includes("delegate")) {
      const code = this.#refusal(type, payload);
      this.heard = payload;
      if (code === undefined) this.host.tree.hear(this, message);
      else worker.write("request.reply", { request_id: message.message_id, error: { code, message: "No." } });
    }
    const turn = this.current;
    if (type.startsWith("step.") && turn?.resume && !has("ignores-steps")) {
      const result = answerStep(turn, type, payload);
      this.host.save();
      worker.write("request.reply", { request_id: message.message_id, result });
    }
    if (type === "turn.waiting" && turn?.resume) turn.waits = true;
    if (type === "turn.waiting" && has("waiting-cancels-tasks"))
      for (const task of this.host.tree.tasksOf(this)) task.record.canceled = true;
    const { command_id: id } = payload;
    const same = has("compares-ids-loosely") ? id?.endsWith?.(turn?.commandId) : id === turn?.commandId;
    const ours = id ? same : payload.turn_id === turn?.turnId;
    if (type === "turn.result" && has("overwrites-outcome")) {
      const ended = this.record.turns.find(({ commandId, state }) => commandId === id && !OPEN.includes(state));
      if (ended !== undefined) ended.state = payload.status;
    }
    if (type === "tool.started" && turn?.state === "sent" && has("progress-acknowledges")) turn.mayHaveRun = true;
    if (type === "turn.failed" && turn?.state === "running" && has("takes-any-failure")) turn.state = "failed";
    if (type === "agent.ready" || (type === "agent.idle" && worker.ready)) {
      if (type === "agent.ready" && turn?.state === "running" && has("takes-second-ready")) turn.state = "failed";
      this.#count(payload);
      const overBudget = this.overBudget && has("stalls-after-budget");
      if (turn === undefined && !overBudget) worker.rest();
    } else if (type === "turn.started" && turn?.state === "sent") {
      if (payload.nested_turn && !has("takes-nested-ack")) return;
      if (id ? id !== turn.commandId && !has("takes-any-ack") : has("needs-command-id") && turn.commandId !== "")
        return;
      this.#count(payload);
      Object.assign(turn, { state: "running", turnId: payload.turn_id });
      if (turn.resume) turn.resume.count++;
      worker.acknowledged(payload.turn_id);
    } else if (type === "error" && payload.code === "turn_rejected" && turn?.state === "sent") {
      if (id !== turn.commandId && !has("takes-any-refusal")) return;
      this.overBudget = payload.reason === "max_turns" && id === turn.commandId;
      turn.state = payload.reason === "busy" ? "queued" : "failed";
      if (this.overBudget && has("sends-after-refusal")) worker.rest();
      const { turns } = this.record;
      if (has("busy-goes-to-back")) turns.push(...turns.splice(turns.indexOf(turn), 1));
    } else if (type === "turn.duplicate" && turn?.state === "sent" && ours && worker.capabilities.includes("dedupe")) {
      turn.state = payload.result.status;
      const { counters } = this.record;
      if (!has("forgets-duplicate-turn")) counters.lifetime_turns++;
      counters.current_run_turns = turn.newRun ? 1 : counters.current_run_turns + 1;
      if (has("keeps-worker-after-duplicate")) worker.rest();
      else worker.shutDown(undefined);
    } else if ((type === "message.delta" || (has("takes-any-delta") && payload.delta)) && turn !== undefined) {
      turn.output += has("trusts-shapes") ? payload.delta.toWellFormed() : payload.delta;
      return;
    } else if (type === "turn.result" && turn?.state === "running" && (ours || has("takes-any-result"))) {
      const isPause = turn.resume && payload.status === "canceled" && !turn.canceling && !worker.stopping;
      if (isPause && !has("pause-ends-turn")) return;
      const isValid = payload.status === "succeeded" && fitsSchema(turn, payload.value);
      const status = isValid || payload.status === "canceled" ? payload.status : "failed";
      const output = turn.resume?.count > 1 ? turn.output : payload.output;
      const kept = typeof payload.output === "string" && !(status === "failed" && has("failure-drops-output"));
      Object.assign(turn, {
        state: has("failure-is-success") ? "succeeded" : status,
        output: kept ? output : "",
        value: payload.value,
      });
      worker.awaitIdle();
      this.#crashes = 0;
      if (has("sends-after-result")) worker.rest();
    } else return;
    this.advance();
  }

  #onGone(code) {
    const { worker, record } = this;
    const turn = this.current;
    this.worker = undefined;
    this.woken = false;
    record.pid = undefined;
    if (turn?.stopped) turn.state = "canceled";
    else if (turn?.state === "sent")
      turn.state = worker.gaveUp || turn.mayHaveRun || has("fails-unacknowledged") ? "failed" : "queued";
    else if (turn?.resume && !worker.stopping && !has("never-resumes")) turn.state = "queued";
    else if (turn !== undefined && has("reruns-lost-turn") && !worker.stopping) turn.state = "queued";
    else if (turn !== undefined && has("lost-turn-is-canceled")) turn.state = "canceled";
    else if (turn !== undefined) turn.state = code === 0 && has("exit-0-is-success") ? "succeeded" : "failed";
    if (turn !== undefined && worker.origin === "deadline" && has("deadline-drops-output")) turn.output = "";
    if (worker.origin === "targeted" && has("restarts-after-stop")) return this.#launch({});
    const crashed = !worker.stopping || worker.gaveUp;
    if (
      (crashed && ++this.#crashes >= (has("gives-up-early") ? 2 : MAX_CRASHES)) ||
      (!worker.ready && crashed && has("gives-up-early"))
    ) {
      for (const queued of record.turns) if (queued.state === "queued") queued.state = "failed";
      this.#crashes = 0;
    }
    if (crashed) {
      this.#paused = true;
      setTimeout(() => {
        this.#paused = false;
        this.advance();
      }, this.host.timeouts.restart_ms);
    }
    this.advance();
  }
}
