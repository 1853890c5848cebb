// Canceling a worker's turn, asking a worker to stop, and killing it.
import type { Origin } from "@turnwire/protocol";
import type { Failure } from "../../base/values.js";
import type { Draft } from "./draft.js";
import { endTurn, isInFlight } from "./end-turn.js";
import { dropOpenRequests } from "./requests.js";
import type { Ending, OpenTurn } from "./state.js";
import { cancelOwnTasks } from "./task.js";

/** Asks the worker to stop, and starts its grace period. If it was asked before, the first origin stays. */
export function shutDown(draft: Draft, origin?: Origin): void {
  const { launch } = draft.record;
  if (launch === undefined || launch.leaving !== undefined) return;
  launch.leaving = { origin };
  draft.live.askedAt = draft.now;
  draft.store("lazy");
  sendShutdown(draft);
}

export function sendShutdown(draft: Draft): void {
  const leaving = draft.record.launch?.leaving;
  if (leaving !== undefined) draft.write({ type: "agent.shutdown", payload: leaving });
}

/**
 * Sends turn.cancel once the worker has acknowledged the turn, whose id it needs. A worker that is stopping gets none.
 */
export function sendCancel(draft: Draft): void {
  const { delivery, launch } = draft.record;
  if (delivery?.stage !== "running" || delivery.ending === undefined || launch?.leaving !== undefined) return;
  const { cause, reason } = delivery.ending;
  draft.live.askedAt = draft.now;
  draft.write({ type: "turn.cancel", payload: { cause, reason }, turnId: launch?.turnId });
}

/** Decides how the turn in flight ends. The first decision wins. */
export function decideEnding(draft: Draft, ending: Ending): void {
  const { delivery } = draft.record;
  if (delivery === undefined || !isInFlight(draft)) return;
  delivery.ending ??= ending;
  dropOpenRequests(draft);
  cancelOwnTasks(draft, ending);
  draft.store("sync");
}

/** Asks the worker to end the turn in flight, unless its end was decided before. */
export function interruptTurn(draft: Draft, ending: Ending): void {
  if (!isInFlight(draft) || draft.record.delivery?.ending !== undefined) return;
  decideEnding(draft, ending);
  sendCancel(draft);
}

/** Ends a turn at once if no worker has it, as when it is queued or suspended. Otherwise its worker is asked to. */
export function cancelTurn(draft: Draft, turn: OpenTurn | undefined, ending: Ending): void {
  if (turn === draft.queue[0] && isInFlight(draft)) interruptTurn(draft, ending);
  else endTurn(draft, turn, ending);
}

/** Kills the worker. If it had not been asked to stop, `fault` is the reason, and the end counts as a crash. */
export function kill(draft: Draft, fault?: Failure): void {
  const { launch } = draft.record;
  if (launch === undefined || draft.live.done !== undefined) return;
  if (launch.leaving === undefined) draft.live.fault = fault;
  launch.leaving ??= {};
  draft.live.done = "killed";
  draft.effects.push({ type: "kill" });
}

/** Adds the worker's last unreadable line to a message, because that may be the line that the host was waiting for. */
export function withBadLine(draft: Draft, message: string): string {
  return draft.live.badLine === undefined ? message : `${message} Its last unreadable line was ${draft.live.badLine}.`;
}
