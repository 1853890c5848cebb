// Getting the first turn of the queue to a worker, and knowing that it arrived.
import type { Draft } from "./draft.js";
import { sendCancel, shutDown, withBadLine } from "./leave.js";
import { fillNotice, onTurnTaken } from "./mail.js";
import type { ReadCounters, ReadResult, WorkerEvent } from "./read-event.js";
import { fail, isInFlight, lose, settle, settleWithResult, wireId } from "./settle.js";
import { termsOf } from "./terms.js";
import { allow, closeAccount } from "./tokens.js";

/** A worker that says "idle" and then "busy" this often is not going to take the turn. */
const MAX_REFUSALS = 20;

type Event<Type> = Extract<WorkerEvent, { type: Type }>;

const LOST_WITH_HOST = { code: "worker_lost", message: "The worker or its host died during this turn." };

export function deliver(d: Draft): void {
  const { record } = d;
  if (record.delivery?.earlier === "running" && !d.has("dedupe")) {
    // Only a worker that remembers the turn may be asked about it. Any other would run it again.
    lose(d, LOST_WITH_HOST);
    return;
  }
  record.delivery ??= { stage: "unsent", reruns: 0, refusals: 0, logAfter: d.cursor };
  record.delivery.stage = "sent";
  d.live.badLine = undefined;
  fillNotice(d);
  allow(d);
  // The next host must know that a worker may have taken it, or that turn would never be counted.
  d.store("sync");
  sendStart(d);
}

export function sendStart(d: Draft): void {
  const [turn] = d.queue;
  if (turn === undefined || d.record.delivery?.stage !== "sent" || d.record.launch?.leaving !== undefined) return;
  d.live.movedAt = d.now;
  d.effects.push({ type: "start", turn, wireId: wireId(d), settled: d.record.settled, terms: termsOf(d) });
}

export function takeCounters({ record }: Draft, { lifetime, currentRun }: ReadCounters): void {
  record.lifetimeTurns = lifetime ?? record.lifetimeTurns;
  record.currentRunTurns = currentRun ?? record.currentRunTurns;
}

export function onStarted(d: Draft, { turnId, commandId, counters }: Event<"started">): void {
  const { launch } = d.record;
  if (launch === undefined) return;
  if (commandId === "" && launch.turnId === undefined && launch.busy === undefined) {
    // A task that the worker was launched with.
    Object.assign(launch, { busy: "foreign", turnId: turnId ?? "" });
    if (launch.leaving === undefined) d.live.askedAt = d.now;
    takeCounters(d, counters);
    d.store("lazy");
    return;
  }
  const anonymous = !commandId;
  const fresh = launch.busy === undefined && !d.live.adopted && (turnId === undefined || turnId !== launch.turnId);
  if (d.record.delivery?.stage === "sent" && (anonymous ? fresh : commandId === wireId(d))) {
    acknowledge(d, turnId, anonymous);
    takeCounters(d, counters);
  } else {
    d.note(
      `Ignored a turn.started that acknowledges no start of ours (command id ${JSON.stringify(commandId ?? "")}).`,
    );
  }
}

export function onRejected(d: Draft, { commandId, reason, text }: Event<"rejected">): void {
  const { launch, delivery } = d.record;
  // A refusal by name shows that an acknowledgement without a name was for another turn.
  const awaited = delivery?.stage === "sent" || (delivery?.stage === "running" && delivery.anonymous);
  if (launch === undefined || delivery === undefined || !awaited || commandId !== wireId(d)) return;
  delivery.stage = "sent";
  d.live.countedTo = undefined;
  d.live.said = "";
  if (delivery.earlier === undefined) closeAccount(d, 0);
  if (reason === "busy") {
    Object.assign(delivery, { stage: "unsent", refusals: delivery.refusals + 1 });
    launch.busy = "foreign";
    if (launch.leaving === undefined) d.live.askedAt = d.now;
    d.live.movedAt = d.now;
    d.store("lazy");
    giveBack(d, `The worker refused the turn as busy ${delivery.refusals} times.`);
  } else if (reason === "max_turns") {
    // Its result and agent.idle follow, and the next turn waits for those.
    launch.busy = "ours";
    refuseForBudget(d);
  } else {
    fail(d, reason === "invalid_payload" ? reason : "turn_rejected", `The worker refused the turn: ${text}`);
  }
}

