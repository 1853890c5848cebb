import { validate } from "@turnwire/protocol";
import { type Fields, fieldsOf, textOf } from "../../../base/json.js";
import { pushBounded } from "../../../base/lists.js";
import type { Line } from "../../../engine/evidence.js";
import type { Steer, Turn } from "./entities.js";
import { shapeOf } from "./script-text.js";
import type { WorkerState } from "./state.js";
import { markAnswered, type Tracker } from "./tracker.js";

/** Commands are read in order, so a steer can't be for a turn whose start was sent after it. */
export function isLater(turn: Turn, steer: Steer): boolean {
  return turn.start !== undefined && !turn.start.again && turn.start.line.number > steer.line.number;
}

/** Whether a turn that could take the steer is running or on its way. */
export function mayBeTaken({ open, pending }: WorkerState, steer: Steer): boolean {
  return open.some((turn) => !isLater(turn, steer)) || pending.some(({ line }) => line.number < steer.line.number);
}

export function trackSteer({ state, emit }: Tracker, line: Line, message: Fields, binding: boolean): void {
  const id = textOf(message.message_id);
  if (!id) return;
  const steer: Steer = {
    line,
    id,
    turnId: textOf(message.turn_id) || undefined,
    shape: shapeOf(textOf(fieldsOf(message.payload).text) ?? ""),
    notice: fieldsOf(message.payload).outcomes !== undefined,
    binding: binding && validate("turn.steer", message.payload).ok,
    during: state.running,
    whenIdle: state.open.length + state.pending.length === 0,
    repeat: state.steers.some((other) => other.id === id && mayBeTaken(state, other)),
  };
  pushBounded(state.steers, steer);
  if (steer.binding) emit("steer", { steer });
}

/** Takes in a turn.steered, or a steer_rejected. */
export function trackSteerAnswer({ state, emit }: Tracker, line: Line, payload: Fields, taken: boolean): void {
  const turn = state.running;
  const copies = state.steers.filter(({ id }) => id === payload.command_id);
  const waiting = copies.filter(({ answer }) => answer === undefined);
  // Among the copies of one steer, an answer goes to the one that it suits best.
  const suited = taken && turn !== undefined ? waiting.filter((copy) => !isLater(turn, copy)) : waiting;
  const steer = suited.find(({ repeat }) => !repeat) ?? suited[0] ?? waiting[0] ?? copies.at(-1);
  const earlier = steer?.answer;
  if (steer !== undefined) steer.answer ??= line;
  if (steer !== undefined && copies.length === 1) markAnswered(state, steer.line);
  if (taken && turn !== undefined) {
    turn.taken ??= [];
    if (steer !== undefined && !turn.taken.some(({ id }) => id === steer.id)) pushBounded(turn.taken, steer);
  }
  if (steer?.binding !== false) emit("steerAnswer", { line, steer, taken, turn, earlier });
}
