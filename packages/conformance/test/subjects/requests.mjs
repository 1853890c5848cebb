import { keepToBudget, usageOf } from "./policy.mjs";
import { has } from "./settings.mjs";
import { withdrawNotices } from "./steer.mjs";
import { send } from "./writer.mjs";

const open = new Map();
let asked = 0;

export const isWaiting = (type) => [...open.values()].some((request) => type === undefined || request.type === type);

function request(turn, type, payload, signal) {
  turn.asked = (turn.asked ?? 0) + 1;
  const id = turn.resume ? `${has("new-request-ids") ? process.pid : turn.resume.id}-r${turn.asked}` : `r${++asked}`;
  const write = (as = id) => send(type, payload, has("request-without-turn") ? undefined : turn.id, as);
  return new Promise((resolve, reject) => {
    const settle = (finish) => (value) => {
      open.delete(id);
      signal.removeEventListener("abort", abort);
      finish(value);
    };
    const abort = () => settle(reject)(signal.reason);
    open.set(id, { id, turn, type, write, resolve: settle(resolve) });
    if (!has("wait-outlasts-cancel")) signal.addEventListener("abort", abort);
    if (type === "task.wait" && !has("keeps-waiting-notices")) withdrawNotices();
    write();
    if (signal.aborted) abort();
    if (has("acks-at-once") && type === "task.wait") send("request.ack", { request_id: id }, turn.id);
    if (has("model-call-before-reply") && type === "task.spawn") send("turn.started", { nested_turn: true });
    if (has("starts-reviewed-call")) {
      for (const call of payload.calls ?? []) send("tool.started", { id: call.id, name: call.name, args: {} }, turn.id);
    }
    if (has("gives-up-waiting")) setTimeout(settle(resolve), 50, { error: { code: "timeout" } });
    turn.askAgain = () => send(type, payload, turn.id);
  }).then((reply) => ({ ...reply, id }));
}

/** Acts out a step that sends a request. */
export async function ask(turn, step, say, signal) {
  if (has("skips-requests")) return;
  const spawn = { ...step.spawn, usage: has("stale-usage") ? { input_tokens: 0, output_tokens: 0 } : usageOf(turn) };
  if (has("no-spawn-usage") || (has("minimal") && turn.budget === undefined)) delete spawn.usage;
  if (has("drops-child-denies")) delete spawn.denied_tools;
  const [type, payload] = step.spawn
    ? ["task.spawn", spawn]
    : step.ask
      ? ["approval.request", step.ask]
      : ["task.wait", {}];
  const { id, result, error, token_budget: budget } = await request(turn, type, payload, signal);
  if (budget !== undefined && !has("ignores-reply-budget")) {
    turn.budget = budget + (has("budget-from-reply") ? turn.used : 0);
    keepToBudget(turn);
  }
  signal.throwIfAborted();
  if (error && has("refusal-fails-turn")) throw new Error(error.message);
  if (error) return say(error.code);
  const acks = result.outcomes && !has("never-acks") && !has("acks-at-once");
  if (acks && !has("acks-after-use")) send("request.ack", { request_id: id }, turn.id);
  const text = result.task_id ?? result.action ?? result.outcomes.map(({ output }) => output).join("");
  if (!has("loses-result")) say(text);
  if (acks && has("acks-after-use")) send("request.ack", { request_id: id }, turn.id);
}

/** Tells the host what a metered turn has used, after a model call that used `tokens`. */
export async function report(turn, tokens, signal) {
  if (has("never-reports") || signal.aborted) return;
  const usage = has("reports-last-call") ? { input_tokens: 0, output_tokens: tokens } : usageOf(turn);
  const replied = request(turn, "usage.report", { usage }, signal).then(({ token_budget: budget }) => {
    const past = has("stops-at-grant") ? budget <= usage.output_tokens : budget < usage.output_tokens;
    if (!past || has("ignores-denial")) return;
    turn.overspent = true;
    turn.abort.abort();
  });
  if (has("calls-model-before-grant")) send("turn.started", { nested_turn: true });
  if (has("goes-on-before-grant")) replied.catch(() => {});
  else await replied;
}

export function reply(payload) {
  const waiting = has("any-reply-settles") ? [...open.values()][0] : open.get(payload.request_id);
  if (waiting === undefined && has("crashes-on-stray-reply")) throw new Error("no such request");
  if (waiting === undefined && has("minds-stray-reply")) send("error", { message: "no such request" });
  if (!has("drops-replies") && !(has("drops-refusals") && payload.error)) waiting?.resolve(payload);
}

export function sendAgain() {
  if (has("never-resends")) return;
  for (const { id, write } of open.values()) write(has("resends-as-new-request") ? `${id}-${++asked}` : id);
}