export function onResult(d: Draft, { turnId, commandId, result }: Event<"result">): void {
  const { launch, delivery } = d.record;
  if (launch === undefined || delivery === undefined || !isInFlight(d)) return;
  if (commandId ? commandId !== wireId(d) : delivery.stage !== "running" || !isOurTurn(d, turnId)) return;
  // A gap in a replay can swallow the acknowledgement.
  if (delivery.stage === "sent") acknowledge(d, turnId, false);
  conclude(d, result, d.live.adopted === true);
}

export function onDuplicate(d: Draft, { turnId, commandId, result }: Event<"duplicate">): void {
  const { record, limits } = d;
  const { delivery } = record;
  const newRun = d.queue[0]?.newRun;
  if (delivery?.stage !== "sent" || commandId !== wireId(d)) return;
  if (result === undefined) {
    acknowledge(d, turnId, false);
    return;
  }
  record.settled = [];
  // This very process had the first start, and its answer may have overtaken that turn's result and agent.idle.
  if (delivery.earlier === undefined && record.launch !== undefined) record.launch.busy = "ours";
  if (delivery.earlier === "sent") {
    if (!newRun && limits.maxTurns > 0 && record.currentRunTurns >= limits.maxTurns) {
      refuseForBudget(d);
      return;
    }
    // An earlier worker counted this turn and never told us. This one was launched without it, so it must go.
    record.lifetimeTurns = Math.min(record.lifetimeTurns + 1, Number.MAX_SAFE_INTEGER);
    record.currentRunTurns = newRun ? 1 : Math.min(record.currentRunTurns + 1, Number.MAX_SAFE_INTEGER);
    if (newRun && delivery.reruns === 0) record.runMs = 0;
    delivery.earlier = "running";
    shutDown(d);
  }
  // The result comes from the worker's journal, and the deltas before it may have reached no host.
  if (result.output) delivery.missedEvents = true;
  onTurnTaken(d);
  conclude(d, result, true);
}

export function onIdle(d: Draft, { turnId, counters }: Event<"idle">): void {
  const { launch, delivery } = d.record;
  if (launch === undefined) return;
  if (delivery?.stage === "running") {
    if (turnId === undefined || turnId !== launch.turnId) return;
    fail(d, "protocol_error", withBadLine(d, "The worker went idle without a result for the turn."));
  }
  launch.busy = undefined;
  takeCounters(d, counters);
  d.store("lazy");
}

/** Whether an event with this turn id, or none, belongs to the turn that was acknowledged last. */
export function isOurTurn({ record: { launch } }: Draft, turnId: string | undefined): boolean {
  return turnId === undefined || !launch?.turnId || turnId === launch.turnId;
}

function acknowledge(d: Draft, turnId: string | undefined, anonymous: boolean): void {
  const { record, live } = d;
  const [turn] = d.queue;
  if (turn === undefined || record.delivery === undefined || record.launch === undefined) return;
  Object.assign(record.delivery, { stage: "running", anonymous });
  Object.assign(record.launch, { busy: "ours", turnId: turnId ?? "" });
  Object.assign(live, { movedAt: d.now, countedTo: d.now, said: "", loggedBytes: 0, notes: 0, asked: 0 });
  record.settled = [];
  onTurnTaken(d);
  if (turn.newRun && record.delivery.reruns === 0) record.runMs = 0;
  d.store("sync");
  d.log({ type: "turn.started", commandId: turn.commandId });
  sendCancel(d);
}

/** A turn that was refused stays in the queue, unless it was canceled meanwhile or will never be taken. */
function giveBack(d: Draft, hopeless: string): void {
  const { delivery } = d.record;
  if (delivery?.ending !== undefined && delivery.ending.origin !== "process") settle(d, d.queue[0], delivery.ending);
  else if (delivery !== undefined && delivery.refusals >= MAX_REFUSALS) fail(d, "turn_rejected", hopeless);
  else if (delivery !== undefined) delivery.ending = undefined;
}

/** `unseen` says that the turn may have ended while no host was reading. */
function conclude(d: Draft, result: ReadResult, unseen: boolean): void {
  // A worker that lost its host cancels its turn. Nobody asked for that, so it is a loss.
  const orphaned = result.status === "canceled" && result.cause === undefined && !d.record.delivery?.ending;
  closeAccount(d, result.usage && result.usage.inputTokens + result.usage.outputTokens);
  if (unseen && (orphaned || result.error?.code === "worker_lost")) lose(d, LOST_WITH_HOST, result.output);
  else settleWithResult(d, result);
}

function refuseForBudget(d: Draft): void {
  d.record.crashes = 0;
  closeAccount(d, 0);
  fail(d, "max_turns", `The run has used its ${d.limits.maxTurns} turns. Send with newRun, or raise maxTurns.`);
}
