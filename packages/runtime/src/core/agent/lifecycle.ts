// A worker's life, from its launch to its end.

import { duration } from "../../base/duration.js";
import type { Failure } from "../../base/values.js";
import type { Exit, LaunchHandle } from "../launcher.js";
import { dropCalls } from "./calls.js";
import { assumeStarted, deliver, sendStart, takeCounters } from "./delivery.js";
import type { Draft } from "./draft.js";
import { endQueuedTurns, endTurn, failTurn, isInFlight, loseTurn, wireId } from "./end-turn.js";
import { missingCapabilities, recordDenies, TAKES_NO_ATTACHMENTS } from "./policy.js";
import type { WorkerEvent } from "./read-event.js";
import { closeRequests } from "./requests.js";
import { suspendTurn } from "./resume.js";
import { kill, sendCancel, sendShutdown, shutDown, withBadLine } from "./shutdown.js";
import { newVolatileState } from "./state.js";
import { closeTurnAccount, isOutOfTokens } from "./tokens.js";

/** This is long enough to let a fault pass, and short enough that a fixed worker is tried soon. */
const MAX_BACKOFF_MS = 10_000;
const FROM_OUTSIDE: unknown[] = ["SIGKILL", "SIGTERM", "SIGINT", "SIGHUP"];

export function launch(draft: Draft): void {
  const { record } = draft;
  const { launcher } = draft.policy;
  if (launcher === undefined || record.launch !== undefined) return;
  Object.assign(record, { epoch: record.epoch + 1, origin: undefined, error: undefined, since: draft.wall });
  record.launch = { launcher, ready: false, seq: 0 };
  // The worker's time to get ready starts once git has made its worktree.
  const progressAt = draft.spec.worktree === undefined ? draft.now : Number.POSITIVE_INFINITY;
  Object.assign(draft.live, { progressAt, loggedBytes: 0 });
  draft.setProcess("starting");
  draft.store("sync");
  const { epoch, lifetimeTurns, currentRunTurns } = record;
  draft.effects.push({ type: "launch", epoch, lifetimeTurns, currentRunTurns });
}

export function onReady(draft: Draft, ready: Extract<WorkerEvent, { type: "ready" }>): void {
  const { counters, capabilities, version, model } = ready;
  const { record, live } = draft;
  if (record.launch === undefined || record.launch.ready || live.done !== undefined) return;
  record.launch.ready = true;
  record.capabilities = capabilities;
  record.worker = (version ?? model) === undefined ? undefined : { version, model };
  // A worker that ignores the counters of its launch must not take the run's budget back to the start.
  if ((counters.lifetime ?? 0) >= record.lifetimeTurns) takeCounters(draft, counters);
  Object.assign(live, { probe: undefined, progressAt: draft.now });
  draft.effects.push({ type: "connect" });
  draft.setProcess("alive");
  sendShutdown(draft);
  checkCapabilities(draft);
}

/** Returns whether the worker can enforce the agent's policy. If it can't, it is stopped and the turns fail. */
function checkCapabilities(draft: Draft): boolean {
  const failure = missingCapabilities(draft);
  if (failure === undefined) return true;
  failQueuedTurns(draft, failure);
  shutDown(draft);
  return false;
}

/** Sends the pending commands again, because those on the old connection may have been lost. All are safe to repeat. */
export function onReconnected(draft: Draft): void {
  const { record, live } = draft;
  if (record.launch === undefined || live.done !== undefined) return;
  Object.assign(live, { lastHeardAt: draft.now, missedHeartbeats: 0, requestCount: 0, offered: undefined });
  draft.needsReconcile = draft.inTree;
  if (record.process === "detached") draft.setProcess(record.launch.ready ? "alive" : "starting");
  if (live.adopted) draft.write({ type: "agent.attach", payload: { after: record.launch.seq } });
  const { progressAt, askedAt } = live;
  sendStart(draft);
  sendCancel(draft);
  sendShutdown(draft);
  // A connection that keeps breaking must not put off the limits.
  Object.assign(live, { progressAt, askedAt });
}

