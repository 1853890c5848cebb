import { paced } from "./paced.mjs";
import { flushAttached, replays, route } from "./replay.mjs";
import { has, launch } from "./settings.mjs";

const stdout = has("paced") ? paced(process.stdout) : process.stdout;
let sent = 0;
let seq = has("counts-from-zero") ? -1 : has("seq-survives-restart") ? 100 * (launch.epoch - 1) : 0;
let batch = "";
let done = false;
let writing = Promise.resolve();

function write(text) {
  if (has("coalesced")) {
    if (batch === "") writing = new Promise((resolve) => setTimeout(() => resolve(void stdout.write(takeBatch())), 15));
    batch += text;
  } else if (has("dribbles") && text.length < 2000) {
    const bytes = Buffer.from(text);
    for (let at = 0; at < bytes.length; at += 37) stdout.write(bytes.subarray(at, at + 37));
  } else stdout.write(text);
}

function takeBatch() {
  const text = batch;
  batch = "";
  return text;
}

export const nextSeq = () => ++seq;

function line(type, payload, turnId, id) {
  const envelope = {
    version: 1,
    type,
    message_id: id ?? (has("one-message-id") ? "m" : `m${++sent}`),
    agent_id: has("own-agent-id") ? "me" : launch.agent_id,
    timestamp: has("local-time")
      ? "2026-01-01 00:00:00"
      : has("chatty")
        ? "2001-02-03t04:05:06.123456789+05:30"
        : new Date().toISOString(),
    turn_id: has("no-envelope-turn-id") ? undefined : turnId,
    payload: has("chatty") ? { ...payload, x_note: [null] } : payload,
    seq: !replays ? undefined : has("heartbeats-share-seq") && type === "agent.heartbeat" ? seq : nextSeq(),
    x_trace: has("chatty") ? "abc" : undefined,
  };
  if (has("no-timestamp")) delete envelope.timestamp;
  const escaped = (character) => (has("raw-separators") ? character : `\\u${character.charCodeAt(0).toString(16)}`);
  return `${JSON.stringify(envelope).replace(/[\u2028\u2029]/g, escaped)}${has("crlf") ? "\r\n\r\n" : "\n"}`;
}

export function send(type, payload, turnId, id) {
  if (done && !has("talks-after-exited")) return;
  done = type === "agent.exited";
  if (has("crlf") && sent === 0) write("\ufeff");
  const text = line(type, payload, turnId, id);
  const onStdout = route(seq, text);
  if (onStdout) write(text);
  // Sending the same message again is allowed.
  if (has("repeats-itself") && !done && onStdout) write(text);
  if (has("skips-a-seq") && type === "turn.started") seq++;
  if (has("logs-to-stdout") && type === "turn.result") write("turn done\n");
  if (has("chatty") && !done) {
    const log = line("x.log", { about: type });
    if (route(seq, log)) write(log);
    process.stderr.write(`sent ${type}\n`.repeat(20));
  }
}

export async function flush() {
  await writing;
  await flushAttached();
  await new Promise((resolve) => stdout.write("", resolve));
}

process.stderr.on("error", () => {});
