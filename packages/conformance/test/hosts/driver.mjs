// A host with its driver, written apart from the runtime. Each switch in its arguments gives it one fault or oddity.
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent } from "./agent.mjs";
import { has } from "./switches.mjs";
import { Tree } from "./tree.mjs";

const timeouts = { ready_ms: 30_000, ack_ms: 30_000, silence_ms: 30_000, stall_ms: 420_000, idle_ms: 600_000 };
Object.assign(timeouts, { deadline_ms: 1_200_000, grace_ms: 10_000, drain_ms: 1000, restart_ms: 500 });
const greeting = {
  features: [
    "durable",
    "sessions",
    "deadline",
    "delegate",
    "dedupe",
    "replay",
    "meter",
    "resume",
    "typed",
    "attachments",
  ],
  transports: ["stdio", "inbox"],
  timeouts,
};
greeting.adjustable = [...Object.keys(timeouts), "max_depth", "max_children", "max_tree_size", "max_running"];
if (has("evicts-at-once")) {
  timeouts.idle_ms = 1;
  greeting.adjustable = greeting.adjustable.filter((name) => name !== "idle_ms");
}
if (has("bare")) Object.assign(greeting, { features: [], timeouts: {}, adjustable: [], transports: undefined });

const agents = new Map();
const host = {
  timeouts,
  save() {
    const kept = JSON.stringify(
      [...agents.values()].map(({ record }) => record),
      forgetful,
    );
    writeFileSync(`${host.file}.new`, kept);
    renameSync(`${host.file}.new`, host.file);
  },
};

host.tree = new Tree(host, agents, create);

function create(fields) {
  const counters = { lifetime_turns: 0, current_run_turns: 0 };
  const record = { ...fields, id: `agent-${agents.size + 1}`, counters, turns: [], mailbox: [], epoch: 0 };
  return agents.set(record.id, new Agent(host, record)).get(record.id);
}

function forgetful(key, value) {
  if (key === "denies" && has("denies-in-memory")) return [];
  if (key === "free" && has("budget-in-memory")) return this.token_budget;
  if (key === "steps" && has("steps-in-memory")) return [];
  if (key === "mailbox" && has("mailbox-in-memory")) return [];
  if (key === "counters" && has("counters-in-memory")) return { lifetime_turns: 0, current_run_turns: 0 };
  if (key === "turns" && has("queue-in-memory")) return value.filter(({ state }) => state !== "queued");
  return value;
}

async function stopAll(chosen, origin) {
  const stopped = Promise.all(chosen.map((agent) => agent.stop(origin)));
  if (origin === "process" || !has("stop-answers-at-once")) await stopped;
  return {};
}

function inSession({ record }, session) {
  if (session.trim() === "") return has("blank-session-matches") && record.session === undefined;
  if (has("session-does-nothing")) return false;
  return has("session-by-prefix") ? record.session?.startsWith(session) : record.session === session;
}

const operations = {
  async open({ state_dir, transport, timeouts: set, limits = {}, agents: definitions }) {
    Object.assign(host.tree, { limits, definitions });
    Object.assign(host, { folder: state_dir, file: join(state_dir, "agents.json"), transport });
    Object.assign(timeouts, set);
    if (has("recovers-slowly") && existsSync(host.file)) await sleep(5000);
    const records = existsSync(host.file) && !has("forgets-agents") ? JSON.parse(readFileSync(host.file, "utf8")) : [];
    for (const record of records) agents.set(record.id, new Agent(host, record));
    await Promise.all([...agents.values()].map((agent) => agent.recover()));
    return {};
  },
  async spawn({ prompt, ...definition }) {
    const agent = create({ ...definition, denies: definition.denied_tools ?? [], free: definition.token_budget });
    const turn = agent.send(prompt, true);
    if (has("spawn-waits-for-ready")) await agent.worker?.started;
    return { agent: agent.record.id, turn };
  },
  send({ agent, prompt, new_run, ...data }) {
    const { worker, record } = agents.get(agent);
    if (prompt.trim() === "" && !has("sends-blank-prompts")) return { refused: "The prompt is blank." };
    if (prompt.length > 16_000_000 && !has("sends-oversized-prompts")) return { refused: "The prompt is too long." };
    if (data.output_schema?.$ref && !has("takes-any-schema")) return { refused: "The schema refers to a file." };
    if (data.output_schema?.description && !has("takes-long-schema")) return { refused: "The schema is too long." };
    if (has("refuses-while-stopping") && worker?.stopping) return { refused: "It is stopping." };
    const turn = agents.get(agent).send(prompt, new_run, data);
    return has("runs-what-it-refuses") && record.turns.length === 4 ? { refused: "The queue is full." } : { turn };
  },
  cancel: ({ agent, turn }) => agents.get(agent).cancel(turn),
  stop: ({ agent }) => stopAll(has("stops-every-agent") ? [...agents.values()] : [agents.get(agent)], "targeted"),
  stop_session: ({ session }) =>
    stopAll(
      [...agents.values()].filter((agent) => inSession(agent, session)),
      "session",
    ),
  status({ agent, turns }) {
    const { worker, record } = agents.get(agent);
    const shown = turns.map((id) => {
      const { state = "unknown", output } = record.turns.find((turn) => turn.id === id) ?? {};
      return { status: ["queued", "sent", "running"].includes(state) ? "pending" : state, output };
    });
    return { alive: (worker !== undefined && !has("never-alive")) || has("always-alive"), turns: shown };
  },
  close: () => stopAll([...agents.values()], "process"),
};

const say = (value) => process.stdout.write(`${JSON.stringify(value)}${has("crlf") ? "\r\n\r\n" : "\n"}`);
if (has("crlf")) process.stdout.write("\ufeff");
say({ format: "turnwire-driver", version: 1, ...greeting });
for await (const line of createInterface({ input: process.stdin })) {
  const { id, op, ...request } = JSON.parse(line);
  say({ id, ...(await operations[op](request)) });
}
process.exit(0);
