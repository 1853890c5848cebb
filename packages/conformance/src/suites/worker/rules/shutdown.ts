import { ORIGINS } from "@turnwire/protocol";
import type { Fields } from "../../../base/json.js";
import { seconds } from "../../../base/wording.js";
import type { Line } from "../../../engine/evidence.js";
import { describeEnd } from "../../wire/messages.js";
import type { Stop, Turn } from "../tracking/entities.js";
import { expectedEffect } from "../tracking/script-text.js";
import type { WorkerState } from "../tracking/state.js";
import { workerRules } from "./rule.js";
import { HOLD, PING, SHUTDOWN, shutdown } from "./steps.js";
import { answersWithError } from "./unreadable.js";

/** Makes the rules for SIGTERM and for a lost host the first suspects of a fault that follows such a stop. */
export function afterStops({ stops }: WorkerState): { after: Line[] } {
  return { after: stops.map(({ line }) => line) };
}

/** A worker that ends without agent.exited may have crashed on an earlier command that it is not known to have read. */
function crashSuspects({ exited, lastPing, lastAnswered, pending }: WorkerState): string[] {
  if (exited !== undefined) return [];
  const pingUnread = (lastPing?.number ?? 0) > (lastAnswered?.number ?? 0);
  return [...(pingUnread ? ["ping:answered"] : []), ...(pending.length > 0 ? ["turn:answered"] : [])];
}

function isKnown(origin: unknown): boolean {
  return ORIGINS.some((known) => known === origin);
}

/** The shutdown whose origin counts, and whether agent.exited has the origin of a later one. */
function originCase(
  { stops }: WorkerState,
  payload: Fields,
): { first: Stop; later: Stop[]; fromLater: boolean } | undefined {
  const [first, ...later] = stops.filter(({ kind }) => kind === "shutdown");
  if (!first?.binding || payload.reason !== "shutdown") return undefined;
  return { first, later, fromLater: isKnown(payload.origin) && later.some(({ origin }) => origin === payload.origin) };
}

