import { type Fields, fieldsOf, textOf } from "../../../base/json.js";
import { pushBounded, remove } from "../../../base/lists.js";
import type { Line } from "../../../engine/evidence.js";
import { isLost, outlineOf, type UsedId } from "./agent-memory.js";
import type { Repeat, Start, Turn } from "./entities.js";
import { expectedEffect } from "./script-text.js";
import type { WorkerState } from "./state.js";
import type { Tracker } from "./tracker.js";

/** Takes in a start whose id this process has used up. */
export function trackRepeat({ state, emit }: Tracker, line: Line, commandId: string): void {
  const repeat: Repeat = { line, commandId };
  state.duplicateSent = true;
  if (state.memory !== undefined) pushBounded(state.repeats, repeat);
  emit("duplicate", { repeat });
}

/** Gives an answer to the oldest duplicate of this id that has had none. */
export function answerRepeat(state: WorkerState, line: Line, commandId: string | undefined): Repeat | undefined {
  const repeat = state.repeats.find((other) => other.commandId === commandId);
  if (repeat === undefined) return undefined;
  repeat.answer = line;
  remove(state.repeats, repeat);
  return repeat;
}

/** Notes that a start was sent. From then on the worker may have written its id down, even if it never answers. */
export function rememberSent({ memory, complete }: WorkerState, start: Start): void {
  if (memory === undefined) return;
  // What earlier processes wrote down doesn't bind a resumable start.
  if (start.resume !== undefined) memory.set(start.id, { kind: "sent", line: start.line });
  const known = memory.get(start.id);
  if (known?.kind === "refused") start.refusedEarlier = known.line;
  start.unused = known === undefined ? complete && memory.whole : known.kind === "refused";
  if (known?.kind !== "used") memory.set(start.id, { kind: "sent", line: start.line });
}

export function rememberSettled({ memory }: WorkerState, line: Line, settled: unknown): void {
  if (memory === undefined || !Array.isArray(settled) || settled.length === 0) return;
  memory.lastSettled = line;
  for (const id of settled) {
    const used = memory.used(textOf(id));
    if (used !== undefined) used.settled = true;
  }
}

/** Takes in a refusal that uses up no id. One from a worker that is stopping shows nothing. */
export function rememberRefused(state: WorkerState, line: Line, start: Start): void {
  const { memory, pending, stopping } = state;
  if (memory?.get(start.id)?.kind !== "sent" || stopping || start.again) return;
  if (!pending.some(({ id }) => id === start.id)) memory.set(start.id, { kind: "refused", line });
}

export function rememberTurn({ memory }: WorkerState, turn: Turn, commandId: string | undefined): void {
  const line = turn.opened;
  // A duplicate that ran again has been blamed, and nobody can say which of its turns is remembered.
  if (turn.start === undefined) memory?.set(commandId ?? "", { kind: "sent", line });
  else memory?.set(turn.start.id, { kind: "used", line, turnId: undefined, turn });
}

export function rememberResult({ state, emit }: Tracker, line: Line, turn: Turn, payload: Fields): void {
  const used = state.memory?.used(turn.start?.id);
  if (used?.turn !== turn) return;
  const outline = outlineOf(payload);
  if (used.outline !== undefined) emit("repeatedResult", { line, before: used, outline });
  Object.assign(used, { line, turnId: turn.id, outline, turn: undefined });
}

/** Notes which turns the end of the process has cut short. */
export function rememberEnd(state: WorkerState): void {
  if (state.memory === undefined) return;
  // Any other stop may have ended the turn, with a result that the host did not read.
  const onlyKilled = state.complete && state.stops.every(({ kind }) => kind === "other-signal");
  for (const turn of state.open) {
    const used = state.memory.used(turn.start?.id);
    if (used?.turn !== turn) continue;
    used.lost = onlyKilled && turn.cancel === undefined && expectedEffect(state, turn)?.ending === "holds";
    used.turnId = turn.id;
    used.turn = undefined;
  }
}

/** Takes in a turn.duplicate. `start` is its command, if that was new to this process. */
export function trackDuplicateAnswer(tracker: Tracker, line: Line, payload: Fields, start: Start | undefined): void {
  const { state, emit } = tracker;
  const commandId = textOf(payload.command_id) ?? "";
  const before = state.memory?.used(commandId);
  const asked = start?.line ?? answerRepeat(state, line, commandId)?.line;
  const outline = fieldsOf(payload.result) === payload.result ? outlineOf(fieldsOf(payload.result)) : undefined;
  state.duplicateAnswer = { line, turnId: textOf(payload.turn_id) };
  emit("duplicateAnswer", { line, payload, asked, start, before, outline });
  if (before?.outline !== undefined && outline !== undefined) emit("repeatedResult", { line, before, outline });
  if (before === undefined && start === undefined) return;
  const used: UsedId = before ?? { kind: "used", line, turnId: textOf(payload.turn_id) };
  // The message of a worker_lost was never written down, so each process may word it anew.
  if (used.outline === undefined && outline !== undefined && isLost(outline) && used.turn === undefined)
    used.lost = true;
  else if (used.outline === undefined && outline !== undefined && !used.lost) Object.assign(used, { line, outline });
  state.memory?.set(commandId, used);
}
