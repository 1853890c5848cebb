// Reads and updates the record of a resumable turn.
import type { Resume } from "@turnwire/protocol";
import { HELD_TEXT_FIELD } from "../../base/held-text.js";
import { toWireUsage } from "../../base/usage.js";
import type { Draft } from "./draft.js";
import type { AgentState, ResumeRecord } from "./state.js";

export const NEW_RESUME_RECORD: ResumeRecord = { count: 0, steps: 0, bytes: 0, said: 0, losses: 0 };

/** Does nothing unless the first turn is resumable. */
export function updateResume(draft: Draft, part: Partial<ResumeRecord>): void {
  const { delivery } = draft.record;
  if (delivery?.resume === undefined) return;
  delivery.resume = { ...delivery.resume, ...part };
  draft.store("lazy");
}

/** The `resume` of the first turn's start. */
export function resumeTerms({ spec, record: { delivery }, queue }: Draft): Resume | undefined {
  if (delivery?.resume === undefined) return undefined;
  const { count, steps, held } = delivery.resume;
  const usage = delivery.usage?.counted && toWireUsage(delivery.usage.counted);
  // The time of the spawn tells apart agents that have the same id in different stores.
  const id = [spec.id, spec.createdAt, queue[0]?.number, delivery.reruns].join("-");
  return { id, count, steps, usage, ...(held !== undefined && { [HELD_TEXT_FIELD]: held }) };
}

/** The turn has something to do again. */
export function stopWaiting(draft: Draft): void {
  if (draft.record.delivery?.resume?.waiting) updateResume(draft, { waiting: undefined });
}

/** Whether the turn has no worker, and needs none until one of its requests can be answered. */
export function isParked({ record: { delivery } }: Pick<AgentState, "record">): boolean {
  return delivery?.resume?.waiting === true && delivery.stage === "unsent";
}

/** Whether the turn only waits, so that its worker can be evicted without any loss. */
export function canSuspend({ record, live, policy }: Pick<AgentState, "record" | "live" | "policy">): boolean {
  const { delivery, launch } = record;
  if (!delivery?.resume?.waiting || delivery.stage !== "running" || delivery.ending !== undefined) return false;
  // A caller's steer that the turn has yet to take would be lost with the worker.
  return (
    launch?.leaving === undefined &&
    live.done === undefined &&
    live.steers.length === 0 &&
    policy.launcher !== undefined
  );
}
