import { fieldsOf } from "../../../base/json.js";
import { specUrl } from "../../acp/spec.js";
import { decisionOn, isHeldUp, type Turn } from "../tracking/state.js";
import { tagsIn } from "../tracking/tags.js";
import { PROMPT, prompt, rules, scenarios, VERSION_2 } from "./rule.js";

/** Whether this is one of the kit's turns, in which nothing has given the agent a reason to stop early. */
export function isUndisturbed({ tag, cancel, modelRequests, permissions }: Turn): boolean {
  return (
    tag !== undefined &&
    cancel === undefined &&
    !modelRequests.some(({ act }) => act === "fail" || act === "refuse" || act === "token-limit") &&
    permissions.every((call) => decisionOn(call) === "allowed")
  );
}

function hasBlock({ call }: Turn, ...types: string[]): boolean {
  return [call.params.prompt].flat().some((block) => types.includes(String(fieldsOf(block).type)));
}

export const PROMPT_RULES = rules(
  {
    id: "acp-prompt:ends",
    level: "MUST",
    text: "Once its model has finished, an agent ends the turn: with a stop reason in the response, or in version 2 with the state `idle`.",
    hint: "End the turn on every path, also after a tool call, a rejected permission or an error of the model.",
    spec: specUrl("prompt-turn#4-check-for-completion"),
    unseen: "No turn ended by itself.",
    scenarios: scenarios([PROMPT, PROMPT]),
    check: (checker) => ({
      prompt({ turn }) {
        // A real model may take any time.
        if (turn.tag === undefined) return;
        checker.expect({
          from: turn.call.line,
          expected: "the turn to go on or to end",
          target: turn,
          context: () => [turn.modelRequests.at(-1)?.line],
          since: () => turn.unblockedAt,
          blocked: () => isHeldUp(turn),
          waived: () => turn.cancel !== undefined,
          met: () => turn.end !== undefined,
          proves: () => false,
        });
      },
      turnEnd({ turn, end }) {
        if (end.stopReason !== "error") {
          if (turn.cancel === undefined) checker.hold();
        } else if (checker.state.seesModel && isUndisturbed(turn)) {
          const detail = "Expected a stop reason, but the turn failed, although its model did not.";
          checker.violate(detail, end.line, [turn.call.line], { target: turn });
        }
      },
    }),
  },
  {
    id: "acp-prompt:lifecycle",
    level: "MUST",
    capability: VERSION_2,
    text: "In version 2, an agent reports the user's message under the `messageId` of its response, and the state `running` before `idle`.",
    hint: "Send `user_message` when you add the prompt to the conversation, and `state_update` when the work starts.",
    spec: specUrl("prompt-lifecycle#2-prompt-accepted", 2),
    unseen: "No turn of version 2 ended.",
    scenarios: scenarios([PROMPT]),
    check(checker) {
      const echoed = new WeakMap<object, Set<unknown>>();
      return {
        prompt({ turn }) {
          if (checker.state.conversation.version === 1 || turn.tag === undefined) return;
          const ids = new Set<unknown>();
          echoed.set(turn.session, ids);
          const { call } = turn;
          checker.expect({
            from: call.line,
            expected: "a user_message update with the messageId of the response",
            aside: true,
            also: ["acp-wire:schema"],
            context: () => [call.response?.line],
            since: () => call.response?.line.record.at ?? 0,
            blocked: () => call.response === undefined,
            waived: () => call.response?.error !== undefined || echoed.get(turn.session) !== ids,
            met: () => call.response !== undefined && ids.has(call.response.result.messageId),
          });
        },
        update({ session, update }) {
          if (session && String(update.sessionUpdate).startsWith("user_message"))
            echoed.get(session)?.add(update.messageId);
        },
        turnEnd({ turn, end }) {
          const worked = end.stopReason === "end_turn" && isUndisturbed(turn);
          if (checker.state.conversation.version === 2 && worked && !turn.reportedWork)
            checker.violate("Expected the state running before idle.", end.line, [turn.call.line]);
        },
      };
    },
  },
  {
    id: "acp-prompt:output",
    level: "SHOULD",
    needsModel: true,
    text: "An agent reports its model's text, once, before it ends the turn.",
    hint: "Wait until the last update has been written before you end the turn. Don't repeat streamed text as a whole.",
    spec: specUrl("prompt-turn#3-agent-reports-output"),
    unseen: "The model finished no answer.",
    scenarios: scenarios([PROMPT]),
    check: (checker) => ({
      turnEnd({ turn, end }) {
        const answers = turn.modelRequests.filter(({ act }) => act === "answer");
        if (!isUndisturbed(turn) || answers.length === 0 || end.stopReason !== "end_turn") return;
        const times = tagsIn("answer", String(turn.text)).filter((tag) => tag === turn.tag).length;
        if (times >= 1 && times <= answers.length) return checker.hold();
        const detail = `Expected the model's text once before the turn ended, but it came ${times} times.`;
        const also = checker.state.sessions.size > 1 ? ["acp-session:separate", "acp-session:unique-id"] : [];
        checker.violate(detail, end.line, [turn.call.line, answers[0]?.line], { also });
      },
    }),
  },
  {
    id: "acp-prompt:resource-link",
    level: "MUST",
    text: "An agent accepts a prompt that has a `resource_link` block beside its text.",
    hint: "Every agent supports `text` and `resource_link`. It is enough to pass the link's URI on to the model.",
    spec: specUrl("initialization#prompt-capabilities"),
    unseen: "No turn with a resource link ended.",
    scenarios: scenarios([prompt({ content: "resource_link" })]),
    check: (checker) => ({
      prompt({ turn }) {
        if (hasBlock(turn, "resource_link")) checker.holdIfHandled(turn);
      },
    }),
  },
  {
    id: "acp-prompt:advertised-content",
    level: "SHOULD",
    capability: "promptCapabilities",
    text: "An agent that advertises `image` or `embeddedContext` accepts a prompt with such a block.",
    hint: "Handle the block, or stop advertising it.",
    spec: specUrl("initialization#prompt-capabilities"),
    unseen: "The agent advertises neither, or no turn with such a block ended.",
    scenarios: scenarios([prompt({ content: "image" }), prompt({ content: "resource" })]),
    check: (checker) => ({
      prompt({ turn }) {
        if (hasBlock(turn, "image", "resource")) checker.holdIfHandled(turn);
      },
    }),
  },
  {
    id: "acp-prompt:tool-reported",
    level: "SHOULD",
    needsModel: true,
    text: "An agent reports a tool call that its model makes, and the final status when the tool has finished.",
    hint: "Send a tool call before the tool runs, and an update with `completed` or `failed` after it.",
    spec: specUrl("prompt-turn#5-tool-invocation-and-status-reporting"),
    unseen: "No shell command ran to its end.",
    scenarios: scenarios([prompt({ model: "command" })]),
    check: (checker) => ({
      turnEnd({ turn, end }) {
        const { command, toolCalls, modelRequests } = turn;
        // The output of the command has reached the model only if the agent has seen the command end.
        const finished = modelRequests[0]?.act === "command" && modelRequests.at(-1)?.in_session_folder !== undefined;
        if (!isUndisturbed(turn) || !finished || end.stopReason !== "end_turn") return;
        if ([...toolCalls.values()].some((status) => status === "completed" || status === "failed")) checker.hold();
        else {
          const missing = toolCalls.size === 0 ? "a tool call" : "the tool call's final status";
          checker.violate(`Expected ${missing} before the turn ended.`, end.line, [command?.line]);
        }
      },
    }),
  },
);
