// A script with a policy or requests runs in legs: from the turn's start or a reply, to its next request or its end.
// Each leg is the test of one rule, which takes the blame if the turn hangs or ends there.

import type { Line } from "../../../engine/evidence.js";
import { areaOf, type Course, courseOf, isPolicyStep, isUndisturbed } from "../tracking/course.js";
import type { Turn } from "../tracking/entities.js";
import type { Facts } from "../tracking/facts.js";
import { wholeOutput } from "../tracking/script-text.js";
import { openRequests } from "../tracking/track-request.js";
import type { WorkerBlame, WorkerChecker, WorkerHandlers } from "./rule.js";

const OF_THE_CORE = [
  "frame:split-input",
  "frame:utf8-input",
  "output:text",
  "turn:one-result",
  "turn:quiet-after-result",
  "cancel:ends-turn",
  "cancel:idle-noop",
  "output:bounded",
];
const OF_A_REQUEST = ["sent", "waits", "takes-reply", "refusal-continues"];
/** Each builds on those before it. Both kinds of request usually share their code, so one fault breaks both. */
const LADDER = [
  "policy:accepted",
  ...["delegate", "approve"].flatMap((area) => OF_A_REQUEST.map((name) => `${area}:${name}`)),
];

/**
 * The rules that this one builds on. The finding with the fewest suspects is blamed first, so a rule that names one of
 * the ladder must also name all that that one does.
 */
export function plainerThan(rule: string): string[] {
  return [...OF_THE_CORE, ...LADDER.slice(0, LADDER.includes(rule) ? LADDER.indexOf(rule) : 1)];
}

/** What else may be behind a turn that strays from its script. */
export function doubtsAbout(rule: string, turn: Turn, ...more: string[]): WorkerBlame {
  // A turn under a policy may also have gone astray at one of its requests.
  const asked = turn.replies !== undefined && !LADDER.includes(rule) ? LADDER : [];
  return { also: [...plainerThan(rule), ...asked, ...more], after: [turn.opened, ...(turn.replies ?? [])] };
}

function ownerOf(turn: Turn, { at, rest, requests, denied }: Course): string | undefined {
  if (at === "overspent") return "policy:budget-stops";
  const last = requests.findLast(({ reply }) => reply !== undefined);
  if (denied) return "policy:denial-continues";
  if (last !== undefined) return `${last.area}:${last.reply?.refused ? "refusal-continues" : "takes-reply"}`;
  if (at === "request" || at === "reply") return `${areaOf(rest[0])}:sent`;
  return turn.start?.policy !== undefined || turn.start?.script?.some(isPolicyStep) ? "policy:accepted" : undefined;
}

/** The turn owes its next request or its result, in each leg that tests this rule. */
export function movesOn(c: WorkerChecker, rule: string): Required<Pick<WorkerHandlers, "admitted" | "reply">> {
  const { state } = c;
  const begin = (turn: Turn, from: Line): void => {
    const course = courseOf(state, turn);
    if (course === undefined || course.at === "hold" || ownerOf(turn, course) !== rule) return;
    c.expect({
      from,
      expected: course.at === "request" ? "the request of the script's next step" : "the turn's result",
      context: [turn.start?.line, course.requests.at(-1)?.line],
      limitMs: state.timeoutMs + course.sleepMs,
      met: () => turn.result !== undefined,
      // A cancel has an obligation of its own, and a request puts the next move with the host.
      waived: () => turn.cancel !== undefined || turn.taken !== undefined || openRequests(state).length > 0,
      also: doubtsAbout(rule, turn).also,
      proves: () => false,
    });
  };
  return { admitted: ({ turn }) => begin(turn, turn.opened), reply: ({ turn, line }) => begin(turn, line) };
}

/** As `movesOn`, and a turn whose last leg tests this rule ends as its script does. `why` says what it had to get past. */
export function endsAsScripted(c: WorkerChecker, rule: string, why: string): WorkerHandlers {
  const { state } = c;
  const result = (fact: Facts["result"]): void => {
    const { line, turn, payload } = fact;
    const course = courseOf(state, turn);
    if (course === undefined || ownerOf(turn, course) !== rule || !isUndisturbed(state, turn)) return;
    const context = [turn.start?.line, ...course.requests.flatMap((one) => [one.line, one.reply?.line])];
    const violate = (detail: string): void => c.violate(detail, line, context, doubtsAbout(rule, turn));
    if (course.at !== "end" && !(course.at === "request" && state.interprets)) return;
    if (payload.status !== "succeeded") {
      // An agent may fail a turn in which its model calls a tool that it doesn't have.
      const excused =
        payload.cause === "budget" || payload.cause === "hook" || (!state.interprets && course.calls.size > 0);
      if (!excused && (payload.status === "failed" || payload.status === "canceled"))
        violate(`Expected the turn to go on ${why}.`);
    } else if (course.at === "request") {
      violate("Expected the request of the script's next step, but the turn ended without it.");
    } else {
      const output = state.interprets && course.requests.length > 0 ? wholeOutput(state, fact) : undefined;
      if (output === undefined || course.said.every((shape) => output.includes(shape))) c.hold();
      else violate("Expected the output to have what the script's step says of each reply.");
    }
  };
  return { ...movesOn(c, rule), result };
}
