// A worker's life, from its launch to its end.
import type { Failure } from "../../base/values.js";
import { FLEET } from "../../launchers/fleet.js";
import { closeRequests } from "./asking.js";
import { sendStart, takeCounters } from "./delivery.js";
import type { Draft } from "./draft.js";
import { sendCancel, sendShutdown, shutDown, withBadLine } from "./leave.js";
import type { WorkerEvent } from "./read-event.js";
import { isInFlight, lose, settle, settleQueued, wireId } from "./settle.js";
import type { Exit } from "./signals.js";
import { newLive } from "./state.js";
import { shortfall } from "./terms.js";
import { closeAccount, isSpent } from "./tokens.js";

/** Long enough to let a fault pass, and short enough that a mended worker is soon tried. */
const MAX_BACKOFF_MS = 10_000;
const FROM_OUTSIDE: unknown[] = ["SIGKILL", "SIGTERM", "SIGINT", "SIGHUP"];

export function launch(d: Draft): void {
  const { record } = d;
  const { launcher } = d.before.policy;
  if (launcher === undefined || record.launch !== undefined) return;
  Object.assign(record, { epoch: record.epoch + 1, origin: undefined, error: undefined });
  record.launch = { launcher, ready: false, seq: 0 };
  // The worker's time to get ready starts once git has made its worktree.
  const movedAt = d.before.spec.worktree === undefined ? d.now : Number.POSITIVE_INFINITY;
  Object.assign(d.live, { movedAt, loggedBytes: 0 });
  d.setProcess("starting");
  d.store("sync");
  const { epoch, lifetimeTurns, currentRunTurns } = record;
  d.effects.push({ type: "launch", epoch, lifetimeTurns, currentRunTurns });
}

export function onReady(d: Draft, { counters, capabilities }: Extract<WorkerEvent, { type: "ready" }>): void {
  const { record, live } = d;
  if (record.launch === undefined || record.launch.ready || live.done !== undefined) return;
  record.launch.ready = true;
  record.capabilities = capabilities;
  // A worker that ignores the counters of its launch must not take the run's budget back to the start.
  if ((counters.lifetime ?? 0) >= record.lifetimeTurns) takeCounters(d, counters);
  Object.assign(live, { probe: undefined, movedAt: d.now });
  d.effects.push({ type: "connect" });
  d.setProcess("alive");
  sendShutdown(d);
  isFit(d);
}

/** A worker that can't enforce the agent's policy is never given its prompt. */
export function isFit(d: Draft): boolean {
  const failure = shortfall(d);
  if (failure === undefined) return true;
  giveUp(d, failure);
  shutDown(d);
  return false;
}

/** What was written to the old connection may not have arrived, and all of it is safe to repeat. */
export function onReconnected(d: Draft): void {
  const { record, live } = d;
  if (record.launch === undefined || live.done !== undefined) return;
  Object.assign(live, { heardAt: d.now, missed: 0, asked: 0, offered: undefined });
  d.untended = d.inTree;
  if (record.process === "detached") d.setProcess(record.launch.ready ? "alive" : "starting");
  if (live.adopted) d.write({ type: "agent.attach", payload: { after: record.launch.seq } });
  const { movedAt, askedAt } = live;
  sendStart(d);
  sendCancel(d);
  sendShutdown(d);
  // A connection that keeps breaking must not put off the limits.
  Object.assign(live, { movedAt, askedAt });
}

