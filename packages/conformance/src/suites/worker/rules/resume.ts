import type { Script } from "@turnwire/protocol";
import type { Scenario, Step } from "@turnwire/protocol/files";
import { fieldsOf } from "../../../base/json.js";
import type { Line } from "../../../engine/evidence.js";
import { comparable, describeCounts, differ } from "../../wire/counts.js";
import type { Request, Turn } from "../tracking/entities.js";
import type { Facts } from "../tracking/facts.js";
import { isUndisturbed } from "../tracking/script-position.js";
import { shapeOf } from "../tracking/script-text.js";
import type { WorkerState } from "../tracking/state.js";
import { earlierPartOf, isResumed, openStepRequests, streamedBeforeLastStep } from "../tracking/track-resume.js";
import { REPLY, SPAWN } from "./delegation-steps.js";
import { type WorkerChecker, workerRules } from "./rule.js";
import { CANCEL, HOLD, RESTART, SAY, start, steer } from "./steps.js";

const RESUME: Step = { do: "resend", resume: true };
/** Texts are compared by the widths of their characters, so each part has a width of its own. */
const STEPS: Script = [{ say: "before" }, { step: "éé" }, { step: "€€" }, { say: "😀" }];
const SAVES: Step = { ...start(...STEPS), resumable: true };
/** The run has no turn left when this one is resumed. */
const RESUMED_AT_LIMIT: Scenario = {
  launch: { max_turns: 2 },
  steps: [SAY, { ...HOLD, resumable: true }, RESTART, RESUME, CANCEL],
};
const SCRIPTED_ONLY = "That takes a worker that acts out the script step `step`.";

/** A rule is made anew for each process, and this has to outlast one. */
const firstRequests = new WeakMap<Turn, Request>();

/** The turn's script, if it has the step `step` and nothing but text and a hold besides. */
function stepScriptOf({ interprets }: WorkerState, turn: Turn | undefined): Script | undefined {
  const script = interprets ? turn?.start?.script : undefined;
  const isPlain = script?.every(
    (step) => "step" in step || "hold" in step || ("say" in step && step.times === undefined),
  );
  return isPlain && script?.some((step) => "step" in step) ? script : undefined;
}

/** The shape of the text that this worker must stream for a resumable turn with such a script. */
function textOwed(state: WorkerState, turn: Turn | undefined): string | undefined {
  const script = turn?.start?.resume && stepScriptOf(state, turn);
  const before = turn && script && streamedBeforeLastStep(state, turn);
  if (script === undefined || before === undefined) return undefined;
  const whole = shapeOf(script.map((step) => ("step" in step ? step.step : "say" in step ? step.say : "")).join(""));
  return whole.slice(shapeOf(before).length);
}

/** Expects the turn to go on until it has said all that it owes, or needs a reply. */
function expectProgress(c: WorkerChecker, turn: Turn, from: Line): void {
  const owed = textOwed(c.state, turn);
  if (owed === undefined) return;
  const holds = turn.start?.script?.some((step) => "hold" in step);
  const isDone = (): boolean => (holds ? shapeOf(turn.streamed).length >= owed.length : turn.result !== undefined);
  c.expect({
    from,
    expected: "the turn to go on, and to stream the text that follows its last stored step",
    met: () => isDone() || openStepRequests(turn).length > 0,
    proves: () => false,
    waived: () => !isUndisturbed(c.state, turn) || (holds === true && turn.result !== undefined),
    also: ["resume:saves-steps"],
  });
}

/** Expects a resumable turn whose script has the step `name` to get to some point, so that no restart comes earlier. */
function goesOnUntil(c: WorkerChecker, name: string, expected: string, isReached: (turn: Turn) => boolean) {
  const expect = (turn: Turn, from: Line): void => {
    const { resume, script } = turn.start ?? {};
    if (!c.state.interprets || !resume || !script?.some((step) => name in step) || isReached(turn)) return;
    c.expect({
      from,
      expected,
      met: () => isReached(turn) || openStepRequests(turn).length > 0 || turn.result !== undefined,
      proves: () => false,
      waived: () => !isUndisturbed(c.state, turn),
      also: ["resume:saves-steps"],
    });
  };
  return {
    admitted: ({ turn }: Facts["admitted"]) => expect(turn, turn.opened),
    stepReply: ({ turn, line }: Facts["stepReply"]) => expect(turn, line),
  };
}

