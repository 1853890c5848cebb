import { describe, expect, test } from "vitest";
import { FactDispatcher } from "../../../src/engine/dispatcher.js";
import { Ledger } from "../../../src/engine/ledger.js";
import { Conversation } from "../../../src/suites/acp/conversation.js";
import { failure, notification, request, result } from "../../../src/suites/acp/messages.js";
import { wireRules } from "../../../src/suites/acp/rules.js";
import { ACP } from "../../../src/suites/acp/wire.js";

const client = (line, more = {}) => ({ from: "client", at: 0, line, ...more });
const agent = (line, more = {}) => ({ from: "agent", at: 0, line, ...more });
const info = { name: "a", version: "1" };
const handshake = (protocolVersion) => [
  client(request(0, "initialize", { protocolVersion, info })),
  agent(result(0, { protocolVersion, info })),
];
const update = (fields) => agent(notification("session/update", { sessionId: "s", update: fields }));
const chunk = { sessionUpdate: "agent_message_chunk", content: { type: "text", text: "a secret" } };
const prompt = client(request(1, "session/prompt", { sessionId: "s", prompt: [chunk.content] }));

function faults(sender, records) {
  const facts = new FactDispatcher();
  const ledger = new Ledger({ timeoutMs: 1, conversation: new Conversation(1, facts.emit) });
  for (const rule of wireRules(sender, "wire")) facts.add(rule.check(ledger.checkerFor(rule)));
  for (const [number, record] of records.entries()) ledger.state.conversation.push({ number, record }, record);
  return [...ledger.findings.blame().violated].map(([id, { detail }]) => `${id} ${detail}`);
}

describe.each([
  ["as written", (record) => record],
  ["redacted", ACP.redact],
])("an agent's lines, %s", (_, prepare) => {
  test.each([
    ["a whole turn", 1, [prompt, update(chunk), agent(result(1, { stopReason: "end_turn" }))]],
    ["null for an empty result", 1, [client(request(1, "session/load", {})), agent(result(1, null))]],
    ["an error about garbage", 1, [client("{"), agent(failure(null, -32700, "Parse error"))]],
    ["a custom method", 1, [agent(request("a", "_mine", {}))]],
    ["half a line from a killed process", 1, [agent('{"jsonrpc"', { unterminated: true })]],
    ["a batch in version 2", 2, [agent(`[${update({ ...chunk, messageId: "m" }).line}]`)]],
  ])("may be %s", (_, version, records) => {
    expect(faults("agent", [...handshake(version), ...records].map(prepare))).toEqual([]);
  });

  test.each([
    [1, [agent("Starting")], "wire:json"],
    [1, [agent("")], "wire:json"],
    [1, [agent("1,2")], "wire:json"],
    [1, [agent('1],"":[2')], "wire:json"],
    [1, [agent(update(chunk).line, { fault: "not-utf8" })], "wire:json"],
    [1, [prompt, agent('{"id":1,"result":{"stopReason":"end_turn"}}')], "wire:jsonrpc"],
    [1, [prompt, agent('{"jsonrpc":"2.0","id":1,"error":"no"}')], "wire:jsonrpc"],
    [1, [agent(`[${update(chunk).line}]`)], "wire:jsonrpc"],
    [1, [prompt, agent(result("1", { stopReason: "end_turn" }))], "wire:response-id"],
    [1, [agent(result(0, {}))], "wire:response-id"],
    [1, [agent(failure(null, -32601, "No such method"))], "wire:response-id"],
    [1, [prompt, agent(result(1, { stopReason: "done" }))], "result.stopReason is none of the values"],
    [1, [update({ sessionUpdate: "tool_call", toolCallId: "t" })], "params.update.title is missing"],
    [1, [update({ ...chunk, content: { type: "text", text: 1 } })], "params.update.content.text must be string"],
    [1, [update({ sessionUpdate: "news", type: "a" })], "params.update.sessionUpdate is none of the values"],
    [2, [update(chunk)], "params.update.messageId is missing"],
    [1, [agent(notification("mine", {}))], "wire:known-method"],
    [1, [agent(notification("session/cancel", { sessionId: "s" }))], "wire:known-method"],
    [1, [agent(request(1, "session/update", { sessionId: "s", update: chunk }))], "sent as a notification"],
    [2, [agent(request(1, "fs/read_text_file", { sessionId: "s", path: "/a" }))], "wire:known-method"],
  ])("in version %i, %j break a rule", (version, records, fault) => {
    const all = [...handshake(version), ...records].map(prepare);
    expect(faults("agent", all)).toEqual([expect.stringContaining(fault)]);
  });
});

test("each side is blamed only for its own lines", () => {
  const records = [...handshake(1), client(request(1, "session/new", { mcpServers: [] }))];
  expect(faults("agent", records)).toEqual([]);
  expect(faults("client", records)).toEqual(["wire:schema In session/new of version 1, params.cwd is missing."]);
});

test("redaction hides the user's text, also under a key that is the protocol's own elsewhere", () => {
  const call = update({ sessionUpdate: "tool_call", title: "a secret", rawInput: { id: "a secret", secret: 1 } });
  for (const record of [prompt, call, agent("a secret")]) expect(ACP.redact(record).line).not.toContain("secret");
});

test("an exchange is described by its methods and kinds of update", () => {
  const records = [prompt, update(chunk), agent(failure(1, -32603, "No")), { from: "os", event: "exit", code: 1 }];
  const steps = ACP.describe({ id: "a:b", exchange: records.map((record) => ({ line_number: 1, record })) });
  expect(steps.map(({ actor, label }) => `${ACP.partyNames[actor]}: ${label}`)).toEqual([
    "client: session/prompt #1",
    "agent: session/update agent_message_chunk",
    "agent: error #1",
    "agent: exits with 1",
  ]);
});
