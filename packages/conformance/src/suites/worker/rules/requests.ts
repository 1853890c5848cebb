// What holds for every request. A worker may list `delegate` or `approve` alone, so each has these rules.
import type { ScriptStep } from "@turnwire/protocol";
import type { Scenario } from "@turnwire/protocol/files";
import { type Fields, fieldsOf } from "../../../base/json.js";
import type { Line } from "../../../engine/evidence.js";
import type { Area, Request } from "../tracking/entities.js";
import { asksFor, isUndisturbed, positionOf } from "../tracking/script-position.js";
import { shapeOf } from "../tracking/script-text.js";
import type { WorkerState } from "../tracking/state.js";
import { openRequests } from "../tracking/track-request.js";
import { doing, REFUSAL, REPLY, STRAY_REPLY } from "./delegation-steps.js";
import { type WorkerChecker, type WorkerHandlers, type WorkerRule, workerRules } from "./rule.js";
import { endsAsScripted, otherCausesOf, rulesBefore } from "./script-segments.js";
import { CANCEL, PING, shutdown } from "./steps.js";

/** What sets the requests of one capability apart. */
export interface RequestKind {
  readonly area: Area;
  /** A step that sends such a request, also through a model. */
  readonly step: ScriptStep;
  /** A scenario that sends and answers each request that a script can. */
  readonly all: Scenario;
  /** What else a turn must not do before the reply, for the rule's text, and the checker of that. */
  readonly meanwhile: { text: string; scenario: Scenario; check(c: WorkerChecker, also: string[]): WorkerHandlers };
}

const NEEDS_REQUESTS =
  "Through the loopback model, that takes a worker that offers the coordinator tools by their names.";
/** The fields of a step's payload that mean the same once they are redacted. */
const COMPARED = ["agent", "prompt", "persona", "denied_tools", "token_budget", "question"];

function changedField(step: ScriptStep, sent: Fields): string | undefined {
  const given = fieldsOf("spawn" in step ? step.spawn : "ask" in step && step.ask);
  const outline = (value: unknown): string =>
    [value]
      .flat()
      .map((item) => (typeof item === "string" ? shapeOf(item) : typeof item === "number" ? item : "?"))
      .join();
  return COMPARED.find((field) => field in given && outline(given[field]) !== outline(sent[field]));
}

function waitingIn(state: WorkerState, area: Area): Request[] {
  return openRequests(state).filter((request) => request.area === area);
}

