// The mailbox of outcomes. A entry leaves it only when the parent has acknowledged it.
import type { Draft } from "./draft.js";
import type { PendingOutcome } from "./tree-state.js";

/** A notice has each outcome twice, as text and as data, and must still fit in a line. */
const BATCH_BYTES = 2 * 1024 * 1024;

/** As many as go in one message, and at least one. */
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

/** Says which way some entries go. An empty route frees them. */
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

/** A notice tells of all that has ended by the time it is sent, so that it takes as few of the run's turns as it can. */
export function fillNotice(draft: Draft): void {
  const { notice, mail } = draft.tree;
  if (notice === undefined || notice.commandId !== draft.queue[0]?.commandId || notice.taskIds !== undefined) return;
  const taskIds = batchOf(unroutedOutcomes(mail)).map(({ taskId }) => taskId);
  routeOutcomes(draft, ofTasks(taskIds), { via: "turn" });
  draft.updateTree({ notice: { ...notice, taskIds } });
}

/** The first turn has started. That acknowledges a notice, and lets outcomes wake the agent again. */
export function onTurnTaken(draft: Draft): void {
  if (draft.tree.hushed && draft.record.delivery?.ending === undefined) draft.updateTree({ hushed: undefined });
  removeOutcomes(draft, ({ via }) => via === "turn");
}

/** What the running turn did not acknowledge is handed over again. */
export function resetUnacknowledged(draft: Draft): void {
  routeOutcomes(draft, ({ via, declined }) => via === "wait" || via === "steer" || declined, {});
}

/** The outcomes of work that was canceled, or has failed, wait for the agent's next prompt. */
export function suppressWake(draft: Draft): void {
  if (!draft.tree.hushed && (draft.tree.tasks?.length || draft.tree.mail?.length)) draft.updateTree({ hushed: true });
}
