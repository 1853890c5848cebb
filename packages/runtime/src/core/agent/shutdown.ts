// The ways in which a worker is made to go.
import type { Origin } from "@turnwire/protocol";
import type { Failure } from "../../base/values.js";
import type { Draft } from "./draft.js";
import { isInFlight } from "./end-turn.js";
import { dropOpenRequests } from "./requests.js";
import type { Ending } from "./state.js";
import { cancelOwnTasks } from "./task.js";

/** Asks the worker to stop, and starts its grace. The first origin wins. */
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

/** A cancel names the worker's turn, so it waits for the acknowledgement. A shutdown makes it needless. */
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

/** `fault` is given if the worker had not been asked to go, and counts as a crash. */
export function kill(draft: Draft, fault?: Failure): void {
  const { launch } = draft.record;
  if (launch === undefined || draft.live.done !== undefined) return;
  if (launch.leaving === undefined) draft.live.fault = fault;
  launch.leaving ??= {};
  draft.live.done = "killed";
  draft.effects.push({ type: "kill" });
}

/** A wait that ran out may have been for a line that came and could not be read. */
export function withBadLine(draft: Draft, message: string): string {
  return draft.live.badLine === undefined ? message : `${message} Its last unreadable line was ${draft.live.badLine}.`;
}

export function duration(ms: number): string {
  if (ms >= 60_000 && ms % 60_000 === 0) return `${ms / 60_000} min`;
  return ms >= 1000 ? `${ms / 1000} s` : `${ms} ms`;
}