export function onGone(draft: Draft, { exit }: { exit: Exit }): void {
  const { record, live } = draft;
  const { launch: ended, delivery } = record;
  if (ended === undefined) return;
  const { adopted, fault } = live;
  const crashed = fault !== undefined || (ended.leaving === undefined && !adopted);
  const failure = describeExit(draft, exit, ended.ready);
  if (crashed) Object.assign(record, { error: failure, crashes: record.crashes + 1 });
  if (isInFlight(draft)) dropCalls(draft);
  const forced = exit.signal !== undefined || (live.done === "killed" && exit.code === undefined);

  if (delivery?.resume !== undefined && delivery.stage !== "unsent" && delivery.ending === undefined) {
    suspendTurn(draft, failure);
  } else if (delivery !== undefined && delivery.stage !== "unsent") {
    const { stage, ending } = delivery;
    const mayHaveRun = exit.lost !== undefined && (exit.lost.claimed?.includes(wireId(draft)) ?? true);
    // The host has read all of the worker's output, so a turn that was never acknowledged has used no tokens.
    if (stage === "sent" && delivery.earlier === undefined && !adopted && !mayHaveRun) closeTurnAccount(draft, 0);
    else if (mayHaveRun || (!draft.hasCapability("dedupe") && draft.policy.launcher !== undefined))
      closeTurnAccount(draft, undefined);
    closeRequests(draft);
    // An earlier host may have missed the result, and a worker with dedupe can still tell it.
    // A host that can't launch the agent leaves the question, and the retry policy, to one that can.
    const worthAsking =
      stage === "sent" || (adopted && (draft.hasCapability("dedupe") || draft.policy.launcher === undefined));
    if (ending !== undefined && !(ending.origin === "process" && stage === "sent"))
      endTurn(draft, draft.queue[0], ending);
    else if (!worthAsking || mayHaveRun || isOutOfTokens(draft)) loseTurn(draft, failure);
    else
      Object.assign(delivery, {
        stage: "unsent",
        earlier: delivery.earlier === "running" ? "running" : stage,
        ending: undefined,
        yielded: undefined,
      });
  }
  for (const id of live.steers) draft.effects.push({ type: "steered", id, refusal: "The worker has gone." });
  record.launch = undefined;
  const cleared = { countedTo: undefined, adopted: undefined, done: undefined, fault: undefined, retiring: undefined };
  Object.assign(live, newVolatileState(), cleared, { badLine: undefined, streamedText: live.streamedText });
  draft.needsReconcile = draft.inTree;
  if (crashed) afterCrash(draft, failure, exit, fault);
  draft.setProcess(forced ? "killed" : "exited");
}

/** Takes over the worker of an earlier host: attaches to it if none of its events were lost, and otherwise stops it. */
export function recover(draft: Draft, input: { streamedText: string; keepsEvents?: boolean }): void {
  const { record, live } = draft;
  live.streamedText = input.streamedText;
  draft.needsReconcile = draft.inTree;
  if (record.launch === undefined) return;
  assumeStarted(draft);
  // If the launcher has kept the worker's events, the host has only paused as far as the worker can tell.
  const adopted = !input.keepsEvents;
  const attach = !adopted || (record.launch.ready && draft.hasCapability("replay"));
  const times = { progressAt: draft.now, lastHeardAt: draft.now, askedAt: draft.now };
  const slot = isInFlight(draft) && !record.delivery?.yielded;
  Object.assign(live, times, { adopted, slot, ackedSeq: record.launch.seq });
  if (!attach) record.launch.leaving ??= {};
  if (record.process !== "detached") draft.setProcess("detached");
  draft.effects.push({ type: "adopt", epoch: record.epoch, attach });
}

export function detach(draft: Draft): void {
  draft.live.done = "released";
  draft.effects.push({ type: "release" });
  if (draft.record.process !== "detached") draft.setProcess("detached");
  draft.store("sync");
}

