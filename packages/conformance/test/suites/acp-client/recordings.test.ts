import { describe, expect, test } from "vitest";
import { failure, notification, request, result } from "../../../src/suites/acp/messages.js";
import { redact } from "../../../src/suites/acp/redact.js";
import { lintBytes, resultOf, violated } from "../../support.js";

const client = (line, at = 0) => ({ from: "client", at, line });
const agent = (line, at = 0) => ({ from: "agent", at, line });
const os = (event, at = 0) => ({ from: "os", at, event });
const CLIENT = { side: "acp-client" };
const PLACE = { cwd: "/secret", mcpServers: [] };
const sessionId = "s";
const text = { type: "text", text: "a secret" };

const handshake = (agentCapabilities = {}) => [
  os("spawn"),
  client(request(0, "initialize", { protocolVersion: 1, clientInfo: { name: "a", version: "1" } })),
  agent(result(0, { protocolVersion: 1, agentCapabilities, agentInfo: { name: "b", version: "1" } })),
];
const TURN = [
  ...handshake(),
  client(request(1, "session/new", PLACE)),
  agent(result(1, { sessionId })),
  client(request(2, "session/prompt", { sessionId, prompt: [text] })),
];
const options = [{ optionId: "yes", name: "Yes", kind: "allow_once" }];
const ask = (at) =>
  agent(request(2, "session/request_permission", { sessionId, toolCall: { toolCallId: "c" }, options }), at);
const cancel = (at) => client(notification("session/cancel", { sessionId }), at);
const allow = (at) => client(result(2, { outcome: { outcome: "selected", optionId: "yes" } }), at);
const ended = (stopReason, at) => agent(result(2, { stopReason }), at);
const load = client(request(1, "session/load", { ...PLACE, sessionId }));

const lintRecords = (records, given = CLIENT) =>
  lintBytes(records.map((each) => `${JSON.stringify(each)}\n`).join(""), given);

describe.each([
  ["as written", (record) => record],
  ["redacted", redact],
])("a recording, %s", (_, prepare) => {
  test.each([
    ["a user who takes a minute to give permission", [...TURN, ask(0), allow(60_000), ended("end_turn", 60_001)]],
    ["an editor that is closed during a turn", [...TURN, ask(0), os("disconnect", 60_000), os("exit", 60_001)]],
    ["an answer just before the cancel", [...TURN, ask(0), allow(900), cancel(901), ended("cancelled", 902)]],
    [
      "a request that the agent has taken back",
      [
        ...TURN,
        ask(0),
        cancel(900),
        agent(notification("$/cancel_request", { requestId: 2 }), 901),
        client(failure(2, -32800, "Canceled"), 902),
      ],
    ],
    ["a session that is loaded", [...handshake({ loadSession: true }), load, agent(result(1, {})), TURN.at(-1)]],
    ["a path on Windows", [...handshake(), client(request(1, "session/new", { ...PLACE, cwd: "C:\\a" }))]],
    ["a beginning after the handshake", TURN.slice(-1)],
  ])("may have %s", async (_, records) => {
    const report = await lintRecords(records.map(prepare));
    expect([violated(report), report.verdict]).toEqual([[], "pass"]);
  });

  test.each([
    ["cancel:pending-permission", [...TURN, ask(0), cancel(900), allow(901)]],
    ["cancel:pending-permission", [...TURN, ask(0), cancel(900), ended("cancelled", 901), os("disconnect", 60_000)]],
    ["cancel:crossing-permission", [...TURN, ask(899), cancel(900), allow(901)]],
    ["setup:advertised-only", [...handshake({ loadSession: false }), load]],
    ["setup:session-first", [...handshake({ loadSession: true }), load, agent(failure(1, -32002, "No")), TURN.at(-1)]],
    ["setup:session-first", [...TURN, ended("end_turn"), os("exit"), ...handshake(), TURN.at(-1)]],
    ["setup:absolute-paths", [...handshake(), client(request(1, "session/new", { ...PLACE, cwd: "a/b" }))]],
    [
      "request:answered",
      [...TURN, agent(request(0, "terminal/kill", { sessionId, terminalId: "t" })), os("disconnect", 60_000)],
    ],
  ])("shows a violation of %s", async (rule, records) => {
    expect(violated(await lintRecords(records.map(prepare)))).toEqual([`acp-client-${rule}`]);
  });
});

test("redaction hides what ACP doesn't define, and what a user has typed", () => {
  const lines = [
    request(1, "session/prompt", { sessionId, prompt: [text], "secret key": 12345, _meta: { id: "secret", n: 12345 } }),
    request(2, "_custom", { type: "secret", userId: "secret", size: 12345 }),
    result(2, { id: "secret", state: "secret", userId: "secret" }),
    result(3, { action: "accept", content: { sessionId: "secret", size: 12345 } }),
    "a secret banner",
  ];
  const masked = lines.map((line) => redact(client(line)).line);
  expect(masked.join()).not.toMatch(/secret|12345/);
  expect(masked[0]).toContain('"method":"session/prompt","params":{"sessionId":"s","prompt":[{"type":"text"');
});

test("in a bare log, a method tells its sender, also when both sides use one id", async () => {
  const custom = [agent(request(7, "_custom", {})), client(result(7, {}))];
  const bare = (records) => records.flatMap(({ line }) => (line === undefined ? [] : `${line}\n`)).join("");
  const good = await lintBytes(bare([...TURN, ...custom, ask(), allow(), ended("end_turn"), ...TURN]));
  expect([violated(good), resultOf(good, "acp-client-request:permission").verdict]).toEqual([[], "holds"]);
  const bad = await lintBytes(bare([...TURN, ask(), client(result(2, { outcome: "selected" }))]), CLIENT);
  expect(violated(bad)).toEqual(["acp-client-wire:schema"]);
});

test("a side of the other protocol, and a file with both protocols, are refused", async () => {
  await expect(lintRecords(TURN, { side: "host" })).rejects.toThrow(/has no host to judge.*acp-client/);
  const ping = { from: "host", at: 0, line: '{"version":1,"type":"agent.ping"}' };
  await expect(lintRecords([ping])).rejects.toThrow(/has no acp-client to judge.*worker or host/);
  await expect(lintRecords([...TURN, ping])).rejects.toThrow(/line 7: it is of another protocol/);
});
