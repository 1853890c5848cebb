// The ways in which a worker is made to go.
import type { Origin } from "@turnwire/protocol";
import type { Failure } from "../../base/values.js";
import { dropOpenRequests } from "./asking.js";
import type { Draft } from "./draft.js";
import { isInFlight } from "./settle.js";
import type { Ending } from "./state.js";
import { giveUpTasks } from "./task.js";

/** Asks the worker to stop, and starts its grace. The first origin wins. */
export function shutDown(d: Draft, origin?: Origin): void {
  const { launch } = d.record;
  if (launch === undefined || launch.leaving !== undefined) return;
  launch.leaving = { origin };
  d.live.askedAt = d.now;
  d.store("lazy");
  sendShutdown(d);
}

export function sendShutdown(d: Draft): void {
  const leaving = d.record.launch?.leaving;
  if (leaving !== undefined) d.write({ type: "agent.shutdown", payload: leaving });
}

/** A cancel names the worker's turn, so it waits for the acknowledgement. A shutdown makes it needless. */
export function sendCancel(d: Draft): void {
  const { delivery, launch } = d.record;
  if (delivery?.stage !== "running" || delivery.ending === undefined || launch?.leaving !== undefined) return;
  const { cause, reason } = delivery.ending;
  d.live.askedAt = d.now;
  d.write({ type: "turn.cancel", payload: { cause, reason }, turnId: launch?.turnId });
}

/** Decides how the turn in flight ends. The first decision wins. */
export function decideEnding(d: Draft, ending: Ending): void {
  const { delivery } = d.record;
  if (delivery === undefined || !isInFlight(d)) return;
  delivery.ending ??= ending;
  dropOpenRequests(d);
  giveUpTasks(d, ending);
  d.store("sync");
}

/** Asks the worker to end the turn in flight, unless its end was decided before. */
export function cutShort(d: Draft, ending: Ending): void {
  if (!isInFlight(d) || d.record.delivery?.ending !== undefined) return;
  decideEnding(d, ending);
  sendCancel(d);
}

/** `fault` is given if the worker had not been asked to go, and counts as a crash. */
export function kill(d: Draft, fault?: Failure): void {
  const { launch } = d.record;
  if (launch === undefined || d.live.done !== undefined) return;
  if (launch.leaving === undefined) d.live.fault = fault;
  launch.leaving ??= {};
  d.live.done = "killed";
  d.effects.push({ type: "kill" });
}

/** A wait that ran out may have been for a line that came and could not be read. */
export function withBadLine(d: Draft, message: string): string {
  return d.live.badLine === undefined ? message : `${message} Its last unreadable line was ${d.live.badLine}.`;
}

export function duration(ms: number): string {
  if (ms >= 60_000 && ms % 60_000 === 0) return `${ms / 60_000} min`;
  return ms >= 1000 ? `${ms / 1000} s` : `${ms} ms`;
}