export const shutdownRules = workerRules(
  {
    id: "shutdown:exits",
    level: "MUST",
    text: "After `agent.shutdown`, a worker exits with 0 within the grace period of 10 s.",
    hint: "Exit once agent.exited is flushed. Don't wait for the input to end, or for a timer or a thread that blocks on a read.",
    unseen: "No shutdown was followed to the worker's exit.",
    scenarios: [SHUTDOWN],
    check: (c) => ({
      stop({ stop }) {
        const { state } = c;
        if (!stop.binding || state.stops.find(({ binding }) => binding) !== stop) return;
        // On the inbox, a worker learns that its host has gone only when it next writes.
        const noticeMs =
          stop.kind === "host-gone" && state.connected !== undefined ? (state.launch?.heartbeat_ms ?? 10_000) : 0;
        c.expect({
          from: stop.line,
          expected: "the worker to exit",
          limitMs: state.graceMs + noticeMs,
          met: () => state.exit !== undefined,
          blocked: () => state.running !== undefined && state.exited === undefined && !state.eventsClosed,
          also: state.running === undefined ? [] : ["shutdown:settles-turn", "cancel:ends-turn", "turn:one-result"],
          outlastsStop: true,
          proves: () => false,
        });
      },
      exit({ line, record, killed }) {
        const { state } = c;
        const stop = state.stops.find(({ binding, kind }) => binding || kind === "host-gone");
        if (killed || stop === undefined) return;
        // A launcher that stands between us and the worker, such as a shell, may die of the signal in its place.
        if (record.signal === "SIGTERM" && state.exited !== undefined) return;
        if (record.code !== 0)
          c.violate(`Expected exit code 0, but the worker ${describeEnd(line)}.`, line, [stop.line], {
            ...afterStops(state),
            also: crashSuspects(state),
          });
        else if (stop.kind !== "shutdown") return;
        else if (line.record.at - Math.max(stop.line.record.at, state.ready?.record.at ?? 0) <= state.graceMs) c.hold();
        else
          c.violate(`Expected the worker to exit within ${seconds(state.graceMs)}. --timeout raises the limit.`, line, [
            stop.line,
          ]);
      },
    }),
  },
  {
    id: "shutdown:origin-echoed",
    level: "MUST",
    text: "`agent.exited` repeats the `origin` of the shutdown, and has none if the shutdown had none.",
    hint: "Store the origin when the shutdown is read, and copy it into agent.exited.",
    unseen: "No shutdown with an origin was answered.",
    scenarios: [SHUTDOWN, { steps: [HOLD, shutdown({ origin: "deadline" })] }],
    check: (c) => ({
      exited({ line, payload }) {
        const found = originCase(c.state, payload);
        const given = found?.first.origin;
        if (found === undefined || (given !== undefined && !isKnown(given))) return;
        if (given !== undefined && payload.origin === given) c.hold();
        else if (!found.fromLater && (given !== undefined || typeof payload.origin === "string")) {
          c.violate(
            `Expected ${given === undefined ? "no origin" : `the origin ${given}`}.`,
            line,
            [found.first.line],
            { also: ["shutdown:invalid-payload"] },
          );
        }
      },
    }),
  },
  {
    id: "shutdown:unknown-origin",
    level: "MUST",
    text: "A worker stops for a shutdown with an origin that it doesn't know, and leaves that origin out of `agent.exited`.",
    hint: "Read the origin as any string, and keep it only if it is one of the four.",
    unseen: "No shutdown with an unknown origin was answered.",
    scenarios: [{ steps: [shutdown({ origin: "eclipse" })] }],
    check: (c) => ({
      stop({ stop }) {
        if (stop.origin !== undefined && !isKnown(stop.origin)) c.addSuspect(stop.line);
      },
      exited({ line, payload }) {
        const found = originCase(c.state, payload);
        if (found?.first.origin === undefined || isKnown(found.first.origin)) return;
        if (typeof payload.origin !== "string" || found.fromLater) c.hold();
        else
          c.violate("Expected no origin: the shutdown's is not one of the four.", line, [found.first.line], {
            also: ["shutdown:origin-echoed"],
          });
      },
    }),
  },
  {
    id: "shutdown:first-wins",
    level: "MUST",
    text: "Of several shutdowns, the first one's origin is the one that `agent.exited` reports.",
    hint: "Ignore a shutdown once one is under way.",
    unseen: "The host sent no two shutdowns with different origins.",
    scenarios: [
      { steps: [HOLD, { ...shutdown({ origin: "targeted" }), wait: "same-write" }, shutdown({ origin: "process" })] },
    ],
    check: (c) => ({
      exited({ line, payload }) {
        const found = originCase(c.state, payload);
        if (found === undefined || !isKnown(found.first.origin)) return;
        const { first, later } = found;
        if (payload.origin === first.origin) {
          if (later.some(({ origin }) => origin !== first.origin)) c.hold();
        } else if (found.fromLater) {
          const blame = { also: ["shutdown:origin-echoed", "frame:split-input"] };
          c.violate(`Expected the first origin, ${first.origin}.`, line, afterStops(c.state).after, blame);
        }
      },
    }),
  },
  {
    id: "shutdown:invalid-payload",
    level: "MUST",
    text: "A worker answers a shutdown whose payload has the wrong shape with `error`, and goes on.",
    hint: "Check that the payload is an object, and that its origin is a string if it has one, before you stop.",
    unseen: "The host sent no shutdown of the wrong shape.",
    scenarios: [{ steps: [shutdown({ origin: 42 }), PING, shutdown("now"), PING] }],
    check: (c) => answersWithError(c, "bad-shutdown", "payload"),
  },
  {
    id: "shutdown:settles-turn",
    level: "MUST",
    text: "A worker that stops in the middle of a turn cancels it, and sends its result before `agent.exited`.",
    hint: "On shutdown, cancel the turn and wait for its result to be written.",
    needsScripts: true,
    unseen: "No shutdown came in the middle of a turn.",
    scenarios: [{ steps: [HOLD, shutdown({ origin: "deadline" })] }],
    check(c) {
      const { state } = c;
      const expectResult = (turn: Turn | undefined, stop: Stop | undefined): void => {
        if (turn === undefined || stop === undefined || stop.kind === "other-signal") return;
        c.expect({
          from: stop.line,
          expected: "the running turn's result before the worker stops",
          context: [turn.start?.line, turn.opened],
          limitMs: stop.binding ? state.graceMs : Number.POSITIVE_INFINITY,
          met: () => turn.result !== undefined,
          waived: () => turn.earlyIdle !== undefined || state.eventsClosed,
          skipped: () => state.exited !== undefined,
          blocked: () => state.exited !== undefined,
          also: ["shutdown:exits", "cancel:ends-turn", "turn:one-result"],
          outlastsStop: true,
          proves: () => false,
        });
      };
      return {
        stop: ({ stop }) => expectResult(state.running, stop),
        admitted: ({ turn }) => expectResult(turn, state.stops.find(({ binding }) => binding) ?? state.stops[0]),
        result({ line, turn, payload }) {
          if (state.stops[0]?.kind !== "shutdown" || turn.origin !== "admitted") return;
          if (payload.status === "canceled") c.hold();
          else if (payload.status === "succeeded" && expectedEffect(state, turn)?.ending === "holds") {
            const context = [turn.start?.line, state.stops[0].line];
            c.violate("Expected the status canceled: the script holds until then.", line, context, {
              also: ["cancel:ends-turn"],
            });
          }
        },
      };
    },
  },
);
