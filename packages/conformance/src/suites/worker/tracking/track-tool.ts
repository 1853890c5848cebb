import { type Fields, textOf } from "../../../base/json.js";
import type { Line } from "../../../engine/evidence.js";
import { Calls } from "./entities.js";
import type { Tracker } from "./tracker.js";

/** Takes in a tool.started or a tool.finished. */
export function trackTool(
  { state, emit }: Tracker,
  line: Line,
  payload: Fields,
  turnId: string | undefined,
  starts: boolean,
): void {
  const turn = state.running;
  if (turn === undefined || (turnId !== undefined && turnId !== turn.id)) return;
  turn.calls ??= new Calls();
  const { calls } = turn;
  calls.running = Math.max(0, calls.running + (starts ? 1 : -1));
  if (!starts) return;
  calls.started++;
  const name = textOf(payload.name) ?? "";
  if (turn.start?.script?.some((step) => "tool" in step && step.tool === name)) {
    calls.scripted.set(name, (calls.scripted.get(name) ?? 0) + 1);
    state.reportsTools = true;
  }
  emit("tool", { line, turn, name, id: textOf(payload.id), running: calls.running });
}
