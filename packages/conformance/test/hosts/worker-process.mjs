import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { connect } from "node:net";
import { join } from "node:path";
import { readEvents } from "./read-events.mjs";
import { has } from "./switches.mjs";

const PROGRESS = [
  "turn.started",
  "message.delta",
  "turn.progress",
  ...(has("ignores-tool-progress") ? [] : ["tool.started"]),
];

export function kill(pid, signal = "SIGKILL") {
  // A worker that could not be launched has no process id.
  if (!pid) return;
  try {
    process.kill(pid, signal);
  } catch {
    // It has gone already.
  }
}

/** One launch of a worker: its channels and its timers. */
export class Worker {
  ready = false;
  idle = false;
  stopping = false;
  gaveUp = false;
  capabilities = [];
  #timers = new Map();
  #commands;

  /** Without `counters`, it takes over the running worker of an earlier host. */
  constructor({ timeouts, transport, folder, save }, record, counters, task, listener) {
    const { id, command, max_turns, epoch } = record;
    Object.assign(this, { timeouts, agentId: id, record, save });
    const inbox = transport === "inbox" ? join(folder, `${id}.${epoch}`) : undefined;
    if (counters === undefined) {
      this.#attach(inbox, listener);
      return;
    }
    record.seq = 0;
    const launch = {
      agent_id: id,
      state_dir: join(folder, id),
      transport,
      inbox,
      max_turns: has("one-turn-more") && max_turns ? max_turns + 1 : max_turns,
      epoch: has("same-epoch") ? 1 : epoch,
      ...counters,
    };
    const fields = Object.entries({ ...(has("launches-by-flags") && launch), task }).filter(
      ([, value]) => value !== undefined,
    );
    const placeholder = has("fills-first-placeholder") ? /{(\w+)}/ : /{(\w+)}/g;
    const filled = command.slice(1).map((word) => word.replace(placeholder, (whole, name) => launch[name] ?? whole));
    const args = [...filled, "--verbose", ...fields.flatMap((field) => ["--turnwire", field.join("=")])];
    const env = has("launches-by-flags") ? {} : { TURNWIRE_LAUNCH: JSON.stringify(launch) };
    const child = spawn(command[0], args, { env, cwd: folder, detached: true, shell: has("launches-by-shell") });
    this.pid = child.pid;
    if (inbox === undefined) this.#commands = child.stdin.on("error", () => {});
    if (!has("ignores-stderr")) child.stderr.resume();
    this.started = new Promise((resolve) => {
      this.onStarted = resolve;
    });
    readEvents(child.stdout, (message) => {
      if (message.type === "agent.ready" && this.ready && !has("takes-second-ready")) return;
      if (message.type === "agent.ready" && inbox !== undefined) this.#commands = connect(inbox).on("error", () => {});
      if (message.type === "agent.ready") this.capabilities = [message.payload.capabilities ?? []].flat();
      this.#take(message, listener);
    });
    this.gone = new Promise((resolve) => {
      const settle = (code) => {
        if (this.over) return;
        this.over = true;
        for (const timer of this.#timers.values()) clearTimeout(timer);
        if (!has("kills-only-the-leader")) kill(-this.pid);
        this.onStarted();
        listener.gone(code);
        resolve();
      };
      if (!has("crashes-on-failed-launch")) child.on("error", () => settle(null));
      child.on("exit", (code) => {
        const finish = () => settle(code);
        if (child.stdout.readableEnded) finish();
        child.stdout.on("end", finish);
        if (!has("waits-for-the-pipe") || this.stopping) this.#set("drain_ms", finish);
      });
    });
    if (!has("waits-for-ready")) this.#set("ready_ms", () => this.#giveUp());
    if (task !== undefined) this.#beginTurn();
    if (has("sends-before-ready") && inbox === undefined) {
      Object.assign(this, { idle: true, capabilities: ["policy"] });
      queueMicrotask(() => listener.event({ type: "agent.ready", payload: {} }));
    }
  }

  #take(message, listener) {
    if (message.seq <= this.record.seq && !has("takes-repeated-events")) return;
    this.record.seq = message.seq ?? this.record.seq;
    this.#time(message);
    if (!this.over) listener.event(message);
    if (message.seq !== undefined) this.save();
  }

