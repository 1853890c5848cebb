// The mailbox of outcomes. A letter leaves it only when the parent has acknowledged it.
import type { Draft } from "./draft.js";
import type { Letter } from "./tree-state.js";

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

export function freeLetters(mail: readonly Letter[] = []): Letter[] {
  return mail.filter(({ via }) => via === undefined);
}

/** Says which way some letters go. An empty route frees them. */
export function route(d: Draft, meant: (letter: Letter) => unknown, way: Omit<Letter, "taskId" | "bytes">): void {
  const { mail } = d.tree;
  if (!mail?.some(meant)) return;
  const routed = ({ taskId, bytes, continued }: Letter): Letter => ({
    taskId,
    bytes,
    ...(continued && { continued }),
    ...way,
  });
  d.change({ mail: mail.map((letter) => (meant(letter) ? routed(letter) : letter)) });
}

export function remove(d: Draft, meant: (letter: Letter) => unknown): void {
  const { mail } = d.tree;
  if (mail?.some(meant)) d.change({ mail: mail.filter((letter) => !meant(letter)) });
}

export function among(taskIds: readonly string[]): (letter: Letter) => boolean {
  const ids = new Set(taskIds);
  return ({ taskId }) => ids.has(taskId);
}

/** A notice tells of all that has ended by the time it is sent, so that it takes as few of the run's turns as it can. */
export function fillNotice(d: Draft): void {
  const { notice, mail } = d.tree;
  if (notice === undefined || notice.commandId !== d.queue[0]?.commandId || notice.taskIds !== undefined) return;
  const taskIds = batchOf(freeLetters(mail)).map(({ taskId }) => taskId);
  route(d, among(taskIds), { via: "turn" });
  d.change({ notice: { ...notice, taskIds } });
}

/** The first turn has started. That acknowledges a notice, and lets outcomes wake the agent again. */
export function onTurnTaken(d: Draft): void {
  if (d.tree.hushed && d.record.delivery?.ending === undefined) d.change({ hushed: undefined });
  remove(d, ({ via }) => via === "turn");
}

/** What the running turn did not acknowledge is handed over again. */
export function takeBack(d: Draft): void {
  route(d, ({ via, declined }) => via === "wait" || via === "steer" || declined, {});
}

/** The outcomes of work that was canceled, or has failed, wait for the agent's next prompt. */
export function hush(d: Draft): void {
  if (!d.tree.hushed && (d.tree.tasks?.length || d.tree.mail?.length)) d.change({ hushed: true });
}
