import type { AcpAgentTrait, AcpClientScenario, AcpClientStep } from "@turnwire/protocol/files";
import fc from "fast-check";
import type { Fields } from "../../../base/json.js";
import { sampleInTurn, weighted } from "../../../engine/arbitraries.js";
import {
  JOINED_LINES,
  LOG_FLOOD,
  LONG_LINE,
  SPLIT_LINES,
  UNKNOWN_NOTIFICATION,
  UNKNOWN_UPDATE,
} from "../rules/reading.js";
import { ASK, CHILD, CRASH, PING, SAY, VARIED_TEXT } from "../rules/steps.js";
import { isOffered } from "./services.js";

type Steps = AcpClientStep[];

const text = (words: string): object => ({ type: "text", text: words });

/** Valid updates that any agent may send, with and without their optional fields. */
const UPDATES = [
  { sessionUpdate: "agent_message_chunk", content: text("") },
  { sessionUpdate: "agent_message_chunk", content: text("a"), messageId: "message-1", _meta: { "example.com/x": 1 } },
  { sessionUpdate: "agent_message_chunk", content: { type: "image", mimeType: "image/png", data: "iVBORw0KGgo=" } },
  { sessionUpdate: "agent_message_chunk", content: { type: "resource_link", name: "a", uri: "file:///a.txt" } },
  { sessionUpdate: "plan", entries: [] },
  { sessionUpdate: "plan", entries: [{ content: "Read", priority: "high", status: "in_progress" }] },
  { sessionUpdate: "tool_call", toolCallId: "call-1", title: "Read" },
  {
    sessionUpdate: "tool_call",
    toolCallId: "call-2",
    title: "Edit",
    content: [{ type: "diff", path: "/a", newText: "" }],
  },
  { sessionUpdate: "available_commands_update", availableCommands: [{ name: "test", description: "Run the tests" }] },
  { sessionUpdate: "session_info_update", title: null },
  { sessionUpdate: "usage_update", used: 10, size: 1000 },
];

const SERVICES = ["read-file", "write-file", "run-command", "limit-output", "kill-command", "release-command"] as const;

const delivered = fc.record({
  step: fc.constantFrom<AcpClientStep>(
    SAY,
    { say: VARIED_TEXT },
    { think: VARIED_TEXT },
    { tool: "Read", args: { path: "a.txt" } },
    ...UPDATES.map((update) => ({ update })),
  ),
  delivery: fc.constantFrom({}, {}, { split: true }, { joined: true }),
});

const ENDINGS = weighted<Steps>(
  [4, fc.constant([])],
  [2, fc.constantFrom("max_tokens", "max_turn_requests", "refusal").map((stop) => [{ stop }])],
  [1, fc.constant([{ fail: "The model is not available." }])],
  [3, fc.constantFrom<Steps>([CRASH], [{ exit: 0 }], [{ ...CRASH, mid_line: true }], [CHILD, CRASH], [CHILD])],
  [2, fc.constantFrom<Steps>([{ do: "interrupt" }], [{ do: "interrupt-and-ask" }])],
);

const TRAITS = weighted<AcpAgentTrait[]>(
  [6, fc.constant([])],
  [1, fc.constantFrom(["slow"], ["ignores-end-of-input"])],
);

/** Generates turns that mix ordinary updates with hurdles, and use only the services that the client has offered. */
export function generateClientScenarios(offer: Fields, seed: number, count: number): Iterable<AcpClientScenario> {
  const services = SERVICES.filter((service) => isOffered(service, offer)).map((service): Steps => [{ do: service }]);
  const hurdles = [SPLIT_LINES, JOINED_LINES, LONG_LINE, UNKNOWN_UPDATE, UNKNOWN_NOTIFICATION, LOG_FLOOD];
  const part = weighted<Steps>(
    [6, delivered.map(({ step, delivery }) => [{ ...step, ...delivery }])],
    [2, fc.constantFrom<Steps>(...hurdles)],
    [3, fc.constantFrom<Steps>([PING], [{ ...PING, id: "0" }], [ASK], [{ ...ASK, split: true }], ...services)],
  );
  const scenario = fc
    .record({ traits: TRAITS, parts: fc.array(part, { minLength: 2, maxLength: 8 }), ending: ENDINGS })
    .map(({ traits, parts, ending }) => ({
      ...(traits.length > 0 && { traits }),
      steps: [...parts.flat(), PING, ...ending],
    }));
  return sampleInTurn([scenario], seed, count);
}
