// Transcripts in a short notation: "kit steer max_turns=1; +start a hold; started a; !result a output=é".
//
// The first step says who made the transcript (see SOURCES), what the worker lists, and its launch. Every other step is
// a method of `Exchange` with its arguments. Unless the second is `spawn`, the worker has been spawned and is ready.
// These apply to the last record of their step:
//   !  it is the offending line      key=value   a field of its payload; dots nest, and - leaves a field out
//   +  it is shown as context        @key=value  a field of its envelope
//                                    #key=value  a field of the record
import { Transcript } from "../../../support.js";

/** The `check` of each kind of header. A `log` is another host's recording, and a `bare` one has no header or spawn. */
const SOURCES = {
  kit: { timeout_ms: 5000, scripts: "scripted" },
  model: { timeout_ms: 5000, scripts: "model" },
  unscripted: { timeout_ms: 5000, scripts: "none" },
  log: undefined,
  bare: undefined,
};

const SHORTHANDS = {
  tokens: (all) => ({ usage: { input_tokens: Math.min(all, 1), output_tokens: Math.max(all - 1, 0) } }),
  lifetime: (count) => ({ lifetime_turns: count }),
  run: (count) => ({ current_run_turns: count }),
  budget: (tokens) => ({ "policy.token_budget": tokens }),
  denied: (names) => ({ "policy.denied_tools": names.split(",") }),
};

const OUTCOME = { task_id: "k", agent: "helper", status: "succeeded", output: "€€" };

/** For each kind of request: its type, its payload and the result that it gets. */
const REQUESTS = {
  spawn: ["task.spawn", { agent: "helper", prompt: "part" }, { task_id: "k€" }],
  await_tasks: ["task.wait", {}, { outcomes: [OUTCOME], pending: [], delivered: [] }],
  report: ["usage.report", {}, {}],
  list: ["task.list", {}, { tasks: [] }],
  ask: [
    "approval.request",
    { kind: "user_question", question_id: "q", question: "Why?" },
    { action: "answer_question" },
  ],
  review: ["approval.request", { kind: "tool_review", calls: [{ id: "k1", name: "rm" }] }, { action: "approve_tools" }],
};

