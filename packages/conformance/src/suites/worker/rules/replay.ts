import { isCommandType, isCount, validate } from "@turnwire/protocol";
import type { Scenario, Step } from "@turnwire/protocol/files";
import { seconds } from "../../../base/wording.js";
import type { Line } from "../../../engine/evidence.js";
import { describeEnd } from "../../wire/messages.js";
import type { Attach, Turn } from "../tracking/entities.js";
import type { WorkerState } from "../tracking/state.js";
import { canceledUnasked } from "./cancel.js";
import { workerRules } from "./rule.js";
import { CANCEL, HOLD, LONG_ORPHAN_MS, ONE_TURN, ORPHANED, PING, SAY } from "./steps.js";
import { answersWithError } from "./unreadable.js";

/** The events that the kit has not yet seen when it attaches take far fewer bytes than this. */
const UNSEEN_BYTES = 64 * 1024;
/** The kit's clock may run this many times slower than the worker's. */
const CLOCK_SLACK = 100;

const attach = (back: number): Step => ({ do: "attach", back });
const ATTACHED: Scenario = { steps: [SAY, attach(3), SAY, { do: "reconnect" }, SAY] };
const OUTLIVED: Scenario = {
  launch: { orphan_ms: LONG_ORPHAN_MS },
  steps: [HOLD, { do: "vanish" }, { do: "pause" }, attach(0), CANCEL, SAY],
};
const ACKED: Scenario = { steps: [SAY, { do: "ack", back: 3 }, PING, attach(99)] };

/** Whether the worker must still have all its events. That is known only in a live check, which attaches soon. */
function hadRoom({ complete, sequence }: WorkerState, replayBytes: unknown): boolean {
  return complete && isCount(replayBytes) && (sequence?.bytes ?? 0) + UNSEEN_BYTES <= replayBytes;
}

/** Whether this event is the first that an attach asked for. */
function opensAnswer({ complete }: WorkerState, to: Attach | undefined, seq: unknown, connection: unknown): boolean {
  return to !== undefined && seq === to.after + 1 && (!complete || connection === to.connection);
}

