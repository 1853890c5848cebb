import { type Fields, textOf } from "../../../base/json.js";
import { pushBounded, remove } from "../../../base/lists.js";
import type { Line } from "../../../engine/evidence.js";
import { countsOf } from "../../wire/counts.js";
import type { Start, Turn } from "./entities.js";
import { applyCancel } from "./track-command.js";
import { answerRepeat, rememberRefused, rememberTurn, trackDuplicateAnswer, trackRepeat } from "./track-dedupe.js";
import { markAnswered, markErrorSent, type Tracker } from "./tracker.js";

/** Takes in a turn.started that is not nested. */
export function trackStarted(tracker: Tracker, line: Line, payload: Fields, turnId: string | undefined): void {
  const { state, emit } = tracker;
  const commandId = textOf(payload.command_id);
  const { running } = state;
  // Two faults have been blamed already: a nested turn without its mark, and an acknowledgement after the result.
  if (commandId === undefined && running !== undefined && state.pending.length === 0) return;
  if (state.ended.some((turn) => turn.origin === "implied" && turn.id === turnId)) return;

  const isLaunchTask = commandId === "" && state.turnCount === 0 && !state.pending.some(({ id }) => id === "");
  const start = isLaunchTask ? undefined : matchStart(tracker, line, commandId, "admitted");
  if (start === undefined && running !== undefined && running.id === turnId) return;

  const before = state.counts;
  const reported = countsOf(payload);
  const nextRun = start?.newRun ? 1 : increment(before.run);
  state.counts = { lifetime: reported.lifetime ?? increment(before.lifetime), run: reported.run ?? nextRun };
  const turn = openTurn(tracker, "admitted", line, start, commandId);
  if (isLaunchTask) state.launchTask = turn;
  nameTurn(tracker, turn, line, turnId);
  // A turn whose prompt was given at launch has no turn.start on which earlier cancels were noted. So give it the last
  // cancel, as one that the worker may act on or not.
  if (start === undefined && state.lastCancel !== undefined) {
    turn.cancel = { line: state.lastCancel.line, turnId: undefined, binding: false };
  }
  if (turn.cancel === undefined && state.lastCancel === start?.earlierCancel) state.lastCancel = undefined;
  // Close the earlier turn if the worker has sent agent.idle for it, even though it never had a result.
  if (running?.earlyIdle !== undefined) remove(state.open, running);
  emit("admitted", { turn, before, reported, interrupted: running?.earlyIdle === undefined ? running : undefined });
  state.duplicateAnswer = undefined;
}

/** Takes in a turn.duplicate from a worker with `dedupe`. */
export function trackDuplicate(tracker: Tracker, line: Line, payload: Fields): void {
  const { state } = tracker;
  const commandId = textOf(payload.command_id);
  const copies = state.pending.filter(({ id }) => id === commandId);
  const last = copies.at(-1);
  const isSecondCopy =
    last !== undefined && (copies.length > 1 || last.again) && state.memory?.used(commandId) === undefined;
  if (isSecondCopy && payload.result === undefined) {
    // A worker with threads may answer the second copy before the turn's own thread has acknowledged the first.
    if (copies.length === 1) return;
    last.duplicate = true;
    remove(state.pending, last);
    return;
  }
  const start = last !== undefined ? matchStart(tracker, line, commandId, "duplicate") : undefined;
  trackDuplicateAnswer(tracker, line, payload, start);
  if (start !== undefined) useUp(tracker, line, start.id);
}

/** Takes in an `error` with the code turn_rejected. */
export function trackRefusal(tracker: Tracker, line: Line, payload: Fields): void {
  const { state, emit } = tracker;
  const { reason } = payload;
  const commandId = textOf(payload.command_id);
  // A worker that is stopping may call anything busy, even a duplicate.
  // One that was sent a start again on a new connection may refuse both copies.
  const mayRepeat =
    state.stopping || (state.refusedBusy.has(commandId ?? "") && tracker.commandIds.find(commandId) === undefined);
  if (reason === "busy" && mayRepeat && !state.pending.some(({ id }) => id === commandId)) {
    answerRepeat(state, line, commandId);
    return;
  }
  const start = matchStart(tracker, line, commandId, reason);
  if (reason !== "max_turns" && start !== undefined) rememberRefused(state, line, start);
  if (reason === "busy" && start !== undefined) {
    state.refusedBusy.set(start.id, line);
    if (state.refusedBusy.size > 64) state.refusedBusy.delete(state.refusedBusy.keys().next().value ?? "");
  }
  const turn = reason === "max_turns" ? openTurn(tracker, "refused", line, start, commandId) : undefined;
  emit("refused", { line, start, reason, turn });
}

/** Finds the start that an answer is for. An answer that names the wrong command goes to the oldest start. */
export function matchStart(
  tracker: Tracker,
  line: Line,
  commandId: string | undefined,
  how: unknown,
): Start | undefined {
  const { state, emit } = tracker;
  let start = state.pending.find(({ id }) => id === commandId);
  if (start === undefined) {
    const usedAt = tracker.commandIds.find(commandId)?.lineNumber;
    if (usedAt === undefined && state.displaced !== undefined && state.displaced.id === commandId) {
      const second = state.displaced;
      state.displaced = undefined;
      return second;
    }
    if (usedAt === undefined || (state.pending.some(({ kind }) => kind === "valid") && !state.duplicateSent)) {
      start = state.pending.find(({ kind }) => kind === "valid") ?? state.pending[0];
    }
    if (commandId !== undefined && (usedAt !== undefined || state.commandsRecorded)) {
      emit("misdirected", { line, usedAt: start === undefined ? usedAt : undefined, start });
    }
    answerRepeat(state, line, commandId);
  }
  if (start === undefined) return undefined;
  start.answer = line;
  remove(state.pending, start);
  markErrorSent(
    state,
    line,
    state.owedErrors.find((owed) => owed.line === start.line),
  );
  emit("answered", { start, line, how });
  markAnswered(state, start.line);
  return start;
}

/** Opens a turn, which uses up its command id. */
export function openTurn(
  tracker: Tracker,
  origin: Turn["origin"],
  line: Line,
  start: Start | undefined,
  commandId: string | undefined,
): Turn {
  const { state } = tracker;
  const index = ++state.turnCount;
  const turn: Turn = { id: undefined, origin, start, opened: line, counts: state.counts, index, streamed: "" };
  pushBounded(state.open, turn);
  rememberTurn(state, turn, commandId);
  useUp(tracker, line, start?.id ?? commandId);
  return turn;
}

/** Makes duplicates of the other starts with this id, those on their way and those to come. */
function useUp(tracker: Tracker, line: Line, id: string | undefined): void {
  const { state, commandIds } = tracker;
  commandIds.use(id, line);
  for (const again of state.pending.filter((other) => id && other.id === id)) {
    again.duplicate = true;
    remove(state.pending, again);
    trackRepeat(tracker, again.line, again.id);
  }
}

/** Gives a turn its id, and then the cancels that were sent before that, since only the id tells which are for it. */
export function nameTurn({ state, emit, turnIds }: Tracker, turn: Turn, line: Line, turnId: string | undefined): void {
  turn.id = turnId;
  state.firstTurn ??= turn;
  for (const cancel of turn.start?.cancels ?? []) applyCancel(turn, cancel);
  if (turnId) emit("named", { line, usedAt: turnIds.use(turnId, line)?.lineNumber });
}

function increment(count: number | undefined): number | undefined {
  return count === undefined ? undefined : count + 1;
}
