import type { Scenario, Step } from "@turnwire/protocol/files";
import { fieldsOf } from "../../../base/json.js";
import { isLost, type UsedId } from "../tracking/agent-memory.js";
import type { Start } from "../tracking/entities.js";
import type { WorkerState } from "../tracking/state.js";
import { workerRules } from "./rule.js";
import { BUSY, CANCEL, HOLD, PING, RESEND, RESTART, SAY, shutdown, start } from "./steps.js";

const RESEND_OLDER: Step = { do: "resend", back: 1 };
const REPEATED: Scenario = { steps: [SAY, RESEND] };
/** A turn that succeeded and one that was refused, asked for after a SIGKILL. */
const RESTARTED: Scenario = {
  launch: { max_turns: 1 },
  steps: [SAY, SAY, RESTART, RESEND, RESEND_OLDER],
};

/** What an earlier process wrote down for a start's id, unless the worker was free to forget it. */
function owedFor({ memory }: WorkerState, start: Start | undefined): UsedId | undefined {
  const used = memory?.used(start?.id);
  return used?.settled ? undefined : used;
}

/** Whether a start has listed other ids as settled since this one was used. */
function outlastedSettling({ memory }: WorkerState, used: UsedId | undefined): boolean {
  return used !== undefined && !used.settled && used.line.number < (memory?.lastSettled?.number ?? 0);
}