export const resumeRules = workerRules(
  {
    id: "resume:taken-up",
    level: "MUST",
    text: "A worker that lists `resume` admits a resumed turn. What an earlier process wrote down doesn't make it a duplicate, and it is never refused for `max_turns`.",
    hint: "If the start has `resume`, look for its command id only among those of this process. If its `count` is above 0, skip the test for max_turns.",
    unseen: "No turn was resumed.",
    scenarios: [RESUMED_AT_LIMIT],
    check: (c) => ({
      answered({ start, line, how }) {
        if (!start.resume?.count || start.again) return;
        if (how === "admitted") c.hold();
        else if (how === "duplicate" || how === "max_turns")
          c.violate("Expected turn.started: this start resumes a turn.", line, [start.line]);
      },
    }),
  },
  {
    id: "resume:not-counted",
    level: "MUST",
    text: "A resumed turn changes no counter.",
    hint: "If the `count` of `resume` is above 0, ignore new_run, and send turn.started with the counters as they are.",
    unseen: "No turn was resumed.",
    scenarios: [RESUMED_AT_LIMIT],
    check: (c) => ({
      admitted({ turn, before, reported }) {
        if (!isResumed(turn)) return;
        if (differ(before, reported))
          c.violate(`Expected ${describeCounts(before)}: the turn was counted before.`, turn.opened, [
            turn.start?.line,
          ]);
        else if (comparable(before, reported)) c.hold();
      },
    }),
  },
  {
    id: "resume:saves-steps",
    level: "MUST",
    text: "A resumable turn sends `step.save` for each step, and numbers its steps without a gap from the `steps` of its start on. Any other turn sends no request about steps.",
    hint: "Keep the next index with the turn, and start it at resume.steps. Without `resume` in the start, only run the step.",
    needsScripts: true,
    unseen: `No turn saved a step. ${SCRIPTED_ONLY}`,
    scenarios: [{ steps: [SAVES, start(...STEPS)] }],
    check(c) {
      const nextIndex = new WeakMap<Turn, number>();
      return {
        stepRequest({ request: { line, type, index }, turn }) {
          if (turn?.start === undefined) return;
          const { resume, line: started } = turn.start;
          if (resume === undefined) return c.violate(`Expected no ${type}: the start has no resume.`, line, [started]);
          if (type !== "step.save" || index === undefined) return;
          const expected = nextIndex.get(turn) ?? resume.steps;
          nextIndex.set(turn, index + 1);
          if (index === expected) c.hold();
          else c.violate(`Expected the index ${expected}.`, line, [started]);
        },
        result({ line, turn, payload }) {
          const script = turn.start?.resume && !isResumed(turn) ? stepScriptOf(c.state, turn) : undefined;
          const owed = script?.filter((step) => "step" in step).length ?? 0;
          if (payload.status === "succeeded" && (nextIndex.get(turn) ?? 0) < owed)
            c.violate("Expected a step.save for each step of the script.", line, [turn.start?.line]);
        },
      };
    },
  },
  {
    id: "resume:waits-for-save",
    level: "MUST",
    text: "A turn acts on a step's outcome only after its `step.save` is answered.",
    hint: "Return from the step when the request.reply for its save has come, and not when the save is written.",
    needsScripts: true,
    unseen: `No turn went on after a step. ${SCRIPTED_ONLY}`,
    scenarios: [{ steps: [{ ...SAVES, wait: "nothing" }, { do: "pause" }] }],
    check: (c) => ({
      result({ line, turn, payload }) {
        if (payload.status !== "succeeded" || !stepScriptOf(c.state, turn) || turn.stepRequests === undefined) return;
        // A worker may store more than the script's steps, and need not wait for those saves.
        const answered = turn.stepRequests.filter(({ type, reply }) => type === "step.save" && reply !== undefined);
        const [open] = openStepRequests(turn);
        if (open === undefined || answered.length > 0 || isResumed(turn)) c.hold();
        else
          c.violate("Expected the turn to wait: its step has not been stored.", line, [open.line], {
            also: ["resume:saves-steps"],
          });
      },
    }),
  },
  {
    id: "resume:goes-on",
    level: "MUST",
    text: "A resumed turn doesn't do the work of a stored step again, or send again the text from before its last stored step. It streams all later text.",
    hint: "Read the steps with step.list until you have resume.steps of them. Store with each step how much the turn had said, and skip that much.",
    needsScripts: true,
    unseen: `No turn was resumed after a step. ${SCRIPTED_ONLY}`,
    scenarios: [{ steps: [{ ...start(...STEPS, { hold: true }), resumable: true }, RESTART, RESUME, CANCEL] }],
    check: (c) => ({
      admitted: ({ turn }) => expectProgress(c, turn, turn.opened),
      stepReply: ({ line, turn }) => expectProgress(c, turn, line),
      progress({ line, delta }) {
        const turn = c.state.running;
        const owed = delta !== undefined && isResumed(turn) ? textOwed(c.state, turn) : undefined;
        if (turn === undefined || owed === undefined) return;
        const said = shapeOf(turn.streamed);
        if (!owed.startsWith(said))
          c.violate("Expected only the text that follows the last stored step.", line, [turn.start?.line], {
            also: ["resume:saves-steps"],
          });
        else if (said === owed && turn.start?.resume?.steps) c.hold();
      },
    }),
  },
  {
    id: "resume:usage-goes-on",
    level: "MUST",
    text: "A resumed turn counts its usage on from `resume.usage`.",
    hint: "Send the turn's usage with each step.save, and start the count at resume.usage.",
    needsScripts: true,
    unseen: `No turn was resumed after it had used tokens. ${SCRIPTED_ONLY}`,
    scenarios: [
      {
        steps: [
          {
            ...start({ use_tokens: 10 }, { step: "éé" }, { hold: true }),
            resumable: true,
            policy: { token_budget: 100 },
          },
          RESTART,
          RESUME,
          CANCEL,
        ],
      },
    ],
    check: (c) => ({
      ...goesOnUntil(c, "use_tokens", "a step.save", (turn) => isResumed(turn) || turn.stepRequests !== undefined),
      result({ line, turn, payload }) {
        const earlier = turn.start?.resume?.usage;
        if (!earlier || turn.start?.policy?.token_budget === undefined) return;
        const { input_tokens: input, output_tokens: output } = fieldsOf(payload.usage);
        const least = earlier.input_tokens + earlier.output_tokens;
        if (Number(input) + Number(output) >= least) c.hold();
        else c.violate(`Expected a usage of ${least} tokens at least.`, line, [turn.start.line]);
      },
    }),
  },
  {
    id: "resume:same-requests",
    level: "MUST",
    text: "A resumed turn sends a request that had no reply again, with the same `message_id`.",
    hint: "Make a request's id from resume.id and the request's place in the turn.",
    needsScripts: true,
    unseen: "No turn was resumed while it had an open request.",
    scenarios: [{ steps: [{ ...start({ step: "éé" }, SPAWN), resumable: true }, RESTART, RESUME, REPLY] }],
    check: (c) => ({
      ...goesOnUntil(c, "spawn", "the request of the turn's script", (turn) => firstRequests.has(turn)),
      request({ request }) {
        const { turn, line, id } = request;
        if (turn?.start?.resume === undefined || firstRequests.has(turn)) return;
        firstRequests.set(turn, request);
        const cutShort = earlierPartOf(c.state, turn);
        const earlier = cutShort && firstRequests.get(cutShort);
        if (earlier?.type !== request.type || earlier.reply !== undefined || !c.state.interprets) return;
        if (id === earlier.id) c.hold();
        else c.violate("Expected the message_id that this request had in the earlier worker.", line, [earlier.line]);
      },
    }),
  },
  {
    id: "resume:steers-kept",
    level: "MUST",
    text: "A resumable turn sends a `step.save` before it answers a steer with `turn.steered`. When it resumes, it sends `turn.steered` again for each steer that it had stored.",
    hint: "Store the steer's id and text as a step. When you come to that step again, give the turn the text and confirm the id.",
    needsScripts: true,
    unseen: "No turn was resumed after it had taken a steer.",
    scenarios: [
      {
        steps: [
          { ...start({ await_steer: true }, { step: "éé" }, { hold: true }), resumable: true },
          steer("More."),
          RESTART,
          RESUME,
          CANCEL,
        ],
      },
    ],
    check(c) {
      const confirmed = new Set<unknown>();
      const expectConfirmation = (turn: Turn, from: Line): void => {
        const earlier = earlierPartOf(c.state, turn);
        const [stored] = earlier?.taken ?? [];
        const save = stored && earlier?.stepRequests?.find(({ line }) => line.number > stored.line.number);
        if (stored === undefined || save?.reply === undefined || !c.state.interprets) return;
        c.expect({
          from,
          expected: "turn.steered for the steer that the turn had stored",
          met: () => confirmed.has(stored.id) || openStepRequests(turn).length > 0,
          proves: () => confirmed.has(stored.id),
          waived: () => !confirmed.has(stored.id) && !isUndisturbed(c.state, turn),
        });
      };
      return {
        event: ({ type, payload }) =>
          type === "turn.steered" && isResumed(c.state.running) && confirmed.add(payload.command_id),
        steerAnswer({ line, steer: answered, turn, earlier, taken }) {
          if (!taken || earlier || answered === undefined || turn?.start?.resume === undefined) return;
          if (!turn.stepRequests?.some((save) => save.type === "step.save" && save.line.number > answered.line.number))
            c.violate("Expected a step.save for the steer first.", line, [answered.line]);
        },
        admitted: ({ turn }) => expectConfirmation(turn, turn.opened),
        stepReply: ({ turn, line }) => expectConfirmation(turn, line),
      };
    },
  },
);
