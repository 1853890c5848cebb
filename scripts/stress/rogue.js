// A worker that starts a turn properly, and then misbehaves without end in the way that its argument names.
import { readSync, writeSync } from "node:fs";

const launch = JSON.parse(process.env.TURNWIRE_LAUNCH ?? "{}");
const turn = { turn_id: "t1" };
let count = 0;
/** @type {string | undefined} */
let task;

/** @param {string} type @param {object} payload */
function line(type, payload) {
  const envelope = { version: 1, type, message_id: `m${++count}`, agent_id: launch.agent_id };
  return `${JSON.stringify({ ...envelope, timestamp: new Date().toISOString(), ...turn, payload })}\n`;
}

/** Blocks while the pipe is full, so that the flood is as fast as the host reads. @param {string | Buffer} text */
function write(text, fd = 1) {
  const bytes = typeof text === "string" ? Buffer.from(text) : text;
  for (let at = 0; at < bytes.length; ) at += writeSync(fd, bytes, at);
}

/** The next command of this type. @param {string} type */
function read(type) {
  const byte = Buffer.alloc(1);
  for (let text = ""; readSync(0, byte) === 1; text = byte[0] === 0x0a ? "" : text + byte.toString()) {
    if (byte[0] === 0x0a && JSON.parse(text).type === type) return JSON.parse(text);
  }
  process.exit(1);
}

const filled = (/** @type {string} */ text) => Buffer.alloc(text.length * 2 ** 16, text);
const [short, endless, broken] = [filled("y\n"), filled("x"), filled("{\n")];
const pause = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
const request = (/** @type {string} */ type, /** @type {object} */ payload) =>
  write(line(type, { ...turn, ...payload }));

/** @type {Record<string, () => unknown>} */
const WAYS = {
  "short-lines": () => write(short),
  "broken-json": () => write(broken),
  "one-line": () => write(endless),
  stderr: () => write(short, 2),
  deltas: () => write(line("message.delta", { ...turn, delta: "word " }).repeat(300)),
  "large-messages": () => write(line("x.blob", { text: "x".repeat(4 * 2 ** 20) })),
  // It asks for a large outcome again and again, and reads no reply.
  deaf() {
    if (task === undefined) request("task.spawn", { agent: "handler", prompt: "repeat 450" });
    task ??= read("request.reply").payload.result.task_id;
    request("task.wait", { task_ids: [task], again: true });
    pause();
  },
};

write(line("agent.ready", { lifetime_turns: 0, current_run_turns: 0, capabilities: ["delegate"] }));
const start = read("turn.start");
write(
  line("turn.started", { ...turn, command_id: start.message_id, step: 1, lifetime_turns: 1, current_run_turns: 1 }),
);
for (const misbehave = WAYS[process.argv[2] ?? ""]; misbehave !== undefined; ) misbehave();
