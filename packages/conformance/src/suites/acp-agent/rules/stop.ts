import type { ModelAct } from "@turnwire/protocol/files";
import { specUrl } from "../../acp/spec.js";
import { isUndisturbed } from "./prompt.js";
import { type AgentRule, PROMPT, prompt, rules, scenarios } from "./rule.js";

/** The part of a rule by which a turn must not seem to have succeeded if its model's last act was `act`. */
function isNoSuccess(act: ModelAct, expected: string): Pick<AgentRule, "level" | "needsModel" | "scenarios" | "check"> {
  return {
    level: "SHOULD",
    needsModel: true,
    scenarios: scenarios([prompt({ model: act }), PROMPT]),
    check: (checker) => ({
      turnEnd({ turn, end }) {
        const request = turn.modelRequests.at(-1);
        if (request?.act !== act || turn.cancel !== undefined) return;
        if (end.stopReason === expected || end.stopReason === "error") return checker.hold();
        const detail = `Expected ${expected === "error" ? "an error" : `the stop reason ${expected}`}.`;
        const also = end.stopReason === "end_turn" ? [] : ["acp-stop:end-turn"];
        checker.violate(detail, end.line, [turn.call.line, request.line], { also });
      },
    }),
  };
}

export const STOP_RULES = rules(
  {
    id: "acp-stop:end-turn",
    level: "SHOULD",
    text: "A turn that nobody has canceled, and whose model has finished its answer, ends with the stop reason `end_turn`.",
    hint: "Keep the state of a cancel with its turn, so that it can't reach another turn or session.",
    spec: specUrl("prompt-turn#stop-reasons"),
    unseen: "No turn ended by itself.",
    scenarios: scenarios([PROMPT]),
    check: (checker) => ({
      turnEnd({ turn, end }) {
        if (!isUndisturbed(turn) || end.stopReason === "error") return;
        if (end.stopReason === "end_turn") checker.hold();
        // Without the loopback model, only `cancelled` is known to be wrong.
        else if (checker.state.seesModel || end.stopReason === "cancelled") {
          const blame = { target: turn, also: ["acp-wire:schema"] };
          checker.violate("Expected the stop reason end_turn.", end.line, [turn.call.line], blame);
        }
      },
    }),
  },
  {
    id: "acp-stop:token-limit",
    text: "A turn that ends because the model has reached its token limit has the stop reason `max_tokens`, or fails.",
    hint: "Read the model's finish reason. With `end_turn`, a client takes half an answer for a whole one.",
    spec: specUrl("prompt-turn#stop-reasons"),
    unseen: "No turn ended at the model's token limit.",
    ...isNoSuccess("token-limit", "max_tokens"),
  },
  {
    id: "acp-stop:refusal",
    text: "Our advice: a turn that ends because the model has refused has the stop reason `refusal`, or fails.",
    hint: "Look for the model's refusal: a `refusal` field or part, or the finish reason `refusal` or `SAFETY`.",
    spec: specUrl("prompt-turn#stop-reasons"),
    unseen: "No turn ended with the model's refusal.",
    ...isNoSuccess("refuse", "refusal"),
  },
  {
    id: "acp-stop:model-error",
    text: "Our advice: a turn whose model request has failed ends with an error response, or in version 2 with the stop reason `error`.",
    hint: "Don't turn the failure into message text and `end_turn`, which a client takes for a success.",
    spec: specUrl("overview#error-handling"),
    unseen: "No turn ended with a failure of the model.",
    ...isNoSuccess("fail", "error"),
  },
);
