// A turn's text. The output caps bound only the worker's result, so the host keeps what was streamed.
import { TRUNCATION_MARKER } from "@turnwire/protocol";
import type { AgentLimits } from "../../base/limits.js";
import { Output } from "../../worker/output.js";
import { MAX_VALUE_BYTES } from "../../worker/returned-value.js";
import type { Draft } from "./draft.js";
import { updateResume } from "./resume-state.js";

/** The text of an outcome. */
export interface TurnText {
  output: string;
  truncated?: boolean;
}

/** How much of a turn's text the host keeps. */
export function textLimit({ maxLogBytes, maxOutputBytes }: AgentLimits): number {
  return Math.max(maxLogBytes, maxOutputBytes);
}

/** Logs a delta, and keeps enough of the text to prove that the limit was passed. */
export function takeDelta(draft: Draft, commandId: string, delta: string): void {
  const text = withoutRepetition(draft, delta);
  if (text === "") return;
  const limit = textLimit(draft.limits);
  const room = limit + 1 - draft.live.streamedText.length;
  if (room <= 0) return;
  draft.live.streamedText += text.slice(0, room);
  draft.log({ type: "output", commandId, text: text.slice(0, room) });
  if (text.length >= room)
    draft.log({ type: "diagnostic", text: "The output of this turn is cut here, at maxLogBytes." });
}

/** Drops the start of a delta that the turn's last worker had sent already. */
function withoutRepetition(draft: Draft, delta: string): string {
  const repeatAt = draft.record.delivery?.resume?.repeatAt;
  if (repeatAt === undefined) return delta;
  const earlier = draft.live.streamedText.slice(repeatAt, repeatAt + delta.length);
  let same = 0;
  while (same < earlier.length && earlier[same] === delta[same]) same++;
  // Two characters may differ only in the second half of their surrogate pairs.
  if (same < earlier.length && (delta.charCodeAt(same - 1) & 0xfc00) === 0xd800) same--;
  updateResume(draft, { repeatAt: repeatAt + same });
  if (same < delta.length) withdrawUnrepeated(draft);
  return delta.slice(same);
}

/** Removes the text of a step that was cut off, as far as the resumed turn has not said it again. */
export function withdrawUnrepeated(draft: Draft): void {
  const { live } = draft;
  const repeatAt = draft.record.delivery?.resume?.repeatAt;
  if (repeatAt === undefined) return;
  const length = live.streamedText.length - repeatAt;
  if (length > 0) draft.log({ type: "output.withdrawn", commandId: draft.queue[0]?.commandId ?? "", length });
  live.streamedText = live.streamedText.slice(0, repeatAt);
  updateResume(draft, { repeatAt: undefined });
}

/** The whole text of the turn in flight. `given` is the output in its result, if that has one. */
export function textOf(draft: Draft, given: string | undefined): TurnText {
  const streamed = draft.live.streamedText.toWellFormed();
  if (given === undefined) return withinLimit(draft, streamed);
  if (given === streamed) return { output: given };
  const hasMarker = given.endsWith(TRUNCATION_MARKER);
  // The marker may have a line of its own, and a cap that is smaller than the marker leaves it out.
  const start = hasMarker ? given.slice(0, -TRUNCATION_MARKER.length).replace(/\n$/, "") : given;
  const goesOn = streamed.length > start.length && streamed.startsWith(start);
  if (!hasMarker && !(goesOn && draft.limits.maxOutputBytes < TRUNCATION_MARKER.length)) return { output: given };
  return goesOn && !draft.record.delivery?.missedEvents
    ? withinLimit(draft, streamed)
    : { output: given, truncated: true };
}

function withinLimit(draft: Draft, streamed: string): TurnText {
  const text = new Output(textLimit(draft.limits), Number.POSITIVE_INFINITY);
  text.add(streamed);
  const { output } = text.finish(MAX_VALUE_BYTES);
  return output === streamed && !draft.record.delivery?.missedEvents ? { output } : { output, truncated: true };
}
