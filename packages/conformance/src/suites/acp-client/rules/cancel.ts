import { fieldsOf } from "../../../base/json.js";
import type { Handlers } from "../../../engine/dispatcher.js";
import type { Line } from "../../../engine/evidence.js";
import type { Call } from "../../acp/conversation.js";
import { ERROR_CODES } from "../../acp/messages.js";
import { specUrl } from "../../acp/spec.js";
import type { ClientFacts } from "../tracking/state.js";
import { PERMISSION, selectedKind } from "./requests.js";
import { type ClientChecker, clientRules } from "./rule.js";
import { ASK, SAY } from "./steps.js";

/** A client may not have read a request that the agent wrote less than this long before the cancel. */
const CROSSING_MS = 500;

export const CANCEL_RULES = clientRules(
  {
    id: "acp-client-cancel:pending-permission",
    level: "MUST",
    text: "A client that cancels a turn answers each pending request for permission with the outcome `cancelled`.",
    hint: "Keep a list of the open requests for permission, and answer them all when you send `session/cancel`.",
    spec: specUrl("prompt-turn#cancellation"),
    needs: "a client that waits for its user to give permission, and cancels on SIGINT",
    unseen: "The client never canceled while a request for permission was pending.",
    scenarios: [{ steps: [ASK] }],
    check: (checker) =>
      watchPermissions(checker, true, (call) =>
        fieldsOf(call.response?.result.outcome).outcome === "cancelled" ? undefined : "Expected the outcome cancelled.",
      ),
  },
  {
    id: "acp-client-cancel:crossing-permission",
    level: "SHOULD",
    text: "Our advice: a client also answers a request for permission that crosses its cancel, and doesn't allow the call.",
    hint: "Remember that the turn is canceled until the agent has answered the prompt, and answer `cancelled` until then.",
    spec: specUrl("tool-calls#requesting-permission"),
    needs: "a client that cancels on SIGINT",
    unseen: "The client never canceled a turn and waited for its end.",
    scenarios: [{ steps: [SAY, { do: "interrupt-and-ask" }] }],
    check: (checker) =>
      watchPermissions(checker, false, (call) =>
        selectedKind(call)?.startsWith("allow")
          ? "The client allowed a call in a turn that it has canceled."
          : undefined,
      ),
  },
);

/** Judges the answers to those requests of a canceled turn that were `pending` at the cancel, or to the others. */
function watchPermissions(
  checker: ClientChecker,
  pending: boolean,
  faultOf: (answered: Call) => string | undefined,
): Handlers<ClientFacts> {
  const { state } = checker;
  const watched = new Map<Call, Line>();
  const withdrawn = new WeakSet<Call>();
  const watch = (call: Call, cancel: Line, from: Line): void => {
    if (call.method !== PERMISSION || cancel.record.at - call.line.record.at >= CROSSING_MS !== pending) return;
    watched.set(call, cancel);
    checker.expect({
      from,
      expected: "the outcome cancelled for the request for permission",
      context: [call.line, cancel],
      met: () => call.response !== undefined,
      proves: () => false,
      waived: () => !state.connected,
    });
  };
  return {
    notification({ from, method, params, line }) {
      for (const call of method.includes("cancel") ? state.conversation.open("agent") : []) {
        if (from === "agent" && call.id === params.requestId) withdrawn.add(call);
        else if (state.cancels.get(call.params.sessionId) === line) watch(call, line, line);
      }
    },
    request({ from, call, line }) {
      const cancel = state.cancels.get(call.params.sessionId);
      if (from === "agent" && cancel !== undefined) watch(call, cancel, line);
    },
    response({ call, line, message }) {
      const cancel = call && watched.get(call);
      if (call === undefined || cancel === undefined) return;
      watched.delete(call);
      if (withdrawn.has(call) && message.error?.code === ERROR_CODES.requestCancelled) return;
      const fault = faultOf(call);
      if (fault === undefined) checker.hold();
      else checker.violate(fault, line, [call.line, cancel]);
    },
  };
}
