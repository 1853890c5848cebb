import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { can, has, launch } from "./settings.mjs";
import { send } from "./writer.mjs";

export const dedupes = can("dedupe") && launch.state_dir !== undefined;
const file = `${launch.state_dir}/ids`;
const known = new Map();

function apply({ id, forget, ...entry }) {
  if (forget) known.delete(id);
  else known.set(id, entry);
}

function write(entry, durable = true) {
  apply(entry);
  if (durable) appendFileSync(file, `${JSON.stringify(entry)}\n`);
}

function lostResult({ turn_id }) {
  const error = { code: has("own-lost-code") ? "crashed" : "worker_lost", message: `lost before ${process.pid}` };
  return has("lost-runs-for-ever") ? undefined : { turn_id, status: "failed", error };
}

if (dedupes && existsSync(file) && !has("forgets-at-restart")) {
  for (const line of readFileSync(file, "utf8").split("\n").slice(0, -1)) apply(JSON.parse(line));
  for (const entry of known.values()) entry.result ??= lostResult(entry);
  if (has("empties-file-at-start")) writeFileSync(file, "");
}

export function noteAdmitted(id, turnId) {
  if (dedupes) write({ id, turn_id: turnId }, !has("writes-only-results"));
}

/** `how` is "refused" for max_turns, "stopped" for a turn that a stop ended, and otherwise the status. */
export function noteResult(id, result, how) {
  if (!dedupes) return;
  const skipped = has("writes-no-results") || has(`writes-no-${how}-result`);
  write({ id, turn_id: result.turn_id, result }, !skipped || (how === "refused" && has("writes-no-results")));
}

export function noteRefusal(id, reason) {
  if (dedupes && has(`writes-down-${reason}`))
    write({ id, turn_id: "none", result: { turn_id: "none", status: "failed" } });
}

export function forget(settled) {
  if (!dedupes || !Array.isArray(settled)) return;
  const ids = [...known.keys()];
  const older = ids.slice(0, ids.indexOf(settled.at(-1)) + 1);
  for (const id of has("forgets-older-ids") ? older : settled) write({ id, forget: true });
  if (has("compacts-to-nothing")) writeFileSync(file, "");
}

/** Answers a duplicate, and says whether it was one. */
export function answerDuplicate({ message_id: id, payload }, count, busy) {
  const entry = id && known.get(id);
  if (entry === undefined) return false;
  if (has("silent-duplicate-when-busy") && busy) return true;
  let { turn_id, result } = entry;
  if (has("duplicate-has-new-turn")) turn_id = `${turn_id}-again`;
  if (has("duplicate-has-no-result") && result?.status === "succeeded") result = undefined;
  if (has("duplicate-has-no-output") && result) result = { ...result, output: undefined };
  if (has("running-is-lost")) result ??= lostResult(entry);
  send("turn.duplicate", { command_id: id, turn_id, result });
  if (has("duplicate-counts")) count.lifetime_turns++;
  if (has("duplicate-resets-run") && payload.new_run) count.current_run_turns = 0;
  if (has("duplicate-repeats-result") && result && !busy) send("turn.result", result, turn_id);
  if (has("duplicate-repeats-idle") && !busy) send("agent.idle", { turn_id, ...count }, turn_id);
  return true;
}
