// Follows the requests about steps. They are kept apart from the other requests, because no script names them and no
// budget or limit applies to them.
import { isCount } from "@turnwire/protocol";
import { type Fields, fieldsOf, textOf } from "../../../base/json.js";
import { pushBounded } from "../../../base/lists.js";
import type { Line } from "../../../engine/evidence.js";
import type { StepRequest, Turn } from "./entities.js";
import type { WorkerState } from "./state.js";
import type { Tracker } from "./tracker.js";

/** The judge knows nothing of a step from further back. */
const MAX_KEPT = 256;

export function isResumed(turn: Turn | undefined): boolean {
  return (turn?.start?.resume?.count ?? 0) > 0;
}

/** The turn's requests about steps that have had no reply, the oldest first. */
export function openStepRequests(turn: Turn | undefined): StepRequest[] {
  return turn?.stepRequests?.filter(({ reply }) => reply === undefined) ?? [];
}

export function trackStepRequest(
  { state, emit }: Tracker,
  line: Line,
  type: StepRequest["type"],
  envelope: Fields,
): void {
  const turn = state.running;
  const payload = fieldsOf(envelope.payload);
  const index = type === "step.save" ? payload.index : payload.from;
  const request: StepRequest = {
    line,
    id: textOf(envelope.message_id) ?? "",
    type,
    index: isCount(index) ? index : undefined,
    // Only the kit hands a value back, and a recording may hold gigabytes of them.
    value: state.complete ? payload.value : undefined,
    usage: state.complete ? payload.usage : undefined,
    streamedUnits:
      payload.provisional === true ? (turn?.stepRequests?.at(-1)?.streamedUnits ?? 0) : (turn?.streamed.length ?? 0),
  };
  if (turn !== undefined) {
    turn.stepRequests ??= [];
    pushBounded(turn.stepRequests, request, MAX_KEPT);
  }
  emit("stepRequest", { request, turn });
}

/** Returns whether the reply is for a request about steps. */
export function trackStepReply({ state, emit }: Tracker, line: Line, payload: Fields): boolean {
  const turn = state.running;
  const request = openStepRequests(turn).find(({ id }) => id === payload.request_id);
  if (turn === undefined || request === undefined) return false;
  request.reply = line;
  emit("stepReply", { line, turn });
  return true;
}

/** What the turn had streamed when it saved the last step that the host has. Undefined if that is not on record. */
export function streamedBeforeLastStep(state: WorkerState, turn: Turn): string | undefined {
  const { id, resume } = turn.start ?? {};
  if (!isResumed(turn) || resume?.steps === 0) return "";
  const first = state.cutShortBeforeRestart;
  if (first?.start?.id !== id || isResumed(first)) return undefined;
  const save = first?.stepRequests?.find(
    ({ type, index }) => type === "step.save" && index === (resume?.steps ?? 0) - 1,
  );
  return save && first?.streamed.slice(0, save.streamedUnits);
}

/** The same turn in the process before, if this one resumes it. */
export function earlierPartOf({ cutShortBeforeRestart: earlier }: WorkerState, turn: Turn): Turn | undefined {
  return isResumed(turn) && earlier?.start?.id === turn.start?.id ? earlier : undefined;
}
