// A script with a policy or requests runs in segments: from the turn's start or a reply, to its next request or its end.
// Each segment is the test of one rule, which takes the blame if the turn hangs or ends there.

import type { Line } from "../../../engine/evidence.js";
import type { Turn } from "../tracking/entities.js";
import type { Facts } from "../tracking/facts.js";
import { areaOf, isPolicyStep, isUndisturbed, positionOf, type ScriptPosition } from "../tracking/script-position.js";
import { wholeOutput } from "../tracking/script-text.js";
import { openRequests } from "../tracking/track-request.js";
import type { WorkerBlame, WorkerChecker, WorkerHandlers } from "./rule.js";

const CORE_RULES = [
  "frame:split-input",
  "frame:utf8-input",
  "output:text",
  "turn:one-result",
  "turn:quiet-after-result",
  "cancel:ends-turn",
  "cancel:idle-noop",
  "output:bounded",
];
const REQUEST_RULES = ["sent", "waits", "takes-reply", "refusal-continues"];
/** Each of these rules builds on those before it. One fault usually breaks both kinds of request. */
const RULES_IN_ORDER = [
  "policy:accepted",
  ...["delegate", "approve"].flatMap((area) => REQUEST_RULES.map((name) => `${area}:${name}`)),
];

/**
 * The rules that this one builds on. The finding with the fewest suspects is blamed first, so a rule that names one of
 * `RULES_IN_ORDER` must also name all the rules that come before it there.
 */
export function rulesBefore(rule: string): string[] {
  return [...CORE_RULES, ...RULES_IN_ORDER.slice(0, RULES_IN_ORDER.includes(rule) ? RULES_IN_ORDER.indexOf(rule) : 1)];
}

/** What else may be behind a turn that strays from its script. */
export function otherCausesOf(rule: string, turn: Turn, ...more: string[]): WorkerBlame {
  // A turn under a policy may also have gone astray at one of its requests.
  const asked = turn.replies !== undefined && !RULES_IN_ORDER.includes(rule) ? RULES_IN_ORDER : [];
  return { also: [...rulesBefore(rule), ...asked, ...more], after: [turn.opened, ...(turn.replies ?? [])] };
}

function ownerOf(turn: Turn, { at, rest, requests, denied }: ScriptPosition): string | undefined {
  if (at === "overspent") return "policy:budget-stops";
  const last = requests.findLast(({ reply }) => reply !== undefined);
  if (denied) return "policy:denial-continues";
  if (last !== undefined) return `${last.area}:${last.reply?.refused ? "refusal-continues" : "takes-reply"}`;
  if (at === "request" || at === "reply") return `${areaOf(rest[0])}:sent`;
  return turn.start?.policy !== undefined || turn.start?.script?.some(isPolicyStep) ? "policy:accepted" : undefined;
}

/** The turn owes its next request or its result, in each segment that tests this rule. */
export function expectNextStep(c: WorkerChecker, rule: string): Required<Pick<WorkerHandlers, "admitted" | "reply">> {
  const { state } = c;
  const begin = (turn: Turn, from: Line): void => {
    const position = positionOf(state, turn);
    if (position === undefined || position.at === "hold" || ownerOf(turn, position) !== rule) return;
    c.expect({
      from,
      expected: position.at === "request" ? "the request of the script's next step" : "the turn's result",
      context: [turn.start?.line, position.requests.at(-1)?.line],
      limitMs: state.timeoutMs + position.sleepMs,
      met: () => turn.result !== undefined,
      // A cancel has an obligation of its own, and after a request it is the host that has to act.
      waived: () => turn.cancel !== undefined || turn.taken !== undefined || openRequests(state).length > 0,
      also: otherCausesOf(rule, turn).also,
      proves: () => false,
    });
  };
  return { admitted: ({ turn }) => begin(turn, turn.opened), reply: ({ turn, line }) => begin(turn, line) };
}

/** Adds to `expectNextStep` that a turn whose last segment tests this rule ends as scripted. `why` names its obstacle. */
export function endsAsScripted(c: WorkerChecker, rule: string, why: string): WorkerHandlers {
  const { state } = c;
  const result = (fact: Facts["result"]): void => {
    const { line, turn, payload } = fact;
    const position = positionOf(state, turn);
    if (position === undefined || ownerOf(turn, position) !== rule || !isUndisturbed(state, turn)) return;
    const context = [turn.start?.line, ...position.requests.flatMap((one) => [one.line, one.reply?.line])];
    const violate = (detail: string): void => c.violate(detail, line, context, otherCausesOf(rule, turn));
    if (position.at !== "end" && !(position.at === "request" && state.interprets)) return;
    if (payload.status !== "succeeded") {
      // An agent may fail a turn in which its model calls a tool that it doesn't have.
      const excused =
        payload.cause === "budget" || payload.cause === "hook" || (!state.interprets && position.calls.size > 0);
      if (!excused && (payload.status === "failed" || payload.status === "canceled"))
        violate(`Expected the turn to go on ${why}.`);
    } else if (position.at === "request") {
      violate("Expected the request of the script's next step, but the turn ended without it.");
    } else {
      const output = state.interprets && position.requests.length > 0 ? wholeOutput(state, fact) : undefined;
      if (output === undefined || position.said.every((shape) => output.includes(shape))) c.hold();
      else violate("Expected the output to have what the script's step says of each reply.");
    }
  };
  return { ...expectNextStep(c, rule), result };
}
