// The mailbox, which has the outcomes of an agent's tasks. Each stays there until the agent has acknowledged it.
import type { Draft } from "./draft.js";
import type { PendingOutcome } from "./tree-state.js";

/** A notice has each outcome twice, as text and as data, and must still fit in a line. */
const BATCH_BYTES = 2 * 1024 * 1024;

/** Returns the first items that fit in one message, and at least one. */
export function batchOf<Item extends { bytes: number }>(items: Item[]): Item[] {
  let bytes = 0;
  return items.filter((item, index) => {
    bytes += item.bytes;
    return index === 0 || bytes <= BATCH_BYTES;
  });
}

export function unroutedOutcomes(mail: readonly PendingOutcome[] = []): PendingOutcome[] {
  return mail.filter(({ via }) => via === undefined);
}

/** Sets the route on which the matching outcomes are delivered. An empty route makes them available again. */
export function routeOutcomes(
  draft: Draft,
  matches: (entry: PendingOutcome) => unknown,
  way: Omit<PendingOutcome, "taskId" | "bytes">,
): void {
  const { mail } = draft.tree;
  if (!mail?.some(matches)) return;
  const routed = ({ taskId, bytes, continued }: PendingOutcome): PendingOutcome => ({
    taskId,
    bytes,
    ...(continued && { continued }),
    ...way,
  });
  draft.updateTree({ mail: mail.map((entry) => (matches(entry) ? routed(entry) : entry)) });
}

export function removeOutcomes(draft: Draft, matches: (entry: PendingOutcome) => unknown): void {
  const { mail } = draft.tree;
  if (mail?.some(matches)) draft.updateTree({ mail: mail.filter((entry) => !matches(entry)) });
}

export function ofTasks(taskIds: readonly string[]): (entry: PendingOutcome) => boolean {
  const ids = new Set(taskIds);
  return ({ taskId }) => ids.has(taskId);
}

/**
 * Chooses a notice's outcomes when it is sent, and not when it is queued, so that notices use few of the run's turns.
 */
export function fillNotice(draft: Draft): void {
  const { notice, mail } = draft.tree;
  if (notice === undefined || notice.commandId !== draft.queue[0]?.commandId || notice.taskIds !== undefined) return;
  const taskIds = batchOf(unroutedOutcomes(mail)).map(({ taskId }) => taskId);
  routeOutcomes(draft, ofTasks(taskIds), { via: "turn" });
  draft.updateTree({ notice: { ...notice, taskIds } });
}

/** Called when a turn starts. That acknowledges the outcomes of a notice, and lets outcomes wake the agent again. */
export function onTurnTaken(draft: Draft): void {
  if (draft.tree.hushed && draft.record.delivery?.ending === undefined) draft.updateTree({ hushed: undefined });
  removeOutcomes(draft, ({ via }) => via === "turn");
}

/** Makes the outcomes that the turn did not acknowledge available again. */
export function resetUnacknowledged(draft: Draft): void {
  routeOutcomes(draft, ({ via, declined }) => via === "wait" || via === "steer" || declined, {});
}

/** After a cancel or a failure, outcomes don't wake the agent. They wait for its next prompt. */
export function suppressWake(draft: Draft): void {
  if (!draft.tree.hushed && (draft.tree.tasks?.length || draft.tree.mail?.length)) draft.updateTree({ hushed: true });
}
