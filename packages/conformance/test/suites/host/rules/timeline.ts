import { isCommandType, isRequestType } from "@turnwire/protocol";

export const TIMEOUT_MS = 1000;
const ROSTER = ["t1", "t2", "t3", "t4"];
const OUTPUT = "Done.";

function parseValue(text) {
  if (text === "none") return undefined;
  if (text.startsWith("[")) return text.slice(1, -1).split(",").filter(Boolean);
  return /^(-?[\d.]+|true|false|null)$/.test(text) ? JSON.parse(text) : text.replaceAll("~", " ");
}

function parseStep(step) {
  const [head, ...words] = step.split(" ");
  const [verb, agent] = head.split(":").reverse();
  const pairs = words.filter((word) => word.includes("=")).map((word) => word.split("="));
  const options = Object.fromEntries(pairs.map(([key, value]) => [key, parseValue(value)]));
  return { agent, verb, args: words.filter((word) => !word.includes("=")), options };
}

/** `t1` is a success with the usual output, and `t1:failed` or `t1:succeeded:Other` is something else. */
function outcomeOf(text) {
  const [task, status = "succeeded", output = OUTPUT] = text.split(":");
  return { task_id: task, agent: task, status, output };
}

/**
 * Feeds a host's judge as a live check does, from a script in which time passes only when it is told to.
 *
 * A script's steps are separated by ", ". A step is `[AGENT:]VERB [ARGUMENT...] [FIELD=VALUE...]`, and its agent is `a1`
 * unless it names one. A verb is one of `STEPS`, the type of a message, or an event of the OS. In a value, `~` is a
 * space, `none` is absent, and `[a,b]` is a list. `worker=1` means the agent's first worker, and not its latest.
 *
 * A line is named after its verb: `start`, `start#2`, `t1:ack`.
 */
export class Timeline {
  at = 0;
  starvedMs = 0;
  settings;
  /** The driver's latest request. */
  asked = { id: 0 };
  newRuns = {};
  #names = [];
  #counts = {};
  #agents = {};
  #name = "a1";
  #process;

  constructor(judge) {
    this.judge = judge;
  }

  /** What the timeline remembers of the agent whose step this is. */
  get agent() {
    this.#agents[this.#name] ??= { name: this.#name, launches: 0, requests: [] };
    return this.#agents[this.#name];
  }

  nameOf({ number }) {
    return this.#names[number - 1];
  }

  /** `more` is added to the fields of the first step. */
  play(script, more = {}) {
    const outer = this.#name;
    for (const [index, step] of script.split(/,\s+/).entries()) {
      const { agent = outer, verb, args, options } = parseStep(step);
      const { worker, ...fields } = { ...options, ...(index === 0 && more) };
      this.#name = agent;
      this.#process = worker;
      if (verb in STEPS) STEPS[verb](this, fields, ...args);
      else if (isRequestType(verb)) this.#request(verb, fields, ...args);
      else if (verb.includes(".")) this.message(verb, verb, fields);
      else this.os(verb, verb, fields);
    }
    this.#name = outer;
    return this;
  }

  record(verb, fields) {
    const name = this.#name === "a1" ? verb : `${this.#name}:${verb}`;
    this.#counts[name] = (this.#counts[name] ?? 0) + 1;
    const number = this.#names.push(this.#counts[name] === 1 ? name : `${name}#${this.#counts[name]}`);
    const record = { at: this.at, agent: this.#name, process: this.#process ?? this.agent.launches, ...fields };
    if (this.settings !== undefined) record.wall = this.at + this.starvedMs;
    this.judge.push({ number, record }, record);
  }

  os(verb, event, fields) {
    this.record(verb, { from: "os", event, ...fields });
  }