function parseValue(word) {
  if (word === "-") return undefined;
  return /^(-?[\d.]+$|true$|false$|null$|["[{])/.test(word) ? JSON.parse(word) : word;
}

/** A step of a script, from JSON or from `hold`, `fail`, `spawn`, `sleep:50`, `say:é*3` and the like. */
function scriptStep(word) {
  if (typeof word === "object") return word;
  const [, action, value, times] = /^(\w+)(?::(.*?))?(?:\*(\d+))?$/s.exec(word);
  const plain = { fail: "on purpose", spawn: REQUESTS.spawn[1], ask: REQUESTS.ask[1] }[action] ?? true;
  return { [action]: value === undefined ? plain : parseValue(value), times: times && Number(times) };
}

class Exchange extends Transcript {
  #turnId;
  #connections = 0;
  #attached;
  #results = new Map();

  constructor(source, launch, capabilities) {
    super(launch, capabilities);
    this.lose(1).records[0].check = SOURCES[source];
  }

  spawn() {
    return this.os("spawn");
  }

  ready() {
    super.spawn().records.splice(-2, 1);
  }

  restart() {
    this.os("signal", { signal: "SIGKILL" }).quit("SIGKILL").spawn().ready();
  }

  raw(from, line) {
    super.raw(from, line);
    if (from === "worker" && this.records[0].check) this.records.at(-1).connection = this.#attached;
    return this;
  }

  /** Time passes, and a record that means nothing shows it. */
  silence(ms) {
    this.wait(ms).os("noted");
  }

  start(id, ...script) {
    return super.start(id, script.length > 0 ? `turnwire:${JSON.stringify(script.map(scriptStep))}` : undefined);
  }

  started(id) {
    this.#turnId = `t-${id}`;
    return super.started(id);
  }

  /** A start and its acknowledgement. */
  run(id, ...script) {
    this.start(id, ...script).started(id);
  }

  /** The acknowledgement of a task that was given at launch. Its turn is called `task`. */
  task() {
    this.started("task").amend([["command_id", ""]]);
  }

  end(id, status) {
    this.result(id, status).idle(id);
  }

  delta(delta, id) {
    this.worker("message.delta", { delta }, { turn_id: id && `t-${id}` });
  }

  nested() {
    this.worker("turn.started", { nested_turn: true });
  }

  failed(id) {
    this.worker("turn.failed", { turn_id: `t-${id}`, error: { message: "no" } });
  }

  error() {
    this.worker("error", { message: "what" });
  }

  junk() {
    this.raw("host", "junk");
  }

  cancel(id) {
    this.host("turn.cancel", {}, { turn_id: id && `t-${id}` });
  }

  ping() {
    return this.host("agent.ping");
  }

  heartbeat() {
    this.worker("agent.heartbeat");
  }

  /** A ping and its answer. */
  pong() {
    this.ping().heartbeat();
  }

  shutdown(origin) {
    this.host("agent.shutdown", { origin });
  }

  exited(reason = "shutdown", origin = undefined) {
    this.worker("agent.exited", { reason, origin });
  }

  quit(how = 0) {
    return this.os("exit", typeof how === "number" ? { code: how } : { signal: how });
  }

  signal(signal) {
    this.os("signal", { signal });
  }

  connect(error) {
    if (error === undefined) this.#connections++;
    this.os("connect", { error });
  }

  disconnect(channel) {
    return this.os("disconnect", { channel });
  }

  vanish() {
    this.disconnect().disconnect("events");
  }

  attach(after) {
    this.#attached = this.#connections || undefined;
    this.host("agent.attach", { after });
  }

  ack(seq) {
    this.host("agent.ack", { seq });
  }

  /** The event with this seq, once more. */
  again(seq) {
    this.raw("worker", this.records.find(({ from, line }) => from === "worker" && JSON.parse(line).seq === seq).line);
  }

  /** The answer to a duplicate, with no result, or one with this status, or that of a turn that was `lost`. */
  duplicate(id, status) {
    const outcome =
      status === "lost" ? { status: "failed", error: { code: "worker_lost", message: "died" } } : { status };
    const result = status && { turn_id: `t-${id}`, ...outcome };
    this.worker("turn.duplicate", { command_id: id, turn_id: `t-${id}`, result });
  }

  steer(id, text = "é") {
    this.host("turn.steer", { text }, { message_id: id });
  }

  notice(id) {
    this.host("turn.steer", { text: "ended", outcomes: [OUTCOME] }, { message_id: id });
  }

  steered(id) {
    this.worker("turn.steered", { command_id: id });
  }

  rejected(id) {
    this.worker("error", { message: "no", code: "steer_rejected", command_id: id });
  }

  call(name, id = "k") {
    return this.worker("tool.started", { id, name, args: {} });
  }

  done(id = "k") {
    this.worker("tool.finished", { id, is_error: false, content: "" });
  }

  request(id, kind) {
    const [type, payload, result] = REQUESTS[kind];
    this.#results.set(id, result);
    this.worker(type, payload, { message_id: id, turn_id: this.#turnId });
  }

  reply(id) {
    this.host("request.reply", { request_id: id, result: this.#results.get(id) ?? {} });
  }

  refusal(id) {
    this.host("request.reply", { request_id: id, error: { code: "queue_full", message: "Wait." } });
  }

  acked(id) {
    this.worker("request.ack", { request_id: id });
  }

  amend(fields) {
    const record = this.records.at(-1);
    for (const [key, value] of fields) {
      if (key.startsWith("#")) record[key.slice(1)] = value;
      else {
        const message = JSON.parse(record.line);
        const path = key.startsWith("@") ? [key.slice(1)] : ["payload", ...key.split(".")];
        const name = path.pop();
        path.reduce((object, part) => Object.assign(object, { [part]: object[part] ?? {} })[part], message)[name] =
          value;
        if (key === "turn_id") message.turn_id = value;
        record.line = JSON.stringify(message);
      }
    }
  }
}

function parseStep(text) {
  const [first, ...words] = text.match(/(?:"(?:\\.|[^"\\])*"|[^ "])+/g);
  const [, mark, name] = /^([!+]?)(.*)/.exec(first);
  const step = { mark, name, args: [], fields: [] };
  for (const word of words) {
    const [, key, value] = /^([@#]?[\w.]+)=(.*)/s.exec(word) ?? [];
    if (key === undefined) step.args.push(parseValue(word));
    else step.fields.push(...Object.entries(SHORTHANDS[key]?.(parseValue(value)) ?? { [key]: parseValue(value) }));
  }
  return step;
}

/** `opening` is the first step of a text that has none of its own. Lines are numbered from the header, which is 0. */
export function exchange(text, opening = "log") {
  const steps = text.split(";").filter(Boolean).map(parseStep);
  const { name: source, args, fields } = steps[0]?.name in SOURCES ? steps.shift() : parseStep(opening);
  const transcript = new Exchange(source, Object.fromEntries(fields), args.length > 0 ? args : undefined);
  if (source !== "bare" && steps[0]?.name !== "spawn") transcript.spawn().ready();
  const marked = { "!": [], "+": [], "": [] };
  for (const step of steps) {
    transcript[step.name](...step.args);
    transcript.amend(step.fields);
    marked[step.mark].push(transcript.records.length - 1);
  }
  const [header, ...records] = transcript.records;
  return { header: source === "bare" ? undefined : header, records, offending: marked["!"][0], context: marked["+"] };
}
