import { type Fields, fieldsOf, textOf } from "../../../base/json.js";
import { pushBounded, remove } from "../../../base/lists.js";
import type { Line } from "../../../engine/evidence.js";
import { countsOf, UNKNOWN_COUNTS } from "../../wire/counts.js";
import type { Turn } from "./entities.js";
import { effectOf, MAX_COMPARED, shapeOf } from "./script-text.js";
import { matchStart, nameTurn, openTurn } from "./track-answer.js";
import { rememberResult } from "./track-dedupe.js";
import type { Tracker } from "./tracker.js";

/** How many ended turns are remembered. In a worker with threads, an agent.idle may trail its result by a few turns. */
const ENDED_KEPT = 16;

export function trackProgress(
  { state, emit }: Tracker,
  line: Line,
  turnId: string | undefined,
  delta: string | undefined,
): void {
  const turn = state.running;
  if (turn !== undefined && delta !== undefined && (turnId === undefined || turnId === turn.id)) {
    if (turn.firstDelta === undefined && /[^ \t\r\n]/.test(delta)) turn.firstDelta = line;
    turn.streamed += delta.slice(0, MAX_COMPARED - turn.streamed.length);
  }
  emit("progress", { line, turnId, delta });
}

export function trackResult(tracker: Tracker, line: Line, payload: Fields, turnId: string | undefined): void {
  const { state, emit } = tracker;
  const turn =
    state.open.find(({ id }) => id !== undefined && id === turnId) ?? turnForResult(tracker, line, payload, turnId);
  if (turn === undefined) {
    emit("extraResult", { line, earlier: state.ended.findLast(({ id }) => id === turnId) });
    return;
  }
  turn.result = line;
  turn.status = payload.status;
  rememberResult(tracker, line, turn, payload);
  if (turn.start?.script !== undefined) turn.outputShape = shapeOf(textOf(payload.output) ?? turn.streamed);
  remove(state.open, turn);
  pushBounded(state.ended, turn, ENDED_KEPT);
  if (!state.complete && !state.scripted && turn.start?.script !== undefined && payload.status === "succeeded") {
    const said = shapeOf(effectOf(turn.start.script).text);
    state.scripted = said !== "" && said === turn.outputShape;
  }
  emit("result", {
    line,
    turn,
    payload,
    misnamed: turnId !== undefined && turn.id !== undefined && turnId !== turn.id,
  });
}

/** Finds the turn for a result whose id no open turn has. */
function turnForResult(tracker: Tracker, line: Line, payload: Fields, turnId: string | undefined): Turn | undefined {
  const { state } = tracker;
  const commandId = textOf(payload.command_id) ?? textOf(fieldsOf(payload.error).command_id);
  const refusals = state.open.filter(({ origin }) => origin === "refused");
  let turn = refusals.find(({ start }) => start?.id === commandId) ?? refusals[0];
  if (turn === undefined) {
    if (tracker.turnIds.find(turnId) !== undefined) return undefined;
    // The turn of a duplicate may be from an earlier process.
    if (turnId !== undefined && turnId === state.duplicateAnswer?.turnId) return undefined;
    // An invalid start that is failed in place of being refused may be failed while another turn runs.
    const invalid = payload.status === "failed" ? state.pending.find(({ kind }) => kind !== "valid") : undefined;
    if (state.running !== undefined && invalid === undefined) return state.running;
    if (state.pending.length === 0 && (state.commandsRecorded || payload.status !== "failed")) return undefined;
    const start = matchStart(tracker, line, (invalid ?? state.pending[0])?.id, "implied");
    state.counts = UNKNOWN_COUNTS;
    turn = openTurn(tracker, "implied", line, start, undefined);
  }
  nameTurn(tracker, turn, line, turnId);
  return turn;
}

export function trackIdle({ state, emit }: Tracker, line: Line, payload: Fields, turnId: string | undefined): void {
  const waiting = state.ended.filter(({ idle }) => idle === undefined);
  const named = (turn: Turn): boolean => turn.id === turnId;
  const known = state.open.some(named) || state.ended.some(named);
  const turn =
    waiting.find(named) ?? (known ? undefined : waiting.findLast(({ earlyIdle }) => earlyIdle === undefined));
  const busy = state.open.find(named) ?? state.open.at(-1);
  if (turn !== undefined) turn.idle = line;
  else if (busy !== undefined) busy.earlyIdle ??= line;

  const before = state.counts;
  const reported = countsOf(payload);
  // An idle that trails the next turn's acknowledgement, or runs beside a start, is not the last word on the counters.
  if (state.open.length === 0 && (turn === undefined || turn.index === state.turnCount)) {
    const settled = state.pending.length === 0;
    state.counts = {
      lifetime: settled ? (reported.lifetime ?? before.lifetime) : before.lifetime,
      run: settled ? (reported.run ?? before.run) : before.run,
    };
  }
  emit("idle", { line, turn, reported, before, misnamed: turn !== undefined && turnId !== undefined && !named(turn) });
}
