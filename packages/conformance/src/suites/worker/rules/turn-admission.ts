import type { Scenario, Step } from "@turnwire/protocol/files";
import { seconds } from "../../../base/wording.js";
import type { Line } from "../../../engine/evidence.js";
import { workerRules } from "./rule.js";
import { BUSY, CANCEL, HOLD, ONE_TURN, PING, RESTART, SAY, TWO_TURNS } from "./steps.js";

/** This many ids overflow a cache of 1,024. A start that is refused for max_turns uses its id up, at no cost. */
const MANY_IDS = 1040;
const MANY_TURNS = 34;

/** The first start is sent again after many others. */
function lateDuplicate(launch: Scenario["launch"], others: Step[]): Scenario {
  return { launch, steps: [SAY, ...others, { do: "resend", back: others.length }, PING] };
}

const MANY_REFUSALS = Array.from(
  { length: MANY_IDS },
  (_, index): Step => (index % 8 === 7 ? SAY : { ...SAY, wait: "same-write" }),
);

export const turnAdmissionRules = workerRules(
  {
    id: "turn:answered",
    level: "MUST",
    text: "A worker answers each valid `turn.start` that is no duplicate with `turn.started` or a refusal, whose `command_id` is the start's `message_id`.",
    hint: "Send turn.started before the work begins, and copy the start's message_id into its command_id.",
    unseen: "The host started no turn.",
    scenarios: [ONE_TURN],
    check: (c) => ({
      start({ start }) {
        if (start.kind !== "valid") return;
        c.expect({
          from: start.line,
          expected: "turn.started or a refusal for this turn.start",
          context: [start.refusedBefore, c.state.running?.opened],
          met: () => start.answer !== undefined,
          waived: () => start.duplicate === true,
          skipped: () => c.state.ended.some((turn) => (turn.start?.line.number ?? 0) > start.line.number),
        });
      },
      answered({ start, line, how }) {
        if (start.kind !== "valid") return;
        const blame = { after: [start.line] };
        if (how === "implied")
          c.violate("Expected turn.started or a refusal before the result.", line, [start.line], blame);
        if (how === "invalid_payload")
          c.violate("Expected the turn to start: its payload is valid.", line, [start.line], blame);
      },
      misdirected({ line, usedAt, start }) {
        if (usedAt !== undefined) return;
        c.violate(
          "Expected command_id to be the message_id of a turn.start that has had no answer.",
          line,
          [start?.line],
          start === undefined ? { after: [line] } : {},
        );
      },
    }),
  },
  {
    id: "turn:one-at-a-time",
    level: "MUST",
    text: "A worker never starts a turn before it has sent the result of the one before.",
    hint: "Mark the worker busy in the same step that admits a turn. Give model calls inside a turn `nested_turn: true`.",
    unseen: "The host sent no second turn.start.",
    scenarios: [BUSY],
    check: (c) => ({
      admitted({ turn, interrupted }) {
        if (interrupted !== undefined) {
          const also = interrupted.cancel === undefined ? ["turn:one-result"] : ["turn:one-result", "cancel:ends-turn"];
          const context = [interrupted.start?.line, interrupted.opened, turn.start?.line];
          c.violate(
            "Expected a refusal as busy, but a second turn started while the first had no result.",
            turn.opened,
            context,
            { also, after: [turn.opened] },
          );
          c.mayExplainLaterFaults();
        } else if (turn.index > 1) c.hold();
      },
      refused({ reason }) {
        if (reason === "busy" && c.state.running !== undefined) c.hold();
      },
    }),
  },
  {
    id: "turn:busy-rejected",
    level: "MUST",
    text: "While a turn runs, a worker refuses another `turn.start` at once, as `busy`. It doesn't queue or drop it, and tests the budget only when it is free.",
    hint: 'Send `error` with code "turn_rejected", reason "busy" and the command_id. The host owns the queue.',
    needsScripts: true,
    unseen: "No turn.start reached the worker while a turn ran.",
    scenarios: [BUSY, { ...BUSY, launch: { max_turns: 1 } }],
    check: (c) => ({
      start({ start }) {
        if (start.kind === "valid" && c.state.running !== undefined) c.addSuspect(start.line);
        else if (start.mayBeBusy) c.mayExplain(start.line);
      },
      refused({ line, start, reason }) {
        const { running } = c.state;
        if (running === undefined || running.earlyIdle !== undefined || start?.kind !== "valid") return;
        if (reason === "busy") c.hold();
        if (reason === "max_turns")
          c.violate(
            "Expected a refusal as busy: that test comes before the budget.",
            line,
            [running.opened, start.line],
            { also: ["turn:one-result", "turn:one-at-a-time", "cancel:ends-turn"] },
          );
      },
      result({ line, turn }) {
        const { pending, timeoutMs, connected } = c.state;
        const since = Math.max(turn.opened.number, connected?.number ?? 0);
        const queued = pending.find(
          (start) =>
            start.kind === "valid" && start.line.number > since && line.record.at - start.line.record.at >= timeoutMs,
        );
        if (queued === undefined || turn.origin !== "admitted") return;
        const detail = `Expected a refusal as busy within ${seconds(timeoutMs)}. --timeout raises the limit.`;
        c.violate(detail, queued.line, [turn.opened, line], { also: ["turn:answered"], after: [queued.line] });
      },
    }),
  },
  {
    id: "turn:idle-means-idle",
    level: "MUST",
    text: "A worker sends `agent.idle` only when a `turn.start` sent at once would not be refused as `busy`. It is idle after `agent.ready` too, unless it was launched with a task.",
    hint: "Send the result, clear the busy flag, and only then send agent.idle.",
    unseen: "The host sent no turn.start after an agent.idle.",
    scenarios: [TWO_TURNS],
    check: (c) => ({
      admitted({ turn }) {
        if (turn.index > 1 && turn.start?.mayBeBusy === false) c.hold();
      },
      refused({ line, start, reason }) {
        const { state } = c;
        if (reason !== "busy" || start === undefined || start.mayBeBusy || state.stopping) return;
        if (state.turnCount > start.turnsBefore) return;
        const context = [state.ended.at(-1)?.idle ?? state.ready, start.line];
        if (state.turnCount > 0) {
          c.violate("Expected the turn to start: the worker had said that it was idle.", line, context, {
            after: [start.line],
          });
          return;
        }
        // The turn of a launch task may be acknowledged after this refusal.
        const met = (): boolean => state.launchTask !== undefined;
        const expected = "the turn of a launch task, to explain why a ready worker was busy";
        c.expect({
          from: line,
          expected,
          context,
          met,
          skipped: () => true,
          limitMs: Number.POSITIVE_INFINITY,
          proves: () => false,
        });
      },
      result({ line, turn }) {
        if (turn.earlyIdle !== undefined)
          c.violate("Expected agent.idle only after the turn's result.", turn.earlyIdle, [turn.opened, line]);
      },
    }),
  },
  {
    id: "turn:fresh-id",
    level: "MUST",
    text: "No two turns of one process have the same `turn_id`. The result of a `max_turns` refusal gets a new one too.",
    hint: "Take turn ids from a UUID, or from a counter that rises for refused turns too and that new_run doesn't reset.",
    unseen: "The worker had only one turn.",
    scenarios: [{ launch: { max_turns: 1 }, steps: [SAY, SAY, { ...SAY, new_run: true }] }],
    check: (c) => ({
      named({ line, usedAt }) {
        const earlier = c.state.ended.find((turn) => turn.opened.number === usedAt || turn.result?.number === usedAt);
        if (usedAt !== undefined)
          c.violate(`Expected a new turn_id, but this one was used at line ${usedAt}.`, line, [earlier?.result]);
        else if (c.state.turnCount > 1) c.hold();
      },
    }),
  },
  {
    id: "turn:fresh-id-after-restart",
    level: "SHOULD",
    text: "A worker that is launched again uses no `turn_id` that an earlier process of its agent used.",
    hint: "Take turn ids from a UUID, or put the launch's `epoch` in them.",
    unseen: "The worker had no turns both before and after a restart.",
    scenarios: [{ steps: [SAY, RESTART, SAY] }],
    check: (c) => ({
      admitted({ turn }) {
        // A start that is sent again may get the id that it had before, since it is the same turn to the host.
        const earlier = c.state.turnsBeforeRestart.find(({ id }) => id !== undefined && id === turn.id);
        const detail = "Expected a new turn_id, but the process before used this one.";
        if (earlier === undefined && c.state.turnsBeforeRestart.length > 0) c.hold();
        else if (earlier !== undefined && earlier.start?.id !== turn.start?.id)
          c.violate(detail, turn.opened, [earlier.opened], { also: ["turn:fresh-id"] });
      },
    }),
  },
  {
    id: "turn:duplicate-ignored",
    level: "MUST",
    text: "A command id that was admitted, or refused for `max_turns`, never starts another turn. A core worker doesn't answer the duplicate.",
    hint: "Keep every used command id until a start lists it as settled, and test it first: before the payload, the busy flag and the budget.",
    unseen: "The host sent no turn.start twice.",
    scenarios: [
      { steps: [SAY, { do: "resend" }, PING, HOLD, { do: "resend" }, PING, CANCEL, { do: "resend", back: 1 }, PING] },
      { launch: { max_turns: 1 }, steps: [SAY, SAY, { do: "resend" }, PING] },
      lateDuplicate({}, Array(MANY_TURNS).fill(SAY)),
      lateDuplicate({ max_turns: 1 }, MANY_REFUSALS),
    ],
    check(c) {
      let duplicate: Line | undefined;
      return {
        duplicate({ repeat: { line } }) {
          duplicate = line;
          // A worker with dedupe owes an answer, and a missing one is not this rule's business.
          if (c.state.memory === undefined) c.holdIfHandled(line);
        },
        event({ type }) {
          if (type === "turn.duplicate" && duplicate !== undefined) c.hold();
        },
        misdirected({ line, usedAt }) {
          if (usedAt === undefined) return;
          const [expected, after] = c.state.memory === undefined ? ["no answer", []] : ["turn.duplicate", [duplicate]];
          c.violate(`Expected ${expected}: this command id was used up at line ${usedAt}.`, line, [duplicate], {
            after,
          });
        },
      };
    },
  },
  {
    id: "turn:rejected-retry",
    level: "MUST",
    text: "A `turn.start` that was refused as `busy` may be sent again with the same id, and is then treated as new.",
    hint: "Add a command id to the used ones only when it is admitted or refused for max_turns.",
    needsScripts: true,
    unseen: "No turn.start was sent again after a refusal as busy.",
    scenarios: [{ steps: [...BUSY.steps, { do: "resend" }] }],
    check: (c) => ({
      start({ start }) {
        if (start.refusedBefore !== undefined) c.addSuspect(start.line);
      },
      admitted({ turn }) {
        if (turn.start?.refusedBefore !== undefined) c.hold();
      },
    }),
  },
  {
    id: "turn:invalid-rejected",
    level: "SHOULD",
    text: "A worker refuses a `turn.start` whose prompt is missing, blank or no string, or whose `new_run` is no boolean, as `invalid_payload`, whether or not it is busy.",
    hint: 'Validate the payload before the busy flag and the budget, and send `error` with reason "invalid_payload".',
    unseen: "The host sent no invalid turn.start.",
    scenarios: [
      {
        steps: [{}, { prompt: " \n" }, { prompt: 42 }, { prompt: "hello", new_run: "yes" }].map((payload) => ({
          do: "send",
          type: "turn.start",
          payload,
        })),
      },
    ],
    check: (c) => ({
      start({ start }) {
        if (start.kind !== "invalid") return;
        c.addSuspect(start.line);
        c.expect({
          from: start.line,
          expected: "a refusal as invalid_payload",
          met: () => start.answer !== undefined,
          waived: () => start.duplicate === true,
          also: ["turn:answered"],
          proves: () => false,
        });
      },
      answered({ start, line, how }) {
        if (start.kind !== "invalid" || how === "duplicate" || (how === "busy" && c.state.stopping)) return;
        if (how === "invalid_payload") c.hold();
        else c.violate("Expected a refusal as invalid_payload.", line, [start.line]);
      },
    }),
  },
);
