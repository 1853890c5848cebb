import { fieldsOf } from "../../../base/json.js";
import type { Call } from "../../acp/conversation.js";
import { ERROR_CODES } from "../../acp/messages.js";
import { jsonRpcUrl, specUrl } from "../../acp/spec.js";
import type { ClientState } from "../tracking/state.js";
import { clientRules } from "./rule.js";
import { ASK, PING } from "./steps.js";

export const PERMISSION = "session/request_permission";
const ANSWERED = "acp-client-request:answered";
export const AWAITED = "acp-client-turn:awaited";

/** In a recording, any other request may be waiting for the user, or for a command to end. */
const NEVER_WAITING = ["terminal/output", "terminal/kill", "terminal/release"];

/** Whether the client has no good reason to leave this request open. In a check, no user is there to be asked. */
function isDue({ method }: Call, { live }: ClientState): boolean {
  return live ? method !== PERMISSION : NEVER_WAITING.includes(method);
}

/** The kind of the option that an answer to a request for permission has selected, if it is one of those offered. */
export function selectedKind({ params: { options }, response }: Call): string | undefined {
  const { optionId } = fieldsOf(response?.result.outcome);
  const option = (Array.isArray(options) ? options : []).map(fieldsOf).find((each) => each.optionId === optionId);
  return option && String(option.kind);
}

export const REQUEST_RULES = clientRules(
  {
    id: ANSWERED,
    level: "MUST",
    text: "A client answers every request of the agent, also one whose method it doesn't have. Only a request for permission may wait for the user.",
    hint: "Answer an unknown method with an error. A message with a `method` is never a response, even if its id is 0 or that of a request of yours.",
    spec: jsonRpcUrl("response_object"),
    unseen: "The agent sent no request.",
    // The agent's ids are its own, so some are the same as that of the client's open prompt.
    scenarios: [{ steps: [PING, PING, PING, PING, PING, { ...PING, id: "a" }] }],
    check(checker) {
      const { state } = checker;
      return {
        request({ from, call, line }) {
          if (from !== "agent") return;
          checker.expect({
            from: line,
            expected: "an answer to this request",
            limitMs: call.method.startsWith("terminal/") ? 2 * state.timeoutMs : undefined,
            met: () => call.response !== undefined,
            waived: () => call.response === undefined && !state.connected,
            blocked: () => !isDue(call, state),
          });
        },
        left({ line }) {
          const open = state.conversation.open("agent").find((call) => isDue(call, state));
          if (open === undefined || !state.live || state.interrupted || state.cancels.size > 0) return;
          const blame = { also: [AWAITED], afterHurdle: true };
          checker.violate("The client ended the connection in place of answering.", line, [open.line], blame);
        },
      };
    },
  },
  {
    id: "acp-client-request:unknown-method",
    level: "SHOULD",
    text: "A client answers a custom request that it doesn't know with the error -32601.",
    hint: 'Send `{"code": -32601, "message": "Method not found"}` as the error.',
    spec: specUrl("extensibility#custom-requests"),
    unseen: "The client answered no request for a method that it can't have.",
    scenarios: [{ steps: [PING] }],
    check: (checker) => ({
      response({ call, line, message }) {
        if (call?.from !== "agent" || call.method !== PING.request) return;
        if (message.error?.code === ERROR_CODES.methodNotFound) checker.hold();
        else checker.violate("Expected the error -32601.", line, [call.line]);
      },
    }),
  },
  {
    id: "acp-client-request:permission",
    level: "SHOULD",
    text: "A client has `session/request_permission`, which is a baseline method, and selects only an option that the agent has offered.",
    hint: "Choose an option by its `kind`, and answer with its `optionId`. A client that allows nothing selects an option that rejects.",
    spec: specUrl("tool-calls#requesting-permission"),
    needs: "a client that answers a request for permission without a user, or cancels on SIGINT",
    unseen: "The client answered no request for permission.",
    scenarios: [{ steps: [ASK] }],
    check: (checker) => ({
      response({ call, line, message }) {
        if (call?.from !== "agent" || call.method !== PERMISSION) return;
        const { outcome } = fieldsOf(call.response?.result.outcome);
        if (message.error?.code === ERROR_CODES.methodNotFound)
          checker.violate("Expected an outcome, because every client has this method.", line, [call.line]);
        else if (outcome === "selected" && selectedKind(call) === undefined)
          checker.violate("Expected the optionId of one of the options.", line, [call.line], {
            also: ["acp-client-wire:schema"],
          });
        else if (outcome !== undefined) checker.hold();
      },
    }),
  },
);