  message(verb, type, { from = isCommandType(type) ? "host" : "worker", id, turn_id, record, ...payload }) {
    const envelope = { version: 1, type, message_id: id ?? `m${this.#names.length}`, agent_id: this.#name, turn_id };
    const line = JSON.stringify({ ...envelope, timestamp: "2026-01-01T00:00:00Z", payload: { turn_id, ...payload } });
    this.record(verb, { from, line, ...record });
  }

  /** The driver accepts at once, unless `answer` is `refused`, `error` or `later`. */
  ask(op, { answer = "accepted", ...fields }, turn) {
    this.asked = { id: this.asked.id + 1, turn };
    this.record(op, { from: "kit", line: JSON.stringify({ id: this.asked.id, op, ...fields }) });
    if (answer !== "later") this.answer(answer);
  }

  answer(verb, fields) {
    const reason = (verb === "refused" || verb === "error") && { [verb]: "No." };
    this.record(verb, { from: "driver", line: JSON.stringify({ ...this.asked, ...reason, ...fields }) });
  }

  /** Replies to the agent's latest request, or to the one with the number `to`. `left` is the budget that remains. */
  reply({ to, left, ...fields }) {
    this.message("reply", "request.reply", { request_id: this.requestAt(to).id, token_budget: left, ...fields });
  }

  requestAt(number = 0) {
    return this.agent.requests.at(number - 1);
  }

  #request(type, fields, task, text = "m1") {
    const payloads = {
      "task.spawn": { agent: task, prompt: `<${task}>` },
      "task.send": { task_id: task, text: `<${text}>` },
      "task.wait": { task_ids: task && [task] },
      "task.cancel": { task_id: task },
    };
    const id = `${this.#name}-r${this.agent.requests.length + 1}`;
    this.agent.requests.push({ id, type, payload: { ...payloads[type], ...fields } });
    this.message(type, type, { id, ...this.requestAt().payload });
  }
}

const DEFINITION = { command: ["puppet"], max_turns: 0 };

/** What the kit asks of the driver. A prompt's label is its id at the host too. */
const DRIVER_STEPS = {
  /** Takes timeouts, limits and features; and for a tree, fields of its agents, such as `t1.denied_tools`. */
  open(t, { answer, ...given }) {
    t.settings ??= given;
    const { features, tree, ...rest } = t.settings;
    const section = (pattern) =>
      Object.fromEntries(
        Object.entries(rest).flatMap(([key, value]) => (pattern.test(key) ? [[key.split(".").at(-1), value]] : [])),
      );
    const definitions = ["a1", "a2", "x1", ...ROSTER].map((name) => [
      name,
      tree ? { ...DEFINITION, delegates: ROSTER, ...section(new RegExp(`^${name}\\.`)) } : DEFINITION,
    ]);
    t.agents = Object.fromEntries(definitions);
    t.play("driver-spawn");
    t.record("greeting", { from: "driver", line: JSON.stringify({ format: "turnwire-driver", version: 1, features }) });
    const settings = { timeouts: section(/_ms$/), limits: section(/^max_/), agents: t.agents };
    t.ask("open", { state_dir: "/state", transport: "stdio", ...settings, answer: answer ?? "opened" });
  },
  spawn: (t, fields, label = "p1") =>
    t.ask("spawn", { name: t.agent.name, ...DEFINITION, prompt: `<${label}>`, ...fields }, label),
  send(t, { new_run = true, ...fields }, label) {
    t.newRuns[label] = new_run;
    t.ask("send", { agent: t.agent.name, prompt: `<${label}>`, new_run, ...fields }, label);
  },
  cancel: (t, fields, turn) => t.ask("cancel", { agent: t.agent.name, turn, ...fields }),
  stop: (t, fields) => t.ask("stop", { agent: t.agent.name, ...fields }),
  stop_session: (t, fields) => t.ask("stop_session", fields),
  close: (t, fields) => t.ask("close", fields),
  answer: (t, fields, how = "accepted") => t.answer(how, fields),
  /** Asks for the status, which shows this. */
  shows(t, { alive = true, output = OUTPUT, ...fields }, label, status) {
    t.ask("status", { agent: t.agent.name, turns: label ? [label] : [], answer: "later" });
    t.answer("shows", { alive, turns: label ? [{ status, output }] : [], ...fields });
  },
};

/** What passes between the host and a worker. */
const WORKER_STEPS = {
  launch(t, { task, error, ...launch }) {
    t.agent.launches++;
    t.os("launch", "spawn", { task: task && `<${task}>`, error, launch });
  },
  exit: (t, fields) => t.os("exit", "exit", { code: 1, signal: null, ...fields }),
  killed: (t) => t.os("exit", "exit", { code: null, signal: "SIGKILL" }),
  signal: (t, _, signal) => t.os("signal", "signal", { signal }),
  line: (t, fields, from, line = "") => t.record("line", { from, line, ...fields }),
  /** A heartbeat whose record has these fields. */
  beat: (t, record) => t.message("beat", "agent.heartbeat", { record }),
  /** A result that is marked as a stray with this flaw. */
  stray: (t, fields, flaw) =>
    t.message("stray", "turn.result", { status: "failed", record: { stray: { flaw, ...fields } } }),
  /** A task's first prompt has the task's name for a label. */
  start(t, { budget, denied, roster, outcomes, ...fields }, label = t.agent.name) {
    t.agent.command = fields.id ?? `c-${label}`;
    t.message("start", "turn.start", {
      id: t.agent.command,
      prompt: `<${label}>`,
      new_run: t.newRuns[label],
      policy: (budget ?? denied) === undefined ? undefined : { token_budget: budget, denied_tools: denied },
      delegates: (roster ?? t.agents?.[t.agent.name].delegates)?.map((name) => ({ name })),
      outcomes: outcomes?.map(outcomeOf),
      ...fields,
    });
  },
  shutdown: (t, fields) => t.message("shutdown", "agent.shutdown", fields),
  ready: (t, fields) =>
    t.message("ready", "agent.ready", { capabilities: t.settings?.tree && ["policy", "delegate"], ...fields }),
  ack: (t, fields) =>
    t.message("ack", "turn.started", { command_id: t.agent.command, turn_id: `t-${t.agent.command}`, ...fields }),
  refuse: (t, fields, reason) =>
    t.message("refuse", "error", { code: "turn_rejected", reason, command_id: t.agent.command, ...fields }),
  delta: (t, record, delta) => t.message("delta", "message.delta", { delta, record }),
  result: (t, fields, status = "succeeded") =>
    t.message("result", "turn.result", { status, output: OUTPUT, ...fields }),
  idle: (t) => t.message("idle", "agent.idle", {}),
};

/** What only a tree has. A task's id is its name. */
const TREE_STEPS = {
  repeat(t, { to }) {
    const { id, type, payload } = t.requestAt(to);
    t.message("repeat", type, { id, ...payload });
  },
  reply(t, { to, left, grant, outcomes, tasks, ...fields }) {
    const lists = { outcomes: outcomes?.map(outcomeOf), tasks: tasks?.map((task_id) => ({ task_id })) };
    t.reply({ to, left, result: { task_id: t.requestAt(to).payload.agent, token_budget: grant, ...lists, ...fields } });
  },
  deny: (t, { message = `Try ${ROSTER}.`, ...fields }, code) => t.reply({ error: { code, message }, ...fields }),
  take: (t, { to }) => t.message("take", "request.ack", { request_id: t.requestAt(to).id }),
  steer: (t, { outcomes }, label) =>
    t.message("steer", "turn.steer", { id: `s-${label}`, text: `<${label}>`, outcomes: outcomes?.map(outcomeOf) }),
  steered: (t, _, label) => t.message("steered", "turn.steered", { command_id: `s-${label}` }),
  /** Reports all that the turn has used so far. */
  spend: (t, _, tokens) =>
    t.message("spend", "turn.progress", { usage: { input_tokens: tokens - 1, output_tokens: 1 } }),
};

const SHORTHANDS = {
  boot: (t, fields) => t.play("launch").play("ready", fields),
  run: (t, fields, label = t.agent.name) => t.play(`start ${label}, ack`, fields),
  finish: (t, fields, status = "succeeded") => t.play(`result ${status}, idle`, fields),
  turn: (t, fields, label = t.agent.name) => t.play(`run ${label}, finish`, fields),
  /** A new agent, in the middle of its first turn. */
  running: (t, fields) => t.play("spawn, boot, run p1", fields),
  /** A new agent, whose first turn the host has shown as a success. */
  rested: (t, fields) => t.play("running, finish, shows p1 succeeded", fields),
  restart: (t) => t.play("driver-kill, open"),
  /** Opens a host for trees, and has `a1` run its first turn under the policy of its definition. */
  root(t, fields) {
    t.play("open tree=true, spawn, boot", fields);
    t.play("run p1", { budget: t.agents.a1.token_budget, denied: t.agents.a1.denied_tools });
  },
  /** A task that is asked for, accepted and running. */
  task(t, { grant, left, denied, ...fields }, name) {
    t.play(`task.spawn ${name}`, fields).play(`reply, ${name}:boot`, { grant, left });
    t.play(`${name}:run`, { budget: grant, denied });
  },
  /** Waits for a task, and acknowledges its outcome. */
  collect: (t, _, outcome) => t.play(`task.wait ${outcome.split(":")[0]}, reply outcomes=[${outcome}], take`),
};

const STEPS = {
  ...DRIVER_STEPS,
  ...WORKER_STEPS,
  ...TREE_STEPS,
  ...SHORTHANDS,
  /** A transcript that has no driver. */
  recording() {},
  pass(t, _, ms) {
    t.at += Number(ms);
  },
  /** Real time passes, and the fair clock stands still. */
  starve(t, _, ms) {
    t.starvedMs += Number(ms);
  },
};