/**
 * Takes a slot, if the agent has none yet, and delivers its first turn. `inherited` has the tools that the agent's
 * ancestors deny, which may have grown since its last turn.
 */
export function deliverIfCapable(
  draft: Draft,
  input: { inherited: string[]; hasAttachments?: boolean; diesWithHost?: boolean },
): void {
  draft.live.slot = true;
  recordDenies(draft, input.inherited);
  if (!checkCapabilities(draft)) return;
  if (input.hasAttachments && !draft.hasCapability("attachments"))
    failTurn(draft, "capability_missing", TAKES_NO_ATTACHMENTS);
  else deliver(draft, input.diesWithHost);
}

/** Stops the worker, but not the agent, whose next turn launches another worker. */
export function evict(draft: Draft): void {
  shutDown(draft);
}

/** Evicts the worker as soon as it has no turn. */
export function retire(draft: Draft): void {
  draft.live.retiring = true;
}

export function onLaunched(draft: Draft, { handle, sync }: { handle?: LaunchHandle; sync?: boolean }): void {
  if (draft.record.launch !== undefined) draft.record.launch.handle = handle;
  draft.store(sync ? "sync" : "lazy");
}

export function onStderr(draft: Draft, { text }: { text: string }): void {
  draft.logLimited(text.length, { type: "stderr", text });
}

export function onUnreachable(draft: Draft): void {
  // A worker that is stopping closes its inbox, and may still use the rest of its grace period.
  if (draft.record.launch?.leaving !== undefined) return;
  const message = `The worker's inbox took no connection within ${duration(draft.limits.reconnectMs)} (reconnectMs).`;
  kill(draft, { code: "worker_lost", message });
}

/** The launcher has held the worker up, so the time until now counts against none of the worker's limits. */
export function onDelayed(draft: Draft): void {
  onHostResumed(draft);
  draft.live.progressAt = draft.now;
}

/** The host was paused, so the worker has missed no heartbeat until now. */
export function onHostResumed({ live, now }: Draft): void {
  Object.assign(live, { lastHeardAt: now, missedHeartbeats: 0 });
}

function afterCrash(draft: Draft, failure: Failure, exit: Exit, fault: Failure | undefined): void {
  const { record, limits } = draft;
  // A command that has never worked, and that nobody killed from outside, won't work the next time either.
  const fromOutside = FROM_OUTSIDE.includes(exit.signal) || exit.lost !== undefined;
  const hopeless = record.capabilities === undefined && (!fromOutside || fault !== undefined);
  if (hopeless) {
    failQueuedTurns(draft, failure);
  } else if (record.crashes > limits.maxRestarts && (draft.queue.length > 0 || draft.live.probe !== undefined)) {
    const message = `The worker crashed ${record.crashes} times in a row, and is not started again. ${failure.message}`;
    failQueuedTurns(draft, { code: "worker_crashed", message });
  } else {
    draft.live.backoffUntil = draft.now + Math.min(limits.backoffMs * 2 ** (record.crashes - 1), MAX_BACKOFF_MS);
  }
}

function failQueuedTurns(draft: Draft, error: Failure): void {
  Object.assign(draft.record, { error, crashes: 0 });
  draft.live.probe = undefined;
  endQueuedTurns(draft, { status: "failed", error });
}

function describeExit(draft: Draft, exit: Exit, wasReady: boolean): Failure {
  const code = wasReady ? "worker_lost" : "start_failed";
  if (exit.error !== undefined && exit.lost === undefined) return { code, message: exit.error };
  let how = "ended while no host was watching";
  if (exit.signal !== undefined) how = `was ended by ${exit.signal}`;
  else if (exit.code !== undefined) how = `exited with code ${exit.code}`;
  const what = exit.error ?? draft.live.fault?.message ?? `The worker ${how}${wasReady ? "" : " before it was ready"}.`;
  const stderr = exit.stderr?.trim() ? ` Its standard error ends:\n${exit.stderr.trimEnd()}` : "";
  return { code, message: withBadLine(draft, what) + stderr };
}
