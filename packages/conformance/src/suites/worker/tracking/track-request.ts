import { isCount, REQUEST_CAPABILITIES, type RequestType, validate } from "@turnwire/protocol";
import { type Fields, fieldsOf, textOf } from "../../../base/json.js";
import { pushBounded } from "../../../base/lists.js";
import type { Line } from "../../../engine/evidence.js";
import type { Budget, Reply, Request, Turn } from "./entities.js";
import { shapeOf } from "./script-text.js";
import type { WorkerState } from "./state.js";
import type { Tracker } from "./tracker.js";

/** How many requests and reviewed calls are remembered. The judge blames nobody for an older one. */
const MAX_KEPT = 256;

export function budgetOf(turn: Turn): Budget | undefined {
  const given = turn.start?.policy?.token_budget;
  return given === undefined ? undefined : (turn.budget ?? { latest: given, least: given, most: given });
}

/** The input and output tokens together. */
export function tokensOf(usage: unknown): number | undefined {
  const { input_tokens: input, output_tokens: output } = fieldsOf(usage);
  return isCount(input) && isCount(output) ? input + output : undefined;
}

/** The running turn's requests that have had no reply, the oldest first. */
export function openRequests({ requests, running }: WorkerState): Request[] {
  return running === undefined ? [] : requests.filter(({ turn, reply }) => turn === running && reply === undefined);
}

/** The most that a turn's budget can become, if the turn is metered. */
export function ceilingOf({ capabilities }: WorkerState, turn: Turn | undefined): number | undefined {
  return capabilities.includes("meter") ? turn?.start?.policy?.token_ceiling : undefined;
}

/** The budget of a turn that has to stop as soon as it is past it, which a metered turn doesn't. */
export function fixedBudgetOf(state: WorkerState, turn: Turn): Budget | undefined {
  return ceilingOf(state, turn) === undefined ? budgetOf(turn) : undefined;
}

export function reportsOf({ requests }: WorkerState, turn: Turn | undefined): Request[] {
  return requests.filter((request) => request.turn === turn && request.type === "usage.report");
}

export function trackRequest({ state, emit }: Tracker, line: Line, type: RequestType, envelope: Fields): void {
  const id = textOf(envelope.message_id) ?? "";
  const payload = fieldsOf(envelope.payload);
  const turn = state.running;
  // A copy that has changed breaks the rule on ids, and is still the same request to its host.
  if (state.requests.some((other) => other.id === id && other.turn === turn && other.type === type)) return;
  const kind = type === "approval.request" ? textOf(payload.kind) : undefined;
  const calls = kind === "tool_review" && Array.isArray(payload.calls) ? payload.calls.slice(0, MAX_KEPT) : [];
  const request: Request = {
    line,
    id,
    type,
    area: REQUEST_CAPABILITIES[type],
    turn,
    kind,
    questionId: textOf(payload.question_id),
    callIds: calls.map((call) => textOf(fieldsOf(call).id)),
    used: type === "task.spawn" || type === "usage.report" ? tokensOf(payload.usage) : undefined,
    copies: 1,
  };
  pushBounded(state.requests, request, MAX_KEPT);
  emit("request", { request, turnId: textOf(envelope.turn_id), payload });
}

/** Takes in a request that has come before, and is not merely replayed. */
export function trackCopy({ requests }: WorkerState, envelope: Fields): void {
  const request = requests.findLast(({ id }) => id === envelope.message_id);
  if (request !== undefined) request.copies++;
}

export function trackReply({ state, emit }: Tracker, line: Line, payload: Fields, ofThisVersion: boolean): void {
  const binding = ofThisVersion && validate("request.reply", payload).ok;
  const turn = state.running;
  if (turn !== undefined) {
    turn.replies ??= [];
    pushBounded(turn.replies, line);
  }
  const request = openRequests(state).find(({ id }) => id === payload.request_id);
  if (request === undefined || turn === undefined) {
    if (binding) emit("strayReply", { line });
    return;
  }
  request.reply = readReply(line, request.type, payload, binding);
  const [before, latest] = [budgetOf(turn), request.reply.budget];
  if (before !== undefined && latest !== undefined && latest !== before.latest) {
    turn.budget = {
      latest,
      least: Math.min(before.least, latest),
      most: Math.max(before.most, latest),
      setBy: request,
    };
  }
  // The cancel has settled the request, so nothing waits for this.
  if (binding && turn.cancel?.binding) emit("strayReply", { line });
  else if (binding) emit("reply", { line, request, turn });
}

function readReply(line: Line, type: RequestType, payload: Fields, binding: boolean): Reply {
  const result = fieldsOf(payload.result);
  const refused = payload.error !== undefined;
  const outcomes = type === "task.wait" && !refused && Array.isArray(result.outcomes) ? result.outcomes : [];
  const texts = refused
    ? [fieldsOf(payload.error).code]
    : type === "task.wait"
      ? outcomes.map((outcome) => fieldsOf(outcome).output)
      : [type === "task.spawn" ? result.task_id : result.action];
  return {
    line,
    binding,
    refused,
    hasOutcomes: outcomes.length > 0,
    budget: isCount(payload.token_budget) ? payload.token_budget : undefined,
    echo: shapeOf(texts.map((text) => textOf(text) ?? "").join("")),
  };
}

export function trackRequestAck({ state, emit }: Tracker, line: Line, payload: Fields): void {
  const request = state.requests.findLast(({ id }) => id === payload.request_id);
  if (request !== undefined) request.ack ??= line;
  emit("requestAck", { line, request });
}
