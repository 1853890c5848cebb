import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { lint } from "../src/index.js";

export const withVerdict = (report, wanted) =>
  report.rules.filter(({ verdict }) => verdict === wanted).map(({ id }) => id);
export const violated = (report) => withVerdict(report, "violated");
export const resultOf = (report, rule) => report.rules.find(({ id }) => id === rule);

export function lintBytes(content, options) {
  async function* stream() {
    yield Buffer.from(content);
  }
  return lint([{ name: "the log", stream: stream() }], options);
}

export function scratch(whenFinished = onTestFinished) {
  const folder = mkdtempSync(join(tmpdir(), "tw-"));
  whenFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The live processes that have this text in their environment, or in another of their files. */
export function processesWith(text, file = "environ") {
  const environ = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/${file}`, "latin1");
    } catch {
      return "";
    }
  };
  return existsSync("/proc")
    ? readdirSync("/proc").filter((pid) => /^\d+$/.test(pid) && environ(pid).includes(text))
    : [];
}

/** Builds a transcript in which time passes only when it is told to. */
export class Transcript {
  records = [];
  #at = 0;
  #sent = 0;
  #turns = 0;

  #capabilities;
  #seq = 0;

  constructor(launch = {}, capabilities = undefined) {
    this.#capabilities = capabilities;
    this.records.push({ format: "turnwire-transcript", version: 1, launch });
    this.spawn();
  }

  spawn() {
    this.#seq = 0;
    return this.os("spawn").worker("agent.ready", {
      ...this.counters,
      max_turns: this.records[0].launch.max_turns ?? 0,
      capabilities: this.#capabilities,
      replay_bytes: this.#capabilities?.includes("replay") ? 2 ** 20 : undefined,
    });
  }

  /** Sends this process's events with a higher seq again. */
  resend(after) {
    const own = this.records.slice(this.records.findLastIndex(({ event }) => event === "spawn"));
    const lines = new Set(own.filter(({ from }) => from === "worker").map(({ line }) => line));
    for (const line of lines) if (JSON.parse(line).seq > after) this.raw("worker", line);
    return this;
  }

  /** Takes the newest records off the file, as if nobody had read them. */
  lose(count) {
    this.records.splice(-count);
    return this;
  }

  get counters() {
    return { lifetime_turns: this.#turns, current_run_turns: this.#turns };
  }

  wait(ms) {
    this.#at += ms;
    return this;
  }

  os(event, more) {
    this.records.push({ from: "os", at: this.#at, event, ...more });
    return this;
  }

  raw(from, line) {
    this.records.push({ from, at: this.#at, line });
    return this;
  }

  send(from, type, payload = {}, more = {}) {
    const timestamp = new Date(this.#at).toISOString();
    const envelope = {
      version: 1,
      type,
      message_id: `m${++this.#sent}`,
      agent_id: "a",
      timestamp,
      turn_id: payload.turn_id,
      seq: from === "worker" && this.#capabilities?.includes("replay") ? ++this.#seq : undefined,
      payload,
    };
    return this.raw(from, JSON.stringify({ ...envelope, ...more }));
  }

  host(...message) {
    return this.send("host", ...message);
  }

  worker(...message) {
    return this.send("worker", ...message);
  }

  start(id, prompt = "hello") {
    return this.host("turn.start", { prompt }, { message_id: id });
  }

  started(id) {
    return this.worker("turn.started", { turn_id: `t-${id}`, command_id: id, step: ++this.#turns, ...this.counters });
  }

  result(id, status = "succeeded", more = {}) {
    return this.worker("turn.result", { turn_id: `t-${id}`, command_id: this.records[0].check && id, status, ...more });
  }

  idle(id, counters = this.counters) {
    return this.worker("agent.idle", { turn_id: `t-${id}`, ...counters });
  }

  refuse(id, reason) {
    return this.worker("error", { message: reason, code: "turn_rejected", reason, command_id: id });
  }

  turn(id) {
    return this.start(id).started(id).result(id).idle(id);
  }

  exit() {
    return this.worker("agent.exited", { reason: "shutdown" }).os("exit", { code: 0 });
  }

  close() {
    return this.host("agent.shutdown").exit();
  }

  toString() {
    return this.records.map((record) => `${JSON.stringify(record)}\n`).join("");
  }

  toBareLog(side) {
    return this.records
      .flatMap(({ from, line }) => (line !== undefined && (side ?? from) === from ? `${line}\n` : []))
      .join("");
  }
}