export function requestRules({ area, step, all, meanwhile }: RequestKind): WorkerRule[] {
  const id = (name: string): string => `${area}:${name}`;
  // One piece of code usually serves both capabilities, and its fault is given to the first.
  const sameForDelegate = (name: string): string[] => (area === "approve" ? [`delegate:${name}`] : []);
  const asks = doing([step]);
  const unanswered: Scenario = {
    steps: [asks, { do: "pause" }, PING, CANCEL, STRAY_REPLY, asks, REPLY, asks, shutdown()],
  };
  const common = { level: "MUST", needsScripts: true } as const;
  return workerRules(
    {
      ...common,
      id: id("sent"),
      text: `A worker that lists \`${area}\` sends the request that its turn asks for, with the payload that it was given.`,
      hint: `Teach the test mode this capability's steps, and pass each step's payload on whole. Or take ${area} out of agent.ready.`,
      unseen: `No turn sent a request for a script. ${NEEDS_REQUESTS}`,
      scenarios: [all],
      check: (c) => ({
        ...endsAsScripted(c, id("sent"), "to its request"),
        start({ start }) {
          if (start.hasRoster && area === "delegate") c.addSuspect(start.line);
        },
        request({ request, payload }) {
          const { turn } = request;
          const position = request.area === area ? positionOf(c.state, turn) : undefined;
          const [own] = position?.requests.at(-1) === request ? position.rest : [];
          if (turn === undefined || own === undefined || !asksFor(own, request)) return;
          const field = c.state.interprets ? changedField(own, payload) : undefined;
          if (field === undefined) c.hold();
          else
            c.violate(
              `Expected the ${field} of the script's step.`,
              request.line,
              [turn.start?.line],
              otherCausesOf(id("sent"), turn),
            );
        },
      }),
    },
    {
      ...common,
      id: id("in-turn"),
      text: "A request comes between a `turn.started` and that turn's result, and has that turn's `turn_id` in its envelope.",
      hint: "Send requests through the turn, so that they carry its id, and drop those that come after it has ended.",
      unseen: `The worker sent no request. ${NEEDS_REQUESTS}`,
      scenarios: [all],
      check: (c) => ({
        request({ request: { line, turn, area: own }, turnId }) {
          if (own !== area) return;
          const also = ["turn:answered", "envelope:complete", ...sameForDelegate("in-turn")];
          if (turn === undefined)
            c.violate("Expected no request: no turn is running.", line, [c.state.ended.at(-1)?.result], { also });
          else if (turn.id === undefined || turnId === turn.id) c.hold();
          else c.violate("Expected the running turn's turn_id in the envelope.", line, [turn.opened], { also });
        },
      }),
    },
    {
      ...common,
      id: id("waits"),
      text: `A turn that needs the reply to a request waits for it, however long that takes. ${meanwhile.text}`,
      hint: "Suspend the turn until the request.reply with its request_id comes or the turn is canceled, with no time limit and no default.",
      unseen: `No request had its reply. ${NEEDS_REQUESTS}`,
      scenarios: [unanswered, meanwhile.scenario],
      check: (c) => ({
        ...meanwhile.check(c, sameForDelegate("waits")),
        reply({ request }) {
          if (request.area === area) c.hold();
        },
        result({ line, turn, payload }) {
          const position = positionOf(c.state, turn);
          const open = position?.at === "reply" ? position.requests.at(-1) : undefined;
          if (
            open?.area !== area ||
            !isUndisturbed(c.state, turn) ||
            payload.cause === "budget" ||
            payload.cause === "hook"
          )
            return;
          c.violate(
            "Expected the turn to wait: its request has had no reply.",
            line,
            [open.line],
            otherCausesOf(id("waits"), turn, id("resent")),
          );
        },
      }),
    },
    {
      ...common,
      id: id("takes-reply"),
      text: "A turn gets the `result` of the `request.reply` that names its request, and goes on.",
      hint: "Keep the open requests in a map by their message_id, and add each one before you write it.",
      unseen: `No turn went on to its end after a reply. ${NEEDS_REQUESTS}`,
      scenarios: [all],
      check: (c) => endsAsScripted(c, id("takes-reply"), "with the reply"),
    },
    {
      ...common,
      id: id("refusal-continues"),
      text: "A request that the host refuses doesn't end its turn.",
      hint: "Give the reply's `error` to the model as that call's result. Don't let it end the turn as an exception.",
      unseen: `No turn went on to its end after a refusal. ${NEEDS_REQUESTS}`,
      scenarios: [{ steps: [asks, REFUSAL, asks, STRAY_REPLY, PING, REPLY] }],
      check: (c) => endsAsScripted(c, id("refusal-continues"), "after the refusal"),
    },
    {
      level: "MUST",
      id: id("stray-reply"),
      text: "A worker ignores a `request.reply` that it is not waiting for, and sends no `error` for it.",
      hint: "Look the request_id up among the open requests, and drop the reply if it isn't there. A host may answer twice, or after a cancel.",
      unseen: "Every reply was to an open request.",
      scenarios: [{ steps: [STRAY_REPLY, PING] }, { steps: [asks, REFUSAL, asks, STRAY_REPLY, PING, REPLY] }],
      check(c) {
        const { state } = c;
        let stray: Line | undefined;
        let others = false;
        return {
          command({ decoded }) {
            others ||= decoded.kind !== "message" || decoded.message.type !== "agent.ping";
          },
          strayReply({ line }) {
            // A turn that is at work may have an error of its own to report.
            const { running, pending } = state;
            const atWork = running !== undefined && (running.cancel !== undefined || openRequests(state).length === 0);
            [stray, others] = [line, atWork || pending.length > 0];
            c.holdIfHandled(line);
          },
          strayError({ line }) {
            // An error names no command, so it is blamed on this reply only if no other can have caused it.
            if (stray === undefined || others) return;
            if ((state.lastAnswered?.number ?? 0) > stray.number || line.record.at - stray.record.at >= state.timeoutMs)
              return;
            const also = [...rulesBefore(id("refusal-continues")), ...sameForDelegate("stray-reply")];
            c.violate("Expected no error for a reply that no request waits for.", line, [stray], { also });
          },
        };
      },
    },
    {
      ...common,
      id: id("responsive"),
      text: "While a request is open, a worker answers pings, and obeys a cancel or a shutdown without waiting for the reply.",
      hint: "Wait for the reply in the turn and not in the code that reads commands, and make that wait wake on the turn's cancel signal.",
      unseen: `No turn was canceled while it waited for a reply. ${NEEDS_REQUESTS}`,
      scenarios: [unanswered],
      check(c) {
        const { state } = c;
        // The core's rules keep the obligations. One that is missed while a request is open is blamed on this rule.
        const mark = (line: Line): void => {
          if (line.suspects?.includes(id("responsive")) || line.possibleCauses?.includes(id("responsive"))) return;
          if (waitingIn(state, area).length > 0) c.addSuspect(line);
          else if (area === "delegate" && openRequests(state).length > 0) c.mayExplain(line);
        };
        return {
          ping: ({ line }) => mark(line),
          cancel: ({ cancel }) => mark(cancel.line),
          stop: ({ stop }) => mark(stop.line),
          request({ request: { turn } }) {
            // A command that crossed the request found the turn waiting too.
            const crossed = [state.unansweredPing, turn?.cancel?.line, state.stops[0]?.line];
            for (const line of crossed) if (line !== undefined) mark(line);
          },
          result({ line, turn, payload }) {
            const ender = turn.cancel?.binding
              ? turn.cancel.line
              : state.stops.find(({ binding, kind }) => binding && kind === "shutdown")?.line;
            const open = state.requests.find(
              (one) => one.turn === turn && one.area === area && one.reply === undefined,
            );
            if (ender === undefined || open === undefined) return;
            if (payload.status === "canceled") c.hold();
            else if (
              positionOf(state, turn)?.at === "reply" &&
              (payload.status === "failed" || payload.status === "succeeded")
            ) {
              const blame = otherCausesOf(
                id("takes-reply"),
                turn,
                "shutdown:settles-turn",
                ...sameForDelegate("responsive"),
              );
              c.violate(
                "Expected the status canceled: the turn was waiting for a reply.",
                line,
                [open.line, ender],
                blame,
              );
            }
          },
        };
      },
    },
    {
      ...common,
      id: id("resent"),
      text: "When a new inbox connection comes, a worker sends each open request again, with the same `message_id` and payload. Under `replay` that is a new event, with a new `seq`.",
      hint: "Keep each request until its reply comes, and write it again when you accept a connection. The reply may have been lost with the old one.",
      unseen: "No inbox connection came while a request was open.",
      scenarios: [{ steps: [asks, { do: "reconnect" }, { do: "attach" }, REPLY] }],
      check(c) {
        const { state } = c;
        // The copies are counted, since a copy may be on record before the connection that caused it.
        const owed = new WeakMap<Request, number>();
        return {
          connect({ line, record }) {
            if (record.error !== undefined || state.connections < 2) return;
            for (const request of waitingIn(state, area)) {
              const copies = Math.min(owed.get(request) ?? 1, request.copies) + 1;
              const { turn } = request;
              owed.set(request, copies);
              if (turn !== undefined) c.mayExplain(turn.opened);
              c.expect({
                from: line,
                expected: "the open request again, with its message_id",
                context: [request.line],
                met: () => request.copies >= copies,
                waived: () => request.reply !== undefined || turn?.cancel !== undefined || turn?.result !== undefined,
                also: sameForDelegate("resent"),
              });
            }
          },
        };
      },
    },
  );
}
