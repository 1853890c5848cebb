// Usage: floor-worker.js [gathered]. It makes a write for each line, or gathers a turn's lines into writes of 64 KiB.
import { once } from "node:events";
import { lineOf, readLines } from "./json-lines.js";
import { ANSWER, deltaAt, deltasOf } from "./work.js";

const WRITE_UNITS = process.argv[2] === "gathered" ? 64 * 1024 : 0;
/** As in turnwire, a result repeats this much of what was streamed. */
const OUTPUT_UNITS = 500_000;

let turns = 0;
let gathered = "";

/** Returns false if the pipe is full. */
function send(/** @type {string} */ line, last = false) {
  gathered += line;
  if (!last && gathered.length < WRITE_UNITS) return true;
  const text = gathered;
  gathered = "";
  return process.stdout.write(text);
}

readLines(process.stdin, async ({ message_id: commandId, payload }) => {
  const id = `t-mjl3k9x0a1b2c3-${++turns}`;
  const counters = { lifetime_turns: turns, current_run_turns: 1 };
  send(lineOf("turn.started", { turn_id: id, command_id: commandId, step: turns, ...counters }, id));
  const deltas = deltasOf(payload.prompt ?? "");
  let output = deltas === 0 ? ANSWER : "";
  for (let index = 0; index < deltas; index++) {
    const delta = deltaAt(index);
    if (output.length < OUTPUT_UNITS) output += delta;
    if (!send(lineOf("message.delta", { delta }, id))) await once(process.stdout, "drain");
  }
  const result = { turn_id: id, command_id: commandId, status: "succeeded", output, summary: output.slice(0, 200) };
  send(lineOf("turn.result", result, id));
  send(lineOf("agent.idle", { turn_id: id, ...counters }, id), true);
});
