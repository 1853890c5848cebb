import { isCount, validate } from "@turnwire/protocol";
import { textOf } from "../../judge/facts.js";
import { type Line, pushBounded } from "../../judge/state.js";
import { type Checker, workerRules } from "../rule.js";
import { CANCEL, HOLD, ONE_TURN, SAY } from "../steps.js";

/** Debts for commands whose answers name them by `command_id`. */
function answersById(
  c: Checker,
  expected: string,
): { owe(from: Line, id: string, command?: Line): void; pay(id: unknown): void } {
  const owed: { id: string; paid: boolean }[] = [];
  return {
    owe(from, id, command) {
      const entry = { id, paid: false };
      pushBounded(owed, entry);
      const moot = (): boolean => !owed.includes(entry);
      c.expect({ from, expected, context: [c.state.ready, command], met: () => entry.paid, moot });
    },
    pay(id) {
      for (const entry of owed) entry.paid ||= entry.id === id;
    },
  };
}

export const capabilityRules = workerRules(
  {
    id: "dedupe:answered",
    level: "MUST",
    capability: "dedupe",
    text: "A worker that lists `dedupe` answers a duplicate `turn.start` with `turn.duplicate`.",
    hint: "Send turn.duplicate with the command_id and its turn_id, or take dedupe out of agent.ready.",
    unseen: "The host sent no turn.start twice.",
    scenarios: [{ steps: [SAY, { do: "resend" }] }],
    check(c) {
      const answers = answersById(c, "turn.duplicate for this duplicate");
      return {
        duplicate({ line, commandId }) {
          if (c.state.capabilities.includes("dedupe")) answers.owe(line, commandId);
        },
        event({ type, payload }) {
          if (type === "turn.duplicate") answers.pay(payload.command_id);
        },
      };
    },
  },
  {
    id: "replay:numbered",
    level: "MUST",
    capability: "replay",
    text: "A worker that lists `replay` gives each event a `seq`, and leaves no gap.",
    hint: "Number the events where they are written, or take replay out of agent.ready.",
    unseen: "The worker sent nothing after agent.ready.",
    scenarios: [ONE_TURN],
    check(c) {
      let highest: number | undefined;
      return {
        message({ line, envelope: { seq }, silentSince }) {
          if (c.state.capabilities.includes("replay")) {
            // An event that is sent again has the number that it had.
            if (isCount(seq) && (highest === undefined || seq <= highest + 1)) c.hold();
            else
              c.violate(
                `Expected ${highest === undefined ? "a seq" : `the seq ${highest + 1}`} in the envelope.`,
                line,
                [silentSince],
              );
          }
          if (isCount(seq)) highest = Math.max(highest ?? 0, seq);
        },
      };
    },
  },
  {
    id: "steer:answered",
    level: "MUST",
    capability: "steer",
    text: "A worker that lists `steer` answers each `turn.steer` with `turn.steered`, or with a `steer_rejected` error once no turn is left to take it.",
    hint: "Answer with the steer's message_id as command_id, at the latest when the turn ends. Or take steer out of agent.ready.",
    unseen: "The host sent no turn.steer.",
    scenarios: [{ steps: [HOLD, { do: "send", type: "turn.steer", payload: { text: "shorter" } }, CANCEL] }],
    check(c) {
      const answers = answersById(c, "turn.steered or steer_rejected for the turn.steer");
      // A turn takes a steer when it suits it, so the answer is due only once no turn is running.
      let waiting: { line: Line; id: string }[] = [];
      const makeDue = (from?: Line): void => {
        for (const { line, id } of waiting.splice(0)) answers.owe(from ?? line, id, line);
      };
      return {
        command({ line, decoded }) {
          if (
            decoded.kind !== "message" ||
            decoded.message.type !== "turn.steer" ||
            !c.state.capabilities.includes("steer")
          )
            return;
          const id = textOf(decoded.message.message_id);
          if (id !== undefined && validate("turn.steer", decoded.message.payload).ok)
            pushBounded(waiting, { line, id });
          if (c.state.open.length + c.state.pending.length === 0) makeDue();
        },
        result: ({ line }) => makeDue(line),
        event({ type, payload }) {
          if (type !== "turn.steered" && (type !== "error" || payload.code !== "steer_rejected")) return;
          if (waiting.some(({ id }) => id === payload.command_id)) c.hold();
          waiting = waiting.filter(({ id }) => id !== payload.command_id);
          answers.pay(payload.command_id);
        },
      };
    },
  },
);