  #attach(inbox, listener) {
    const socket = connect(inbox).on("error", () => {});
    Object.assign(this, { pid: this.record.pid, ready: true, capabilities: ["replay"] });
    this.#commands = socket;
    readEvents(socket, (message) => this.#take(message, listener));
    // Node destroys a socket whose write fails, with all that is unread. This mutant writes until that happens.
    if (has("deaf-after-failed-write"))
      socket.on("data", (chunk) => {
        if (chunk.length < 10_000) return;
        socket.pause();
        setInterval(() => this.write("agent.ack", { seq: this.record.seq }), 10);
      });
    this.gone = new Promise((resolve) => socket.on("close", resolve)).then(() => {
      this.over = true;
      for (const timer of this.#timers.values()) clearTimeout(timer);
      listener.gone(null);
    });
    this.write("agent.attach", { after: this.record.seq });
  }

  write(type, payload, more) {
    const timestamp = has("no-timestamp") ? undefined : new Date().toISOString();
    const message = {
      version: 1,
      type,
      message_id: has("one-id-for-commands") ? "command" : randomUUID(),
      agent_id: has("wrong-agent-id") ? "host" : this.agentId,
      timestamp,
      payload,
      ...more,
    };
    this.#commands?.write(`${JSON.stringify(message)}\n`);
  }

  start(id, payload) {
    this.idle = false;
    this.turnId = undefined;
    if (!has("evicts-in-mid-turn")) this.#clear("idle_ms");
    this.#beginTurn();
    for (let times = has("repeats-starts") ? 2 : 1; times > 0; times--)
      this.write("turn.start", payload, { message_id: id });
    if (has("pings")) this.write("agent.ping", {});
    if (has("acks-unasked")) this.write("agent.ack", { seq: 1 });
    if (!has("waits-for-ack")) this.#set("ack_ms", () => this.#giveUp());
  }

  acknowledged(turnId) {
    this.turnId = turnId;
    if (!has("keeps-ack-timer")) this.#clear("ack_ms");
    this.#watchProgress();
  }

  /** The turn has its result. */
  awaitIdle() {
    this.#clear("stall_ms");
    if (!has("waits-for-idle")) this.#set("ack_ms", () => this.shutDown(undefined));
  }

  stopWatching() {
    this.#clear("stall_ms");
  }

  rest() {
    this.idle = true;
    for (const name of ["ack_ms", "stall_ms"]) this.#clear(name);
    if (!has("one-deadline-for-all-runs")) this.#clear("deadline_ms");
    if (this.served) this.#set("idle_ms", () => this.shutDown(undefined));
  }

  shutDown(origin) {
    if (this.stopping) return this.gone;
    if (!this.ready && has("forgets-starting-worker")) return undefined;
    Object.assign(this, { stopping: true, origin });
    const said = has("no-origin")
      ? undefined
      : has("session-as-targeted") && origin === "session"
        ? "targeted"
        : origin;
    if (!this.ready) this.#kill();
    else if (has("stops-by-sigterm")) kill(this.pid, "SIGTERM");
    else this.write("agent.shutdown", { origin: said });
    if (has("signals-too")) kill(this.pid, "SIGTERM");
    if (has("crashes-after-grace")) this.#set("grace_ms", () => process.exit(1));
    else if (has("no-grace") || (has("no-grace-at-deadline") && origin === "deadline"))
      setTimeout(() => this.#kill(), 30);
    else if (!has("never-kills"))
      this.#set("grace_ms", () => (has("kills-by-sigterm") ? kill(this.pid, "SIGTERM") : this.#kill()));
    return this.gone;
  }

  #beginTurn() {
    if (this.served && has("one-deadline-for-all-runs")) return;
    this.served = true;
    if (has("deadline-only-cancels")) this.#set("deadline_ms", () => this.write("turn.cancel", {}));
    else if (!has("no-deadline")) this.#set("deadline_ms", () => this.shutDown("deadline"));
  }

  #watchProgress() {
    this.#set("stall_ms", () => this.write("turn.cancel", { reason: "It stalled." }));
  }

  #time({ type, turn_id: turnId }) {
    if (type === "agent.ready") {
      this.ready = true;
      if (!has("keeps-ready-timer")) this.#clear("ready_ms");
      this.onStarted?.();
    }
    const beat = type === "agent.heartbeat";
    if (!has("waits-in-silence") && !(beat && has("ignores-heartbeats"))) this.#set("silence_ms", () => this.#giveUp());
    const ours = turnId === undefined || turnId === this.turnId || has("any-progress-counts");
    const progress = PROGRESS.includes(type) && ours && !has("ignores-progress");
    if (this.#timers.has("stall_ms") && (progress || (beat && has("heartbeat-is-progress")))) this.#watchProgress();
    if (beat && has("heartbeat-renews-ack")) this.#timers.get("ack_ms")?.refresh();
    if (type === "message.delta" && has("delta-renews-ack")) this.#timers.get("ack_ms")?.refresh();
    if (beat && has("heartbeat-renews-ready")) this.#timers.get("ready_ms")?.refresh();
    if (beat && has("heartbeat-renews-grace")) this.#timers.get("grace_ms")?.refresh();
    if (this.idle && beat && has("heartbeat-prevents-eviction")) this.rest();
  }

  #giveUp() {
    Object.assign(this, { gaveUp: true, stopping: true });
    this.#kill();
  }

  #kill() {
    if (!this.over) kill(has("kills-only-the-leader") ? this.pid : -this.pid);
  }

  #set(name, action) {
    this.#clear(name);
    if (!this.over) this.#timers.set(name, setTimeout(action, this.timeouts[name]));
  }

  #clear(name) {
    clearTimeout(this.#timers.get(name));
    this.#timers.delete(name);
  }
}
