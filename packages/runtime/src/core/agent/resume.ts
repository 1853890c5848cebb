// A resumable turn: storing its steps, and putting it back in the queue when its worker has gone.
//
// Such a turn keeps its `delivery`, its requests and its token account from one worker to the next. Only its stage goes
// back to `unsent`, so the scheduler delivers it again like any queued turn.
import { MAX_STEP_BYTES, type StepList, type StepSave } from "@turnwire/protocol";
import { HELD_TEXT_FIELD } from "../../base/held-text.js";
import type { Failure } from "../../base/values.js";
import type { Draft } from "./draft.js";
import { loseTurn } from "./end-turn.js";
import { routeOutcomes } from "./mailbox.js";
import { type ReadRequest, readUsage } from "./read-event.js";
import { reply } from "./requests.js";
import { stopWaiting, updateResume } from "./resume-state.js";
import { interruptTurn } from "./shutdown.js";
import { countTotal } from "./usage.js";

/** A worker reads all of a turn's steps into memory when it resumes. */
const MAX_STEPS = 100_000;
const MAX_TURN_STEP_BYTES = 256 * 1024 * 1024;
/** The description of held text is kept in the record, and a worker could write one by itself. */
const MAX_HELD_UNITS = 64 * 1024;

/** Handles a step.save or a step.list. `inTurn` is true if it comes from the running turn. */
export function onStepRequest(draft: Draft, request: ReadRequest, inTurn: boolean): void {
  const error = answerStepRequest(draft, request, inTurn);
  if (error !== undefined) reply(draft, request.id, { error });
}

/** Returns the reason, if the request must be refused. */
function answerStepRequest(
  draft: Draft,
  { id: requestId, kind, payload, problem }: ReadRequest,
  inTurn: boolean,
): { code: string; message: string } | undefined {
  const { delivery, epoch } = draft.record;
  const [turn] = draft.queue;
  if (!inTurn || turn === undefined) return { code: "turn_ended", message: "The turn has ended. Stop working on it." };
  if (delivery?.resume === undefined)
    return { code: "capability_missing", message: `${kind} needs a turn whose start has resume.` };
  if (problem !== undefined) return { code: "invalid_request", message: `${kind}: ${problem}.` };
  stopWaiting(draft);
  const { steps } = delivery.resume;
  if (kind === "step.list") {
    const list = { number: turn.number, from: (payload as StepList).from, to: steps };
    draft.effects.push({ type: "stepReply", epoch, requestId, list });
    return undefined;
  }
  const save = payload as StepSave;
  if (save.index > steps)
    return { code: "invalid_request", message: `The next step has the index ${steps}, not ${save.index}.` };
  if (save.index < steps || storeStep(draft, turn.number, save))
    draft.effects.push({ type: "stepReply", epoch, requestId });
  return undefined;
}

/** Returns false if the step is past a limit. The turn then fails, since its later steps would leave a gap. */
function storeStep(draft: Draft, number: number, save: StepSave & { [HELD_TEXT_FIELD]?: unknown }): boolean {
  const { index, value, usage, provisional, [HELD_TEXT_FIELD]: held } = save;
  const { record, live } = draft;
  const json = JSON.stringify(value);
  const size = Buffer.byteLength(json);
  const bytes = (record.delivery?.resume?.bytes ?? 0) + size;
  if (size > MAX_STEP_BYTES || bytes > MAX_TURN_STEP_BYTES || index >= MAX_STEPS) {
    const message =
      "A turn may store 100,000 steps, of 8 MiB each and 256 MiB together. Keep the bulk in files, or split the work into tasks.";
    interruptTurn(draft, { status: "failed", error: { code: "too_many_steps", message } });
    return false;
  }
  draft.effects.push({ type: "step", step: { number, index, json } });
  updateResume(draft, { steps: index + 1, bytes, losses: 0 });
  if (!provisional) {
    const said = record.delivery?.resume?.repeatAt ?? live.streamedText.length;
    const fits = held !== undefined && JSON.stringify(held).length <= MAX_HELD_UNITS;
    updateResume(draft, { said, held: fits ? held : undefined });
  }
  countTotal(draft, readUsage(usage));
  record.crashes = 0;
  live.progressAt = draft.now;
  draft.store("sync");
  return true;
}

/** Takes a turn.waiting, unless a reply to one of its requests has crossed it. */
export function onWaiting(draft: Draft, requestIds: string[]): void {
  const open = [...(draft.tree.requests?.open ?? []), ...draft.live.incoming];
  if (requestIds.length === 0 || !requestIds.every((requestId) => open.some(({ id }) => id === requestId))) return;
  updateResume(draft, { waiting: true, losses: 0 });
  draft.record.crashes = 0;
  draft.live.progressAt = draft.now;
  draft.needsReconcile = true;
}

/** Puts the resumable turn in flight back in the queue, because its worker has gone. It fails if that happens too often. */
export function suspendTurn(draft: Draft, failure: Failure): void {
  const { delivery, launch } = draft.record;
  if (delivery?.resume === undefined) return;
  // A request that was not decided has to come again, from the next worker.
  if (draft.live.incoming.length > 0) stopWaiting(draft);
  const isPlanned = delivery.resume.waiting || launch?.leaving?.origin === "process";
  const losses = delivery.resume.losses + (isPlanned ? 0 : 1);
  if (losses > draft.limits.maxRestarts) {
    const message = `The turn lost its worker ${losses} times without storing a new step (maxRestarts). ${failure.message}`;
    loseTurn(draft, { code: "worker_lost", message });
    return;
  }
  updateResume(draft, { losses, repeatAt: undefined });
  const earlier = delivery.resume.count > 0 ? "running" : "sent";
  Object.assign(delivery, { stage: "unsent", earlier, yielded: undefined });
  // A worker that stops rejects the notices that it has not taken, and the next one may take them.
  routeOutcomes(draft, ({ declined }) => declined, {});
  Object.assign(draft.live, { offered: undefined, resuming: undefined });
}
