import { ERROR_CODES } from "../../acp/messages.js";
import { methodOf } from "../../acp/schema.js";
import { jsonRpcUrl, specUrl } from "../../acp/spec.js";
import { PROMPT, prompt, rules, scenarios } from "./rule.js";

/** The names that the kit makes up. An agent may well have other custom methods. */
export const UNKNOWN_REQUEST = "_turnwire/unknown_request";
export const UNKNOWN_NOTIFICATION = "_turnwire/unknown_notification";
export const UNKNOWN_SESSION = "00000000-0000-4000-8000-000000000000";

export const REQUEST_RULES = rules(
  {
    id: "acp-rpc:answered",
    level: "MUST",
    text: "An agent responds to every request, also to one whose method it doesn't know.",
    hint: "Turn every exception in a handler into an error response, and give the dispatcher a default case.",
    spec: jsonRpcUrl("response_object"),
    unseen: "The client sent no request after initialize.",
    scenarios: scenarios([{ do: "unknown-request" }]),
    check: (checker) => ({
      asked({ call }) {
        const { conversation, sessions } = checker.state;
        const turn = sessions.get(call.params.sessionId)?.open.find((open) => open.call === call);
        // A login waits for a person, a prompt for its turn, and a custom method for anything.
        const mayTakeLong =
          turn === undefined
            ? /^auth/.test(call.method) ||
              (call.method !== UNKNOWN_REQUEST && methodOf(conversation.version, call.method) === undefined)
            : conversation.version === 1 || turn.tag === undefined;
        if (call.method === "initialize" || mayTakeLong) return;
        checker.expect({
          from: call.line,
          expected: "a response to this request",
          target: turn ?? "next-turn",
          also: call.method === "session/close" ? ["acp-session:close-cancels"] : [],
          met: () => call.response !== undefined,
        });
      },
    }),
  },
  {
    id: "acp-rpc:unknown-method",
    level: "SHOULD",
    text: "An agent responds to a custom request that it doesn't know with the error -32601, Method not found.",
    hint: "Use the code -32601, so that a client can tell a missing feature from a failure.",
    spec: specUrl("extensibility#custom-requests"),
    unseen: "The client sent no unknown request.",
    scenarios: scenarios([{ do: "unknown-request" }]),
    check: (checker) => ({
      answered({ call, line, error }) {
        if (call.method !== UNKNOWN_REQUEST) return;
        if (error?.code === ERROR_CODES.methodNotFound) checker.hold();
        else checker.violate("Expected the error -32601.", line, [call.line], { also: ["acp-wire:jsonrpc"] });
      },
    }),
  },
  {
    id: "acp-rpc:unknown-notification",
    level: "SHOULD",
    text: "An agent ignores a custom notification that it doesn't know.",
    hint: "Drop it, and read the next line.",
    spec: specUrl("extensibility#custom-notifications"),
    unseen: "No turn followed an unknown notification.",
    scenarios: scenarios([{ do: "unknown-notification" }, PROMPT]),
    check: (checker) => ({
      notification({ from, method }) {
        if (from === "client" && method === UNKNOWN_NOTIFICATION) checker.holdIfHandled("next-turn");
      },
    }),
  },
  {
    id: "acp-rpc:survives-garbage",
    level: "SHOULD",
    text: "Our advice: an agent goes on working after a line that is not JSON.",
    hint: "Catch the parse error for each line. Drop the line, or respond with the error -32700 and the id null.",
    spec: jsonRpcUrl("error_object"),
    unseen: "No turn followed a line that is not JSON.",
    scenarios: scenarios([{ do: "garbage" }, PROMPT]),
    check: (checker) => ({
      line({ from, parsed }) {
        if (from === "client" && parsed === undefined) checker.holdIfHandled("next-turn");
      },
    }),
  },
  {
    id: "acp-rpc:split-lines",
    level: "SHOULD",
    text: "Our advice: an agent reads a message of 1 MiB that arrives in pieces, even if one of them ends inside a character.",
    hint: "Collect bytes up to the LF, with no small limit, and decode them as UTF-8 only then.",
    spec: specUrl("transports#stdio"),
    unseen: "No prompt was sent in pieces.",
    scenarios: scenarios([prompt({ split: true })]),
    check(checker) {
      const isSplit = ({ record }: { record: object }): boolean => "split" in record;
      return {
        prompt({ turn }) {
          if (isSplit(turn.call.line)) checker.holdIfHandled(turn);
        },
        modelRequest({ turn: { call }, request }) {
          if (isSplit(call.line) && request.missing_lines)
            checker.violate("The character that was cut in two did not reach the model.", request.line, [call.line]);
        },
      };
    },
  },
  {
    id: "acp-rpc:unknown-session",
    level: "SHOULD",
    text: "Our advice: an agent responds with an error to a prompt for a session that doesn't exist.",
    hint: "Look the session up first. The error -32002, Resource not found, fits.",
    spec: specUrl("session-setup#session-id"),
    unseen: "The client sent no prompt for an unknown session.",
    scenarios: scenarios([{ do: "unknown-session" }]),
    check: (checker) => ({
      answered({ call, line, error }) {
        if (call.method !== "session/prompt" || call.params.sessionId !== UNKNOWN_SESSION) return;
        if (error !== undefined) checker.hold();
        else checker.violate("Expected an error.", line, [call.line]);
      },
    }),
  },
);
