import type { Script } from "@turnwire/protocol";
import type { Scenario, Step } from "@turnwire/protocol/files";
import type { Line } from "../../../engine/evidence.js";
import type { Steer, Turn } from "../tracking/entities.js";
import type { Facts } from "../tracking/facts.js";
import { effectOf, MAX_COMPARED, shapeOf, wholeOutput } from "../tracking/script-text.js";
import type { WorkerState } from "../tracking/state.js";
import { isResumed } from "../tracking/track-resume.js";
import { isLater, mayBeTaken } from "../tracking/track-steer.js";
import { workerRules } from "./rule.js";
import { CANCEL, HOLD, SAY, shutdown, start, steer } from "./steps.js";

const AWAIT = { await_steer: true } as const;
const NEEDS_AWAIT = "That takes a worker that interprets scripts itself, because a model can't act out await_steer.";

/** Texts are compared by their shape, so each has characters of its own width. */
const [FIRST, SECOND, THIRD] = [steer("éé"), steer("€€"), steer("😀😀")];
const awaits = (...steps: Script): Step => start({ say: "ready" }, ...steps);
const TAKEN: Scenario = { steps: [awaits(AWAIT, AWAIT), FIRST, { ...SECOND, turn: "running" }] };
const UNTAKEN: Scenario = { steps: [HOLD, FIRST, CANCEL] };

/** The turn's script with the steers that it took in place of `await_steer`, if it has that step. */
function steeredScript({ scripted }: WorkerState, turn: Turn | undefined): Script | undefined {
  const script = scripted ? turn?.start?.script : undefined;
  if (script === undefined || effectOf(script).ending !== "awaits") return undefined;
  const taken = [...(turn?.taken ?? [])];
  return script.map((step) => {
    const say = "await_steer" in step ? taken.shift()?.shape : undefined;
    return say === undefined ? step : { say };
  });
}

function isAwaiting(state: WorkerState, turn: Turn): boolean {
  const script = steeredScript(state, turn);
  return script !== undefined && effectOf(script).ending === "awaits" && turn.cancel === undefined && !state.stopping;
}

/** Whether a turn that awaited steers has said exactly those that it took. Undefined where that can't be told. */
function saidItsSteers(state: WorkerState, fact: Facts["result"]): boolean | undefined {
  const { turn, payload } = fact;
  const script = steeredScript(state, turn);
  if (script === undefined || payload.status !== "succeeded" || turn.cancel !== undefined || state.stopping)
    return undefined;
  const { ending, text } = effectOf(script);
  if (ending === "awaits") return false;
  return text.length >= MAX_COMPARED ? undefined : wholeOutput(state, fact)?.includes(shapeOf(text));
}

function namesAnother({ turnId }: Steer, turn: Turn | undefined): boolean {
  return turnId !== undefined && turn?.id !== undefined && turnId !== turn.id;
}

