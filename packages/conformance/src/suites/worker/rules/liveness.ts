import { LAUNCH_DEFAULTS } from "@turnwire/protocol";
import { seconds } from "../../../base/wording.js";
import type { Line } from "../../../engine/evidence.js";
import { describeEnd } from "../../wire/messages.js";
import { isUndisturbed } from "../tracking/script-position.js";
import { expectedEffect } from "../tracking/script-text.js";
import { workerRules } from "./rule.js";
import { CANCEL, HOLD, ONE_TURN, PING, RESTART, SAY, start } from "./steps.js";

/** A host takes a worker for lost after this many heartbeats are missed. */
export const MISSED_HEARTBEATS = 3;
/** A worker that sends this many times more heartbeats than it should has no period at all. */
const FLOOD_FACTOR = 20;

/** Any process may pause for a moment, as for garbage collection, so a live check allows a silence this long. */
function shortestSilenceMs(timeoutMs: number): number {
  return Math.min(timeoutMs, Math.max(1000, timeoutMs / 5));
}

export const livenessRules = workerRules(
  {
    id: "ready:first",
    level: "MUST",
    text: "A worker's first event is `agent.ready`, which it sends once and unasked. On the inbox transport, it listens before that, and replaces a dead socket at its path.",
    hint: "Write agent.ready as soon as the worker can take commands, and flush standard output after every line.",
    unseen: "The worker was stopped before it had time to get ready.",
    scenarios: [ONE_TURN, { steps: [SAY, RESTART, SAY] }],
    check(c) {
      const { state } = c;
      let garbage: Line | undefined;
      let crashed = false;
      return {
        garbage({ line }) {
          garbage ??= line;
        },
        event({ line, type }) {
          if (type === "agent.ready" && state.ready !== undefined)
            c.violate("Expected agent.ready only once.", line, [state.ready]);
          else if (type === "agent.ready") c.hold();
          else if (state.ready === undefined)
            c.violate(`Expected agent.ready first, but ${type} came before it.`, line);
        },
        connect({ line, record }) {
          if (record.error === undefined || state.ready === undefined || state.stopping) return;
          c.violate("Expected the worker to listen on its inbox once it was ready, but the connection failed.", line, [
            state.ready,
          ]);
        },
        crash() {
          crashed = true;
        },
        end({ line }) {
          const { record } = state.spawned;
          if (state.ready !== undefined || record.from !== "os" || record.event !== "spawn") return;
          // The kit leaves state_dir out only to see what is listed then, and a worker may refuse such a launch.
          if (crashed && state.complete && state.launch?.state_dir === undefined) return;
          if (crashed && state.exit !== undefined) {
            c.violate(`Expected agent.ready, but the worker ${describeEnd(state.exit)}.`, state.exit, [
              state.spawned,
              garbage,
            ]);
          } else if (line.record.at - record.at >= state.graceMs) {
            const detail = `Expected agent.ready within ${seconds(state.graceMs)}. --timeout raises the limit.`;
            c.violate(detail, state.spawned, [garbage, state.stops[0]?.line]);
          }
        },
      };
    },
  },
  {
    id: "ping:answered",
    level: "MUST",
    text: "A worker answers `agent.ping` with `agent.heartbeat`, also in the middle of a turn.",
    hint: "Send the heartbeat as soon as the ping is read. To keep reading while a turn runs, do the turn's work in another thread or task.",
    unseen: "No ping was answered at a time when a periodic heartbeat could not be taken for the answer.",
    scenarios: [{ steps: [PING, HOLD, PING, CANCEL] }],
    check: (c) => ({
      ping({ line }) {
        const met = (): boolean => c.state.unansweredPing === undefined;
        c.expect({
          from: line,
          expected: "agent.heartbeat in answer to this ping",
          context: [c.state.running?.opened],
          met,
          proves: () => false,
        });
      },
      heartbeat({ ping }) {
        if (ping !== undefined && (c.state.lastAnswered?.number ?? 0) >= ping.number) c.hold();
      },
    }),
  },
  {
    id: "heartbeat:periodic",
    level: "SHOULD",
    text: "A worker sends `agent.heartbeat` every `heartbeat_ms`, idle or not. It is never silent for three periods.",
    hint: "Send heartbeats from a timer or thread of their own, at the period in TURNWIRE_LAUNCH or {heartbeat_ms}. Work that blocks the event loop belongs in another thread.",
    unseen: "The worker did not live through two heartbeat periods.",
    scenarios: [
      { launch: { heartbeat_ms: 50 }, steps: [{ do: "listen" }, HOLD, { do: "listen" }, CANCEL] },
      { launch: { heartbeat_ms: 50 }, steps: [start({ say: "working" }, { sleep: 4000 })] },
    ],
    check(c) {
      const { state } = c;
      const periodMs = state.launch?.heartbeat_ms ?? LAUNCH_DEFAULTS.heartbeat_ms;
      const limitMs = Math.max(
        MISSED_HEARTBEATS * periodMs,
        state.complete ? shortestSilenceMs(state.timeoutMs) : state.timeoutMs,
      );
      let unasked = 0;
      let beforeTurn = 0;
      const judgeSilence = (since: Line | undefined, until: Line): void => {
        if (state.launch === undefined || state.ready === undefined || since === undefined) return;
        const silentMs = until.record.at - Math.max(since.record.at, state.listeningSince);
        if (silentMs < limitMs || state.eventsClosed || state.stops.some((stop) => stop.line !== until)) return;
        const detail = `Expected a heartbeat every ${seconds(periodMs)}, but the worker was silent for ${seconds(limitMs)}. --timeout raises the limit.`;
        // A worker that has hung is silent too.
        c.violate(detail, since, [until], { also: ["ping:answered", "turn:answered"] });
      };
      return {
        heartbeat({ ping }) {
          if (ping === undefined && ++unasked >= 2) c.hold();
        },
        message({ line, silentSince }) {
          judgeSilence(silentSince, line);
        },
        admitted() {
          beforeTurn = state.heartbeats;
        },
        // On a busy machine the kit's clock runs slow, but a script's sleep takes real time, so its heartbeats are counted.
        result({ line, turn, payload }) {
          const sleepMs = payload.status === "succeeded" ? (expectedEffect(state, turn)?.sleepMs ?? 0) : 0;
          if (!state.complete || sleepMs < limitMs || !isUndisturbed(state, turn)) return;
          const count = state.heartbeats - beforeTurn;
          const detail = `Expected a heartbeat every ${seconds(periodMs)}, but a turn that sleeps for ${seconds(sleepMs)} had ${count}.`;
          if (sleepMs / (count + 1) >= limitMs || count > (FLOOD_FACTOR * sleepMs) / periodMs)
            c.violate(detail, line, [turn.start?.line], { also: ["ping:answered", "turn:answered"] });
        },
        command: ({ line }) => judgeSilence(state.lastMessage, line),
        stop: ({ stop }) => judgeSilence(state.lastMessage, stop.line),
        end: ({ line }) => judgeSilence(state.lastMessage, line),
      };
    },
  },
);
