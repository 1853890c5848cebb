import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { lint } from "@turnwire/conformance";
import { formatScript } from "@turnwire/protocol";
import { connectHost, openHost } from "@turnwire/runtime";
import { expect, onTestFinished } from "vitest";
import { scratch } from "../../packages/conformance/test/support.js";
import { REFERENCE, ROOT } from "../support/turnwire.js";

export { scratch };
export const script = (...steps) => formatScript(steps);
export const HOLD = script({ say: "so far" }, { hold: true });
export const SDK = { command: REFERENCE };
export const INBOX = { command: REFERENCE, transport: "inbox" };

/** Fails if the transcripts break a MUST. With `faulty`, the worker breaks rules on purpose, and only the host is judged. */
export async function expectConforming(transcripts, faulty = false, graceMs = 10_000) {
  if (!existsSync(transcripts)) return;
  // lint takes the grace for twice its timeout.
  const { rules } = await lint([transcripts], { side: faulty ? "host" : "both", timeoutMs: graceMs / 2 });
  expect(rules.filter(({ verdict, level }) => verdict === "violated" && level === "MUST")).toEqual([]);
}

/** A host that is closed when the test ends, and whose invariants and transcripts are then checked. */
export async function testHost({ faulty, ...options } = {}) {
  const transcripts = join(scratch(), "transcripts");
  const host = await openHost({ transcripts, ...options });
  onTestFinished(async () => {
    const results = await host.checkInvariants().catch(() => []);
    await host.close();
    if (!faulty) expect(results.filter(({ verdict }) => verdict !== "holds")).toEqual([]);
    await expectConforming(transcripts, faulty, options.limits?.graceMs);
  });
  return host;
}

/** A host in a process of its own, and a client of it. `prefix` wraps its command. */
export async function childHost(options, { prefix = [], env } = {}) {
  const argv = [...prefix, process.execPath, `${ROOT}test/host/crash-host.mjs`, JSON.stringify(options)];
  const child = spawn(argv[0], argv.slice(1), {
    stdio: ["ignore", "pipe", "inherit"],
    env: { ...process.env, ...env },
  });
  const exited = once(child, "exit");
  const end = (signal) => {
    child.kill(signal);
    return exited;
  };
  onTestFinished(async () => {
    child.kill("SIGCONT");
    await end("SIGTERM");
  });
  await Promise.race([once(child.stdout, "data"), exited]);
  return { child, end, host: await connectHost({ stateDir: options.stateDir }) };
}

/** The first event, from the start of the log, that has all these fields. */
export async function until(source, fields) {
  const matches =
    typeof fields === "function"
      ? fields
      : (event) => Object.entries(fields).every(([key, value]) => event[key] === value);
  for await (const event of source.events()) if (matches(event)) return event;
  throw new Error(`The log ended without ${JSON.stringify(fields)}.`);
}

export async function logOf(source) {
  const events = [];
  for await (const event of source.events({ follow: false })) events.push(event);
  return events;
}

/** Sends a turn that says something and then holds, and waits until it has said it. */
export async function holding(agent, options) {
  const turn = await agent.send(HOLD, options);
  await until(agent, { type: "output", commandId: turn.commandId });
  return turn;
}

export const answer = async (agent, prompt, options) => (await agent.send(prompt, options)).result;

/** A definition for the SDK around this handler source. */
export function sdkWorker(handler, more = {}) {
  const source = `import { serve } from "${ROOT}packages/runtime/dist/worker.bundle.js"; serve(${handler});`;
  return { command: [process.execPath, "--input-type=module", "-e", source], ...more };
}

const PRELUDE = `
const fs = require("node:fs"), launch = JSON.parse(process.env.TURNWIRE_LAUNCH);
let n = 0, turn, counters = { lifetime_turns: launch.lifetime_turns, current_run_turns: launch.current_run_turns };
const line = (type, payload = {}) => JSON.stringify({ version: 1, type, message_id: process.pid + "-" + ++n,
  agent_id: launch.agent_id, timestamp: new Date().toISOString(), turn_id: payload.turn_id, payload }) + "\\n";
const say = (type, payload) => process.stdout.write(line(type, payload));
const ready = (more) => say("agent.ready", { ...counters, max_turns: launch.max_turns, ...more });
const started = (command, more) => {
  turn = process.pid + "-t" + n;
  counters = { lifetime_turns: counters.lifetime_turns + 1, current_run_turns: command.payload.new_run ? 1 : counters.current_run_turns + 1 };
  say("turn.started", { turn_id: turn, command_id: command.message_id, step: 1, ...counters, ...more });
};
const result = (output, more) => say("turn.result", { turn_id: turn, status: "succeeded", output, ...more });
const idle = (more) => say("agent.idle", { turn_id: turn, ...counters, ...more });
const whole = (command) => { started(command); result(command.payload.prompt); idle(); };
const on = { "turn.start": whole, "agent.ping": () => say("agent.heartbeat"),
  "agent.shutdown": ({ payload }) => { say("agent.exited", { reason: "shutdown", ...payload }); process.stdin.destroy(); } };
require("node:readline").createInterface({ input: process.stdin }).on("line", (text) => {
  const command = JSON.parse(text);
  on[command.type]?.(command);
});
`;

/** A definition for a bare worker, which `source` makes misbehave. It calls `ready()` itself. */
export function rawWorker(source, more = {}) {
  return { command: [process.execPath, "-e", PRELUDE + source], ...more };
}

/** Spawns one agent of this definition on a host of its own. */
export async function lone(definition, options = {}) {
  const host = await testHost({ agents: { it: definition }, ...options });
  return host.spawn("it");
}

export const faulty = (source, limits = {}, more = {}) => lone(rawWorker(source, more), { limits, faulty: true });