export const dedupeRules = workerRules(
  {
    id: "dedupe:answered",
    level: "MUST",
    text: "A worker that lists `dedupe` answers a duplicate `turn.start` with `turn.duplicate`, whether or not it is busy.",
    hint: "Send turn.duplicate with the command_id and its turn_id, or take dedupe out of agent.ready.",
    unseen: "The host sent no turn.start twice.",
    scenarios: [REPEATED, { steps: [HOLD, RESEND, CANCEL, RESEND] }],
    check: (c) => ({
      duplicate({ repeat }) {
        c.expect({
          from: repeat.line,
          expected: "turn.duplicate for this duplicate",
          context: [c.state.ready],
          met: () => repeat.answer !== undefined,
          waived: () => repeat.answer === undefined && !c.state.repeats.includes(repeat),
          proves: () => false,
        });
      },
      start({ start }) {
        if (owedFor(c.state, start) !== undefined) c.mayExplain(start.line);
      },
      duplicateAnswer({ asked }) {
        if (asked !== undefined) c.hold();
      },
    }),
  },
  {
    id: "dedupe:survives-restart",
    level: "MUST",
    text: "A command id that any process of the agent admitted, or refused for `max_turns`, is a duplicate after a restart too, even one by SIGKILL in the middle of its turn.",
    hint: "Write the command id to state_dir, and sync it, before turn.started or the max_turns refusal. Read the file back before agent.ready.",
    unseen: "No turn.start was sent again after a restart.",
    scenarios: [RESTARTED, { steps: [HOLD, RESTART, SAY, RESTART, RESEND_OLDER] }],
    check: (c) => ({
      start({ start }) {
        if (owedFor(c.state, start) !== undefined) c.addSuspect(start.line);
      },
      answered({ start, line, how }) {
        const used = owedFor(c.state, start);
        if (used === undefined || (how === "busy" && c.state.stopping)) return;
        if (how === "duplicate") return c.hold();
        const detail = "Expected turn.duplicate: an earlier process used this command id up.";
        const after = outlastedSettling(c.state, used) ? [c.state.memory?.lastSettled] : [];
        c.violate(detail, line, [used.line, c.state.spawned, start.line], {
          after,
          also: ["turn:duplicate-ignored", "dedupe:answered"],
        });
      },
    }),
  },
  {
    id: "dedupe:same-turn",
    level: "MUST",
    text: "`turn.duplicate` has the `turn_id` that the first start got, and so has its `result`.",
    hint: "Write the turn_id down with the command id, and don't choose a new one for a duplicate.",
    unseen: "No duplicate was answered whose first start is on record.",
    scenarios: [REPEATED, RESTARTED],
    check: (c) => ({
      duplicateAnswer({ line, payload, asked, before }) {
        const first = before?.turn?.id ?? before?.turnId;
        const named = [payload.turn_id, fieldsOf(payload.result).turn_id].filter((id) => typeof id === "string");
        if (first === undefined || named.length === 0) return;
        if (named.every((id) => id === first)) c.hold();
        else c.violate("Expected the turn_id that this command id got before.", line, [before?.line, asked]);
      },
    }),
  },
  {
    id: "dedupe:same-result",
    level: "MUST",
    text: "`turn.duplicate` has the payload of that turn's `turn.result` as its `result`, also after a restart. It leaves `result` out only while the turn is running in this process.",
    hint: "Write the whole result down before you send it, from the one place that ends every turn: refused and canceled ones too.",
    unseen: "No duplicate was answered whose result is on record.",
    scenarios: [
      REPEATED,
      RESTARTED,
      {
        steps: [
          start({ say: "so far" }, { fail: "on purpose" }),
          HOLD,
          RESEND,
          shutdown(),
          RESTART,
          RESEND,
          RESEND_OLDER,
        ],
      },
    ],
    check: (c) => ({
      duplicateAnswer({ line, asked, before, outline }) {
        // The answer to a start that crossed the result may have been made before it.
        if (outline !== undefined || before?.outline === undefined || before.turn !== undefined) return;
        if (before.line.number < (asked?.number ?? 0))
          c.violate("Expected a result: this turn has ended.", line, [before.line, asked]);
      },
      repeatedResult({ line, before, outline }) {
        const field = Object.keys(outline).find((name) => outline[name] !== before.outline?.[name]);
        if (field === undefined) c.hold();
        else c.violate(`Expected the result that this turn had before, but its ${field} differs.`, line, [before.line]);
      },
    }),
  },
  {
    id: "dedupe:worker-lost",
    level: "MUST",
    text: "A turn that an earlier process left without a result has the result `failed`, with the error code `worker_lost`.",
    hint: "When you read the ids back, give that result to each one that has none.",
    needsScripts: true,
    unseen: "No start was sent again whose turn a crash had cut short.",
    scenarios: [{ steps: [HOLD, RESTART, RESEND] }],
    check: (c) => ({
      duplicateAnswer({ line, asked, start, before, outline }) {
        const fromEarlier = before === undefined ? start?.unused === false : before.turn === undefined;
        if (!fromEarlier || before?.outline !== undefined) return;
        // Unless the turn could not have ended, it may have a result that was written down and never read.
        if (outline !== undefined && isLost(outline)) c.hold();
        else if (outline === undefined || before?.lost) {
          const detail = "Expected a failed result with the code worker_lost: this turn's process has gone.";
          c.violate(detail, line, [before?.line, c.state.spawned, asked], { also: ["dedupe:same-result"] });
        }
      },
    }),
  },
  {
    id: "dedupe:no-effect",
    level: "MUST",
    text: "Nothing but `turn.duplicate` follows from a duplicate: no counter moves, and no `turn.result` or `agent.idle` is sent for it.",
    hint: "Test for a duplicate first, send turn.duplicate, and return before new_run or the counters are touched.",
    unseen: "No turn was admitted after a duplicate.",
    scenarios: [{ steps: [{ ...SAY, new_run: true }, SAY, RESEND_OLDER, PING, SAY] }],
    check(c) {
      const { state } = c;
      return {
        // The core rules find a moved counter and a second result, which are then blamed on this rule.
        duplicateAnswer: ({ line }) => c.addSuspect(line),
        event({ line, type, payload }) {
          const { line: answer, turnId } = state.duplicateAnswer ?? {};
          if (type !== "agent.idle" || turnId === undefined || payload.turn_id !== turnId) return;
          if (state.open.length === 0 && !state.ended.some(({ id, idle }) => id === turnId && idle === undefined))
            c.violate("Expected no agent.idle for a duplicate.", line, [answer]);
        },
        admitted({ before, reported }) {
          if (
            state.duplicateAnswer !== undefined &&
            before.lifetime !== undefined &&
            reported.lifetime === before.lifetime + 1
          )
            c.hold();
        },
      };
    },
  },
  {
    id: "dedupe:keeps-unsettled",
    level: "MUST",
    text: "A worker forgets no command id but those that a start has listed as `settled`.",
    hint: "Remove exactly the ids in `settled`, from memory and from the file. They say nothing of older ids.",
    unseen: "No turn.start was sent again after another had been listed as settled.",
    scenarios: [
      {
        steps: [SAY, SAY, { ...SAY, settles: true }, RESEND_OLDER, RESTART, RESEND_OLDER],
      },
    ],
    check(c) {
      const { memory } = c.state;
      return {
        start({ start }) {
          if (memory?.lastSettled === start.line) c.addSuspect(start.line);
        },
        duplicate({ repeat }) {
          if (outlastedSettling(c.state, memory?.used(repeat.commandId))) c.addSuspect(repeat.line);
        },
        duplicateAnswer({ before }) {
          if (outlastedSettling(c.state, before)) c.hold();
        },
      };
    },
  },
  {
    id: "dedupe:only-used-ids",
    level: "MUST",
    text: "A worker sends `turn.duplicate` only for a command id that was admitted or refused for `max_turns`. One that was refused as `busy` or `invalid_payload` is not remembered.",
    hint: "Write an id down after the tests for the payload and for busy, and know a start by its message_id alone.",
    unseen: "No turn.start was sent again after a refusal as busy or invalid_payload.",
    scenarios: [
      { steps: [...BUSY.steps, RESTART, RESEND] },
      { steps: [{ do: "send", type: "turn.start", payload: { prompt: 42 } }, RESEND] },
    ],
    check: (c) => ({
      answered({ start, line, how }) {
        if (!start.unused || c.state.memory?.used(start.id) !== undefined) return;
        if (how === "duplicate") {
          c.violate("Expected no turn.duplicate: no turn has had this command id.", line, [
            start.refusedEarlier,
            start.line,
          ]);
        } else if (start.refusedEarlier !== undefined) c.hold();
      },
    }),
  },
  {
    id: "dedupe:needs-state-dir",
    level: "MUST",
    text: "A worker lists `dedupe` only if its launch has a `state_dir`.",
    hint: "Leave dedupe out of agent.ready when there is nowhere to write.",
    unseen: "No launch is known to have had a state_dir.",
    scenarios: [{ launch: { state_dir: "" }, steps: [] }],
    check: (c) => ({
      ready({ line }) {
        const { launch, complete, spawned } = c.state;
        if (launch?.state_dir !== undefined) c.hold();
        // Another host's transcript may show only a part of the launch.
        else if (complete) c.violate("Expected no dedupe: the launch has no state_dir.", line, [spawned]);
      },
    }),
  },
);