export function onGone(d: Draft, exit: Exit): void {
  const { record, live } = d;
  const { launch: ended, delivery } = record;
  if (ended === undefined) return;
  const { adopted, fault } = live;
  const crashed = fault !== undefined || (ended.leaving === undefined && !adopted);
  const failure = describe(d, exit, ended.ready);
  if (crashed) Object.assign(record, { error: failure, crashes: record.crashes + 1 });
  const forced = exit.signal !== undefined || (live.done === "killed" && exit.code === undefined);

  if (delivery !== undefined && delivery.stage !== "unsent") {
    const { stage, ending } = delivery;
    const mayHaveRun = exit.lost !== undefined && (exit.lost.claimed?.includes(wireId(d)) ?? true);
    // All that the worker said was read, so a turn that it never acknowledged has used nothing.
    if (stage === "sent" && delivery.earlier === undefined && !adopted && !mayHaveRun) closeAccount(d, 0);
    else if (mayHaveRun || (!d.has("dedupe") && d.before.policy.launcher !== undefined)) closeAccount(d, undefined);
    closeRequests(d);
    // An earlier host may have missed the result, and a worker with dedupe can still tell it.
    // A host that can't launch the agent leaves the question, and the retry policy, to one that can.
    const worthAsking = stage === "sent" || (adopted && (d.has("dedupe") || d.before.policy.launcher === undefined));
    if (ending !== undefined && !(ending.origin === "process" && stage === "sent")) settle(d, d.queue[0], ending);
    else if (!worthAsking || mayHaveRun || isSpent(d)) lose(d, failure);
    else
      Object.assign(delivery, {
        stage: "unsent",
        earlier: delivery.earlier === "running" ? "running" : stage,
        ending: undefined,
        yielded: undefined,
      });
  }
  for (const id of live.steers) d.effects.push({ type: "steered", id, refusal: "The worker has gone." });
  record.launch = undefined;
  const fresh = { ...newLive(), countedTo: undefined, adopted: undefined, done: undefined, fault: undefined };
  Object.assign(live, fresh, { retiring: undefined, badLine: undefined, said: live.said });
  d.untended = d.inTree;
  if (crashed) afterCrash(d, failure, exit);
  d.setProcess(forced ? "killed" : "exited");
}

/** Takes over the worker of an earlier host: attaches to it if it can replay, and otherwise sees it off. */
export function recover(d: Draft, said: string): void {
  const { record, live } = d;
  live.said = said;
  d.untended = d.inTree;
  if (record.launch === undefined) return;
  // A fleet passes on all that was said, so to its workers the host has only paused.
  const adopted = record.launch.launcher !== FLEET;
  const attach = !adopted || (record.launch.ready && d.has("replay"));
  const times = { movedAt: d.now, heardAt: d.now, askedAt: d.now };
  const slot = isInFlight(d) && !record.delivery?.yielded;
  Object.assign(live, times, { adopted, slot, ackedSeq: record.launch.seq });
  if (!attach) record.launch.leaving ??= {};
  if (record.process !== "detached") d.setProcess("detached");
  d.effects.push({ type: "adopt", epoch: record.epoch, attach });
}

export function detach(d: Draft): void {
  d.live.done = "released";
  d.effects.push({ type: "release" });
  if (d.record.process !== "detached") d.setProcess("detached");
  d.store("sync");
}

function afterCrash(d: Draft, failure: Failure, exit: Exit): void {
  const { record, limits } = d;
  // A command that has never worked, and that nobody killed from outside, won't work the next time either.
  const fromOutside = FROM_OUTSIDE.includes(exit.signal) || exit.lost !== undefined;
  const hopeless = record.capabilities === undefined && (!fromOutside || d.before.live.fault !== undefined);
  if (hopeless) {
    giveUp(d, failure);
  } else if (record.crashes > limits.maxRestarts && (d.queue.length > 0 || d.live.probe !== undefined)) {
    const message = `The worker crashed ${record.crashes} times in a row, and is not started again. ${failure.message}`;
    giveUp(d, { code: "worker_crashed", message });
  } else {
    d.live.backoffUntil = d.now + Math.min(limits.backoffMs * 2 ** (record.crashes - 1), MAX_BACKOFF_MS);
  }
}

function giveUp(d: Draft, error: Failure): void {
  Object.assign(d.record, { error, crashes: 0 });
  d.live.probe = undefined;
  settleQueued(d, { status: "failed", error });
}

function describe(d: Draft, exit: Exit, wasReady: boolean): Failure {
  const code = wasReady ? "worker_lost" : "start_failed";
  if (exit.error !== undefined && exit.lost === undefined) return { code, message: exit.error };
  let how = "ended while no host was watching";
  if (exit.signal !== undefined) how = `was ended by ${exit.signal}`;
  else if (exit.code !== undefined) how = `exited with code ${exit.code}`;
  const what = exit.error ?? d.live.fault?.message ?? `The worker ${how}${wasReady ? "" : " before it was ready"}.`;
  const stderr = exit.stderr?.trim() ? ` Its standard error ends:\n${exit.stderr.trimEnd()}` : "";
  return { code, message: withBadLine(d, what) + stderr };
}