export const replayRules = workerRules(
  {
    id: "replay:numbered",
    level: "MUST",
    text: "A worker that lists `replay` gives each event a `seq`: 1 for `agent.ready`, then one more for each.",
    hint: "Number the events where they are written, from 1 at each launch. Or take replay out of agent.ready.",
    unseen: "The worker sent nothing after agent.ready.",
    scenarios: [ONE_TURN, { launch: { heartbeat_ms: 50 }, steps: [{ do: "listen" }, { do: "restart" }, PING] }],
    check: (c) => ({
      ready({ line, envelope }) {
        if (envelope.seq === 1) return;
        c.violate("Expected the seq 1 in the envelope.", line, [], { also: ["ready:first"] });
        c.mayExplainLaterFaults();
      },
      numbered({ line, seq, highest, changed }) {
        if (seq === highest + 1) return c.hold();
        // After an attach, a number that jumps or comes again is for the rules of resending.
        if (seq !== undefined && c.state.sequence?.attach !== undefined) return;
        if (seq !== undefined && seq <= highest && changed === undefined) return;
        c.violate(`Expected the seq ${highest + 1} in the envelope.`, line, [c.state.lastMessage]);
        c.mayExplainLaterFaults();
      },
    }),
  },
  {
    id: "replay:states-size",
    level: "MUST",
    text: "A worker that lists `replay` has `replay_bytes` in `agent.ready`.",
    hint: "Report how many bytes of events you keep. Leave room for the largest result, and the heartbeats after it.",
    unseen: "The worker's replay_bytes was no count.",
    scenarios: [ONE_TURN],
    check: (c) => ({
      ready({ line, payload }) {
        if (isCount(payload.replay_bytes)) c.hold();
        else if (!("replay_bytes" in payload))
          c.violate("Expected replay_bytes in the payload.", line, [], { also: ["replay:numbered"] });
      },
    }),
  },
  {
    id: "replay:resends",
    level: "MUST",
    text: "On the inbox, a worker answers `agent.attach` with exactly the events whose `seq` is above `after`, in order. It may leave out only those that were acknowledged, or that are past `replay_bytes`.",
    hint: "Keep each event's line until it is acknowledged, and on an attach write those with seq > after before any new one.",
    unseen: "No host attached on the inbox.",
    scenarios: [ATTACHED, OUTLIVED, { steps: [SAY, attach(99)] }],
    check(c) {
      const { state } = c;
      let replayBytes: unknown;
      return {
        ready({ payload }) {
          replayBytes = payload.replay_bytes;
        },
        attach({ attach: to }) {
          // Whatever goes missing from here on may be an event that was not sent again.
          c.mayExplainLaterFaults();
          if (!hadRoom(state, replayBytes) || to.reached >= to.seen) return;
          c.expect({
            from: to.line,
            expected: `the events from seq ${to.reached + 1} to ${to.seen} on this connection`,
            met: () => to.reached >= to.seen,
            proves: () => false,
          });
        },
        numbered({ line, seq, changed, connection }) {
          const to = state.sequence?.attach;
          if (opensAnswer(state, to, seq, connection)) c.hold();
          if (to === undefined || seq === undefined || connection !== to.connection || changed === "seq") return;
          if (seq <= to.after || (seq > to.reached + 1 && hadRoom(state, replayBytes))) {
            const detail = `Expected the seq ${to.reached + 1} on this connection, but ${seq} came.`;
            // An event that the host never saw may have come under another number.
            const also = to.reached >= to.seen ? ["replay:numbered", "replay:same-message"] : [];
            c.violate(detail, line, [to.line], { after: [to.line], also });
          }
        },
      };
    },
  },
  {
    id: "replay:same-message",
    level: "MUST",
    text: "An event that is sent again is the same message, with the same `seq` and `message_id`.",
    hint: "Keep the line as you wrote it, and don't build the envelope anew.",
    unseen: "No event came again after an attach.",
    scenarios: [ATTACHED],
    check: (c) => ({
      numbered({ line, seq, highest, changed }) {
        const to = c.state.sequence?.attach;
        if (to === undefined || seq === undefined) return;
        if (changed === "seq") c.violate("Expected the seq that this message had before.", line, [to.line]);
        else if (changed === "message")
          c.violate(`Expected the message that had the seq ${seq} before.`, line, [to.line]);
        else if (seq <= highest) c.hold();
      },
    }),
  },
  {
    id: "replay:attach-channel",
    level: "MUST",
    text: "After an attach, every later event goes to the connection that brought it, and nowhere else. If that closes or is replaced, events wait for the next attach. On `stdio` there is no such connection, and the worker answers `agent.attach` with `error`.",
    hint: "Keep one place that events go to. An attach sets it, and the end of that connection leaves none: it never goes back to standard output.",
    unseen: "No command was answered after an attach.",
    scenarios: [ATTACHED],
    check(c) {
      const { state } = c;
      /** The `seq` of an event that was made after the first attach had been read. Older ones may still be on their way. */
      let fence: number | undefined;
      let first: Line | undefined;
      let onStdout: { line: Line; seq: number } | undefined;
      let current: number | undefined;
      let fresh: Attach | undefined;
      const attached = new Set<number>();
      const judge = (): void => {
        if (!state.complete || fence === undefined || onStdout === undefined || onStdout.seq < fence) return;
        c.violate("Expected no new event on standard output after the attach.", onStdout.line, [first]);
      };
      return {
        ...answersWithError(c, "attach-on-stdio", "attach, which has no connection"),
        attach({ attach: to }) {
          first ??= to.line;
          if (state.complete) attached.add(to.connection);
          fresh = to;
          if (to.reached >= to.seen) c.mayExplainLaterFaults();
        },
        // This obligation is older than the ping's own, so it takes the blame for a silence.
        command({ line, decoded }) {
          const to = fresh;
          fresh = undefined;
          if (to === undefined || decoded.kind !== "message" || decoded.message.type !== "agent.ping") return;
          c.expect({
            from: to.line,
            expected: "a new event on the connection that brought this attach",
            context: [line],
            met: () => to.reached > to.seen,
          });
        },
        numbered({ line, seq, connection }) {
          const to = state.sequence?.attach;
          // Until the worker has sent again what was asked for, a fault is that of replay:resends.
          if (to !== undefined && connection === to.connection && seq === to.seen) c.mayExplainLaterFaults();
          current = seq;
          if (connection === undefined && seq !== undefined) onStdout = { line, seq };
          if (state.complete && connection !== undefined && !attached.has(connection))
            c.violate("Expected no event on a connection that has brought no attach.", line, [state.connected]);
          judge();
        },
        admitted({ turn: { start } }) {
          if (first === undefined || start?.again !== false || start.line.number < first.number) return;
          fence ??= current;
          c.hold();
          judge();
        },
      };
    },
  },
  {
    id: "replay:ack-silent",
    level: "MUST",
    text: "A worker takes `agent.ack` without an answer, and goes on.",
    hint: "Give agent.ack a branch of its own, so that it isn't taken for an unknown command.",
    unseen: "No command was answered after an agent.ack.",
    scenarios: [ACKED],
    check(c) {
      const { state } = c;
      let ack: Line | undefined;
      /** An error names no command, so it is the ack's only if no other line could have earned one. */
      let clean = true;
      return {
        command({ decoded }) {
          const message = decoded.kind === "message" ? decoded.message : undefined;
          clean &&= message !== undefined && isCommandType(message.type) && validate(message.type, message.payload).ok;
        },
        ack({ line }) {
          ack = line;
          c.holdIfHandled(line);
        },
        strayError({ line }) {
          if (ack === undefined || !clean || state.open.length + state.pending.length > 0) return;
          const awaited = (state.lastAnswered?.number ?? 0) < ack.number;
          if (awaited && line.record.at - ack.record.at < state.timeoutMs)
            c.violate("Expected no answer to agent.ack.", line, [ack]);
        },
      };
    },
  },
  {
    id: "replay:keeps-unacked",
    level: "MUST",
    text: "`agent.ack` lets a worker drop the events up to and including its `seq`, and no later one.",
    hint: "Drop by the seq in the ack. Events that were sent after that one may never have been stored.",
    unseen: "No host attached on the inbox after an agent.ack.",
    scenarios: [ACKED],
    check(c) {
      const { state } = c;
      return {
        attach({ attach: to }) {
          if (state.sequence?.acked) c.addSuspect(to.line);
        },
        numbered({ seq, connection }) {
          const { attach: to, acked } = state.sequence ?? {};
          if (acked && to?.after === acked && opensAnswer(state, to, seq, connection)) c.hold();
        },
      };
    },
  },
  {
    id: "replay:outlives-host",
    level: "MUST",
    text: "On the inbox, a worker that lists `replay` lives on when its host dies, and goes on with its turn, for `orphan_ms`.",
    hint: "Ignore a failed write to standard output, and the end of a connection. Start a timer of orphan_ms, and clear it when a host connects.",
    unseen: "No host attached on the inbox after another had gone.",
    scenarios: [OUTLIVED],
    check(c) {
      const { state } = c;
      let left: { line: Line; turn: Turn | undefined } | undefined;
      /** Only the kit records when the host left, and not when the next one found out. */
      const tooSoon = (line: Line): boolean =>
        state.complete &&
        left !== undefined &&
        state.stops.every(({ kind }) => kind === "disconnect") &&
        (line.record.at - left.line.record.at) * CLOCK_SLACK + state.graceMs < (state.launch?.orphan_ms ?? 0);
      const blameEnd = (line: Line): void => {
        if (!tooSoon(line)) return;
        c.violate(`Expected the worker to wait for a new host, but it ${describeEnd(line)}.`, line, [left?.line], {
          also: ["exit:host-gone"],
        });
      };
      return {
        stop({ stop }) {
          if (stop.kind === "disconnect" && state.eventsClosed) left = { line: stop.line, turn: state.running };
        },
        connect({ line, record }) {
          if (record.error !== undefined && tooSoon(line))
            c.violate("Expected the worker to go on listening for a new host.", line, [left?.line], {
              also: ["exit:host-gone"],
            });
        },
        result({ line, turn, payload }) {
          if (left?.turn === turn && tooSoon(line) && canceledUnasked(turn, payload))
            c.violate("Expected the turn to go on: nobody canceled it.", line, [turn.opened, left.line]);
        },
        numbered({ seq, highest }) {
          const to = state.sequence?.attach;
          if (left !== undefined && to !== undefined && to.line.number > left.line.number && (seq ?? 0) > highest)
            c.hold();
        },
        exited: ({ line }) => blameEnd(line),
        exit: ({ line }) => blameEnd(line),
      };
    },
  },
  {
    id: "replay:orphan-exits",
    level: "MUST",
    text: "On the inbox, a worker that lists `replay` takes its host for gone, and exits, once it has had no connection for `orphan_ms`.",
    hint: "Start a timer of orphan_ms when the last connection closes, and stop as for inbox-closed when it fires.",
    unseen: "No worker on the inbox was left without a host for its orphan_ms.",
    scenarios: [ORPHANED, { launch: { orphan_ms: 50 }, steps: [attach(0), { do: "vanish" }] }],
    check(c) {
      const { state } = c;
      const orphanMs = state.launch?.orphan_ms;
      const isOrphan = (): boolean => state.commandsClosed && state.eventsClosed;
      return {
        stop({ stop }) {
          if (stop.kind !== "disconnect" || !state.onInbox || !isOrphan() || orphanMs === undefined) return;
          const { connected } = state;
          c.expect({
            from: stop.line,
            expected: `the worker to exit, after its orphan_ms of ${seconds(orphanMs)},`,
            context: [state.running?.opened],
            limitMs: orphanMs + state.graceMs,
            met: () => state.exit !== undefined,
            waived: () => state.connected !== connected,
            // A connection that fails shows that the worker has gone, to a host that can't see it exit.
            blocked: () => state.connected !== connected && state.commandsClosed,
            also: ["shutdown:exits", "shutdown:settles-turn", "cancel:ends-turn"],
            outlastsStop: true,
            proves: () => false,
          });
        },
        exit() {
          if (orphanMs !== undefined && isOrphan() && state.stops.every(({ kind }) => kind === "disconnect")) c.hold();
        },
      };
    },
  },
);
