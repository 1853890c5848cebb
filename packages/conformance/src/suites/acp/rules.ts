import type { Checker, Rule } from "../../engine/rule.js";
import type { Conversation, WireFacts } from "./conversation.js";
import { otherSide, type Sender } from "./messages.js";
import { methodOf, schemaFault } from "./schema.js";
import { jsonRpcUrl, specUrl } from "./spec.js";

type WireChecker = Pick<Checker<{ readonly conversation: Conversation }, never>, "state" | "hold" | "violate">;
type WireRule = Omit<Rule<WireChecker, WireFacts, never>, "side">;

/** The rules on framing and JSON-RPC, which bind both sides alike. Their ids begin with `area`. */
export function wireRules(sender: Sender, area: string): WireRule[] {
  const peer = otherSide(sender);
  const stream = sender === "agent" ? "standard output" : "the agent's standard input";
  const subject = sender === "agent" ? "An agent" : "A client";
  const silent = `The ${sender} wrote no message.`;
  return [
    {
      id: `${area}:json`,
      level: "MUST",
      text: `${subject} writes nothing to ${stream} but messages: each is JSON in UTF-8, on one line that ends with LF.`,
      hint: "Send logs and banners to standard error, and don't indent the JSON.",
      spec: specUrl("transports#stdio"),
      unseen: silent,
      scenarios: [],
      check: (checker) => ({
        line({ from, line, record, parsed }) {
          // ACP sets no limit on a line, and a process that is killed may have written half of one.
          if (from !== sender || record.fault === "too-long" || (record.unterminated && parsed === undefined)) return;
          if (record.fault === "not-utf8") checker.violate("Expected UTF-8.", line);
          else if (parsed === undefined) checker.violate("Expected one JSON value on the line.", line);
          else if (record.unterminated) checker.violate("Expected an LF after the message.", line);
          else checker.hold();
        },
      }),
    },
    {
      id: `${area}:jsonrpc`,
      level: "MUST",
      text: "Each message is a request, a notification or a response of JSON-RPC 2.0. Only version 2 of ACP has batches.",
      hint: 'Put `"jsonrpc": "2.0"` in every message, and either `result` or `error` in a response.',
      spec: specUrl("transports#stdio"),
      unseen: silent,
      scenarios: [],
      check: (checker) => ({
        line({ from, line, parsed }) {
          if (from !== sender || parsed === undefined) return;
          const { version, wroteGarbage } = checker.state.conversation;
          const answers = wroteGarbage.has(peer) && parsed.messages.every(({ kind }) => kind === "response");
          if (parsed.flaw !== undefined) checker.violate(`This is not JSON-RPC 2.0: ${parsed.flaw}.`, line);
          else if (parsed.batch && version === 1 && !answers)
            checker.violate("Expected one message, because version 1 has no batches.", line);
          else checker.hold();
        },
      }),
    },
    {
      id: `${area}:response-id`,
      level: "MUST",
      text: "A response has the id of a request that is still open. No request is answered twice, and no notification at all.",
      hint: "Send the request's id back unchanged, with its type, and respond from one place in the code.",
      spec: jsonRpcUrl("response_object"),
      unseen: `The ${sender} sent no response.`,
      scenarios: [],
      check: (checker) => ({
        response({ from, line, call, message }) {
          if (from !== sender) return;
          const { initialize, wroteGarbage } = checker.state.conversation;
          const aboutGarbage = message.id === null && message.error !== undefined && wroteGarbage.has(peer);
          if (call !== undefined) checker.hold();
          // A recording that begins after the handshake may have missed the request.
          else if (!aboutGarbage && initialize !== undefined)
            checker.violate("Expected the id of a request that has no response yet.", line, [], {
              also: [`${area}:jsonrpc`],
            });
        },
      }),
    },
    {
      id: `${area}:schema`,
      level: "MUST",
      text: "The params and the result of each method fit the official schema of the agreed version, or its unstable one.",
      hint: "Compare the field that the report names with the schema. Put fields of your own under `_meta`.",
      spec: specUrl("schema"),
      unseen: silent,
      scenarios: [],
      check(checker) {
        const judge = (method: string, part: "params" | "result", value: unknown, fact: Judged): void => {
          const { version } = checker.state.conversation;
          if (fact.from !== sender || methodOf(version, method) === undefined) return;
          const fault = schemaFault(version, method, part, value);
          if (fault === undefined) checker.hold();
          else checker.violate(`In ${method} of version ${version}, ${fault}.`, fact.line, [fact.call?.line]);
        };
        return {
          request: (fact) => judge(fact.call.method, "params", fact.message.params, fact),
          notification: (fact) => judge(fact.method, "params", fact.message.params, fact),
          response(fact) {
            const { call, message } = fact;
            if (call !== undefined && message.error === undefined && message.result !== undefined)
              judge(call.method, "result", message.result, fact);
          },
        };
      },
    },
    {
      id: `${area}:known-method`,
      // A draft of ACP that is newer than the installed schemas may have more methods.
      level: "SHOULD",
      text: `${subject} calls only the methods that ACP gives the ${peer}, each as the request or the notification that it is, and custom methods whose names begin with \`_\`.`,
      hint: "Begin the name of a custom method with `_`. Give a request an id, and a notification none. If a newer draft of ACP has the method, update `@agentclientprotocol/sdk`.",
      spec: specUrl("extensibility#extension-methods"),
      unseen: `The ${sender} called no method.`,
      scenarios: [],
      check(checker) {
        const judge = (name: string, kind: "request" | "notification", { from, line }: Judged): void => {
          if (from !== sender) return;
          const { version } = checker.state.conversation;
          const method = name.startsWith("_") ? { receiver: peer, kind } : methodOf(version, name);
          if (method === undefined || method.receiver === sender)
            checker.violate(`Expected a method that the ${peer} has in version ${version}, or a custom one.`, line);
          else if (method.kind !== kind) checker.violate(`Expected ${name} to be sent as a ${method.kind}.`, line);
          else checker.hold();
        };
        return {
          request: (fact) => judge(fact.call.method, "request", fact),
          notification: (fact) => judge(fact.method, "notification", fact),
        };
      },
    },
  ];
}

type Judged = Pick<WireFacts["response"], "from" | "line"> & Partial<Pick<WireFacts["response"], "call">>;