export const steerRules = workerRules(
  {
    id: "steer:answered",
    level: "MUST",
    text: "A worker that lists `steer` answers each `turn.steer` once: with `turn.steered`, or with a `steer_rejected` error once no turn is left to take it.",
    hint: "Answer with the steer's message_id as command_id, at the latest when the turn ends. Or take steer out of agent.ready.",
    unseen: "The host sent no turn.steer.",
    scenarios: [UNTAKEN, TAKEN, { steps: [HOLD, FIRST, shutdown()] }],
    check(c) {
      const { state } = c;
      // A turn takes a steer when it suits it, so the answer is due only once no turn is left that could.
      let waiting: Steer[] = [];
      const owe = (one: Steer, from: Line): void =>
        c.expect({
          from,
          expected: "turn.steered or steer_rejected for the turn.steer",
          context: [state.ready, one.line],
          met: () => one.answer !== undefined,
          // What was unread on an old connection may be dropped.
          waived: () => one.line.number < (state.connected?.number ?? 0) || !state.steers.includes(one),
          skipped: () =>
            state.exited !== undefined &&
            state.stops.every(({ kind, line }) => kind === "shutdown" && line.number > one.line.number),
        });
      const makeDue = (from: Line): void => {
        for (const one of waiting) if (one.answer === undefined && !mayBeTaken(state, one)) owe(one, from);
        waiting = waiting.filter(
          (one) => one.answer === undefined && mayBeTaken(state, one) && state.steers.includes(one),
        );
      };
      return {
        steer({ steer: one }) {
          if (!one.repeat) waiting.push(one);
          makeDue(one.line);
        },
        result: ({ line }) => makeDue(line),
        refused: ({ line }) => makeDue(line),
        duplicateAnswer: ({ line }) => makeDue(line),
        steerAnswer({ line, steer: one, earlier, turn, taken }) {
          if (one === undefined) {
            // A resumed turn confirms the steers that an earlier process took.
            if (state.complete && !(taken && isResumed(turn)))
              c.violate("Expected command_id to be the message_id of a turn.steer.", line);
          } else if (earlier === undefined) c.hold();
          else if (!taken || turn === undefined || !isLater(turn, one))
            c.violate("Expected one answer to the steer, but this is a second.", line, [one.line, earlier], {
              also: ["steer:no-later-turn"],
            });
        },
      };
    },
  },
  {
    id: "steer:reaches-turn",
    level: "MUST",
    text: "A turn that waits for a steer takes the next one, and gets the text of each steer that is answered with `turn.steered`.",
    hint: "Queue the text for the running turn, wake it if it waits, and send turn.steered from the code that takes it off the queue.",
    needsScripts: true,
    unseen: `No turn was seen to say a steer's text. ${NEEDS_AWAIT}`,
    scenarios: [TAKEN],
    check(c) {
      const { state } = c;
      const isFor = (one: Steer, turn: Turn): boolean => one.during === turn && !namesAnother(one, turn) && !one.repeat;
      return {
        steer({ steer: one }) {
          const turn = one.during;
          if (turn === undefined || !isFor(one, turn) || !isAwaiting(state, turn)) return;
          c.expect({
            from: one.line,
            expected: "turn.steered from a turn that waits for a steer",
            context: [turn.start?.line],
            limitMs:
              state.timeoutMs +
              (turn.start?.script ?? []).reduce((ms, step) => ms + ("sleep" in step ? step.sleep : 0), 0),
            met: () => one.answer !== undefined,
            waived: () => turn.result !== undefined || !isAwaiting(state, turn),
            also: ["steer:answered"],
            proves: () => false,
          });
        },
        steerAnswer({ line, steer: one, taken, turn, earlier }) {
          if (one === undefined || turn === undefined || earlier !== undefined) return;
          const effect = effectOf(steeredScript(state, turn) ?? [{ hold: true }]);
          if (taken && (effect.ending === "succeeds" || effect.ending === "fails")) {
            c.expect({
              from: line,
              expected: "the turn's result, now that it has its steers",
              context: [turn.start?.line, one.line],
              limitMs: state.timeoutMs + effect.sleepMs,
              met: () => turn.result !== undefined,
              also: ["turn:one-result"],
              proves: () => false,
            });
          }
          // A worker may have room for only one steer at a time.
          const alone = state.steers.every(
            (other) =>
              other.during !== turn ||
              (other.answer?.number ?? Infinity) < one.line.number ||
              other.line.number >= one.line.number,
          );
          if (!taken && isFor(one, turn) && isAwaiting(state, turn) && alone)
            c.violate("Expected turn.steered: the turn waits for a steer.", line, [turn.start?.line, one.line], {
              also: ["steer:taken-once", "steer:no-later-turn"],
              after: [one.line],
            });
        },
        result(fact) {
          const { line, turn } = fact;
          const said = saidItsSteers(state, fact);
          if (said === true) c.hold();
          if (said !== false) return;
          const own = state.steers
            .filter((one) => !isLater(turn, one) && (one.during ?? turn) === turn)
            .map((one) => one.line);
          c.violate(
            "Expected the output to have the text of each steer that was taken, once.",
            line,
            [turn.start?.line, ...own],
            {
              also: ["steer:answered", "steer:before-result", "steer:in-order"],
              after: [turn.start?.line, ...own],
            },
          );
        },
      };
    },
  },
  {
    id: "steer:before-result",
    level: "MUST",
    text: "`turn.steered` comes before the result of the turn that took the steer.",
    hint: "Reject the steers that are still waiting when the turn ends. Only the turn itself can take one.",
    unseen: "No turn took a steer.",
    scenarios: [UNTAKEN, TAKEN],
    check: (c) => ({
      steerAnswer({ line, steer: one, taken, turn, earlier }) {
        if (!taken || one === undefined || one.whenIdle || earlier !== undefined) return;
        if (turn !== undefined) c.hold();
        else if (!mayBeTaken(c.state, one))
          c.violate("Expected steer_rejected: the turn has ended.", line, [one.line, c.state.ended.at(-1)?.result]);
      },
    }),
  },
  {
    id: "steer:in-order",
    level: "MUST",
    text: "A turn takes its steers in the order in which they came.",
    hint: "Keep them in a queue, and take from its front.",
    unseen: "No turn took two steers.",
    scenarios: [
      {
        steps: [
          awaits(AWAIT, { sleep: 30 }, AWAIT, AWAIT),
          { ...FIRST, wait: "same-write" },
          { ...SECOND, wait: "same-write" },
          THIRD,
        ],
      },
    ],
    check: (c) => ({
      steerAnswer({ line, steer: one, turn }) {
        const before = turn?.taken?.at(-2);
        if (one === undefined || before === undefined || turn?.taken?.at(-1) !== one || one.answer !== line) return;
        // The first copy of a steer may have been lost with its connection.
        const sentLast = c.state.steers.findLast(({ id }) => id === one.id) ?? one;
        if (before.line.number < sentLast.line.number) c.hold();
        else
          c.violate("Expected this steer to be taken before the later one.", line, [
            one.line,
            before.line,
            before.answer,
          ]);
      },
    }),
  },
  {
    id: "steer:taken-once",
    level: "MUST",
    text: "A steer that comes again during the same turn, with the same `message_id`, is taken once.",
    hint: "Keep the ids of the turn's steers until it ends, those that it has taken too, and drop a repeat.",
    needsScripts: true,
    unseen: `No turn was seen to say a steer that had come twice. ${NEEDS_AWAIT}`,
    scenarios: [{ steps: [awaits(AWAIT, AWAIT), FIRST, { ...FIRST, again: true }, SECOND] }],
    check: (c) => ({
      // steer:reaches-turn compares the output. What it finds after a repeated steer is blamed on this rule.
      steer({ steer: one }) {
        if (one.repeat) c.addSuspect(one.line);
      },
      result(fact) {
        const { turn } = fact;
        const last = turn.taken?.at(-1)?.line.number ?? 0;
        const repeated = c.state.steers.some((one) => one.repeat && one.during === turn && one.line.number < last);
        if (repeated && saidItsSteers(c.state, fact)) c.hold();
      },
    }),
  },
  {
    id: "steer:idle-rejected",
    level: "MUST",
    text: "A worker rejects a steer that finds no turn running, with `steer_rejected`.",
    hint: "Keep the queue in the turn and not in the worker, and reject at once when there is no turn.",
    unseen: "No steer found the worker idle.",
    scenarios: [{ steps: [FIRST, SAY, SECOND] }],
    check: (c) => ({
      steer({ steer: one }) {
        if (one.whenIdle) c.addSuspect(one.line);
      },
      steerAnswer({ line, steer: one, taken, turn, earlier }) {
        // The turn of a launch task may not have been acknowledged yet.
        if (!one?.whenIdle || earlier !== undefined || (turn !== undefined && turn === c.state.launchTask)) return;
        if (taken) c.violate("Expected steer_rejected: no turn was running.", line, [one.line]);
        else c.hold();
      },
    }),
  },
  {
    id: "steer:fenced",
    level: "MUST",
    text: "A worker rejects a steer whose `turn_id` is not that of the running turn.",
    hint: "Compare the envelope's turn_id, when it has one, with the running turn's before you queue the text.",
    needsScripts: true,
    unseen: "No steer named an earlier turn while a later one ran.",
    scenarios: [{ steps: [SAY, awaits(AWAIT), { ...FIRST, turn: "stale" }, SECOND] }],
    check: (c) => ({
      steer({ steer: one }) {
        if (namesAnother(one, one.during)) c.addSuspect(one.line);
      },
      steerAnswer({ line, steer: one, taken, turn }) {
        if (one === undefined || !namesAnother(one, turn) || turn === undefined || isLater(turn, one)) return;
        if (taken) c.violate("Expected steer_rejected: the steer names another turn.", line, [turn.opened, one.line]);
        else if (one.during === turn) c.hold();
      },
    }),
  },
  {
    id: "steer:no-later-turn",
    level: "MUST",
    text: "A steer never reaches a turn that was started after it, and a rejected one has had no effect.",
    hint: "Give each turn a queue of its own, and empty it when you reject what is left.",
    needsScripts: true,
    unseen: `No turn was seen to say only its own steers after one had been rejected. ${NEEDS_AWAIT}`,
    scenarios: [{ steps: [...UNTAKEN.steps, SECOND, awaits(AWAIT), THIRD] }],
    check(c) {
      const { state } = c;
      const followsLeftover = (turn: Turn): boolean =>
        state.steers.some((one) => isLater(turn, one) && !state.ended.some(({ taken }) => taken?.includes(one)));
      return {
        admitted({ turn }) {
          if (turn.start !== undefined && steeredScript(state, turn) !== undefined && followsLeftover(turn))
            c.addSuspect(turn.start.line);
        },
        steerAnswer({ line, steer: one, taken, turn, earlier }) {
          if (!taken || one === undefined || turn === undefined || !isLater(turn, one)) return;
          c.violate(
            "Expected this turn not to take a steer from before its start.",
            line,
            [one.line, turn.start?.line],
            {
              // A steer that never had an answer may only have been left waiting.
              also: earlier === undefined ? ["steer:answered", "steer:idle-rejected"] : [],
            },
          );
        },
        result(fact) {
          if (followsLeftover(fact.turn) && saidItsSteers(state, fact)) c.hold();
        },
      };
    },
  },
);
