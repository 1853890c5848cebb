import { describe, expect, test } from "vitest";
import { Judge } from "../../../src/engine/judge.js";
import { failure, notification, request, result } from "../../../src/suites/acp/messages.js";
import { AGENT_JUDGING } from "../../../src/suites/acp-agent/judge.js";
import { AGENT_RULES } from "../../../src/suites/acp-agent/rules/index.js";

const TAG = "0123abcd";
const client = (line) => ({ from: "client", line });
const agent = (line) => ({ from: "agent", line });
const os = (event, fields) => ({ from: "os", event, ...fields });
const text = (words) => ({ type: "text", text: words });
const update = (sessionUpdate, fields) =>
  agent(notification("session/update", { sessionId: "s", update: { sessionUpdate, ...fields } }));

const prompt = (id = 2, words = `turnwire-prompt-${TAG}`) =>
  client(request(id, "session/prompt", { sessionId: "s", prompt: [text(words)] }));
const model = (act) => os("model-request", { tag: TAG, model: { request: 1, act, held: act === "hold", tags: [TAG] } });
const stop = (stopReason, id = 2) => agent(result(id, { stopReason }));
const state = (name, fields) => update("state_update", { state: name, ...fields });
const CANCEL = client(notification("session/cancel", { sessionId: "s" }));
const CHUNK = update("agent_message_chunk", { messageId: "m", content: text(`turnwire-answer-${TAG}`) });
const TOOL = update("tool_call", { toolCallId: "t", title: "Run" });
const TOOL_ENDS = update("tool_call_update", { toolCallId: "t", status: "failed" });
const ASKS = agent(
  request(0, "session/request_permission", { sessionId: "s", toolCall: { toolCallId: "t" }, options: [] }),
);
const DISMISSED = client(result(0, { outcome: { outcome: "cancelled" } }));
const ACCEPTS = [update("user_message", { messageId: "u" }), agent(result(2, { messageId: "u" }))];
const LATER = os("waited", { at: 60_000 });

function judge(records, { version = 1, live = true } = {}) {
  const info = { name: "a", version: "1" };
  const transcript = new Judge([AGENT_JUDGING], {});
  transcript.begin(live ? { check: { timeout_ms: 1000, scripts: "model" } } : undefined);
  const opening = [
    client(request(0, "initialize", { protocolVersion: version })),
    agent(result(0, { protocolVersion: version, [version === 1 ? "agentInfo" : "info"]: info })),
    client(request(1, "session/new", { cwd: "/a" })),
    agent(result(1, { sessionId: "s" })),
  ];
  for (const [number, record] of [...opening, ...records].entries()) transcript.push({ at: 0, ...record }, number);
  const findings = transcript.finish();
  return { violated: [...findings.blame().violated.keys()], held: [...findings.held] };
}

test("each rule cites the specification, and no advice of ours is a MUST", () => {
  for (const { id, spec, level, text } of AGENT_RULES) {
    expect(spec, id).toMatch(/^https:\/\/(agentclientprotocol\.com|www\.jsonrpc\.org)\//);
    if (text.startsWith("Our advice")) expect(level, id).toBe("SHOULD");
  }
});

describe("in a live check", () => {
  test.each([
    ["a cancel that crosses the end of the turn", [prompt(), model("answer"), CHUNK, CANCEL, stop("end_turn")], []],
    ["a cancel that crosses a failure", [prompt(), model("fail"), CANCEL, agent(failure(2, -32603, "No"))], []],
    ["end_turn with no answer from the model", [prompt(), CANCEL, stop("end_turn")], ["acp-cancel:early"]],
    ["a lost cancel", [prompt(), CANCEL, model("hold"), LATER], ["acp-cancel:early"]],
    ["a turn that waits for its model", [prompt(), model("hold"), LATER], []],
    ["a turn that waits for a permission", [prompt(), model("command"), TOOL, ASKS, LATER], []],
    [
      "a turn that goes on after its canceled permission",
      [prompt(), model("command"), TOOL, ASKS, CANCEL, DISMISSED, model("answer"), stop("end_turn")],
      ["acp-cancel:permission-pending"],
    ],
    ["an error for a token limit", [prompt(), model("token-limit"), agent(failure(2, -32603, "Too long"))], []],
    ["an answer after a token limit", [prompt(), model("token-limit"), model("answer"), CHUNK, stop("end_turn")], []],
    [
      "a model request that starts after the cancel and stays open",
      [prompt(), CANCEL, stop("cancelled"), model("hold"), LATER],
      ["acp-cancel:model-closed"],
    ],
    [
      "a turn that SIGTERM cancels",
      [prompt(), model("hold"), os("signal", { signal: "SIGTERM" }), stop("cancelled")],
      [],
    ],
    ["a crash in a turn", [prompt(), os("exit", { code: 1 })], ["acp-prompt:ends"]],
    ["an unanswered prompt at the end of input", [prompt(), os("disconnect"), os("exit", { code: 0 }), LATER], []],
  ])("%s", (_, records, expected) => expect(judge(records).violated).toEqual(expected));

  test("a cancel that has lost its race shows nothing", () => {
    const { held } = judge([prompt(), model("answer"), CHUNK, CANCEL, stop("end_turn")]);
    expect(held.filter((id) => id.startsWith("acp-cancel"))).toEqual([]);
  });

  test("a command that ends only because the kit lets it was not stopped", () => {
    const [starts, release, ends] = ["start", "release", "end"].map((name) => os(`command-${name}`, { tag: TAG }));
    const canceled = [prompt(), model("long-command"), starts, CANCEL, stop("cancelled")];
    expect(judge([...canceled, ends]).held).toContain("acp-cancel:command-stopped");
    expect(judge([...canceled, release, ends]).held).not.toContain("acp-cancel:command-stopped");
  });
});

describe("in version 2", () => {
  const idle = (fields) => state("idle", { stopReason: "cancelled", ...fields });
  const toolRuns = [prompt(), ...ACCEPTS, state("running"), model("long-command"), TOOL_ENDS, CANCEL];

  test.each([
    ["a prompt that is canceled before it is accepted", [prompt(), CANCEL, agent(failure(2, -32800, "Cancelled"))], []],
    ["a repeated idle before the turn begins", [prompt(), idle(), ...ACCEPTS, state("running"), model("hold")], []],
    ["a tool update after idle", [...toolRuns, idle(), TOOL_ENDS], ["acp-cancel:no-late-update"]],
    [
      "a tool update from the background",
      [...toolRuns, idle({ background: [{ type: "tool_call", toolCallId: "t" }] }), TOOL_ENDS],
      [],
    ],
    [
      "idle with no running",
      [prompt(), ...ACCEPTS, model("answer"), CHUNK, state("idle", { stopReason: "end_turn" })],
      ["acp-prompt:lifecycle"],
    ],
  ])("%s", (_, records, expected) => expect(judge(records, { version: 2 }).violated).toEqual(expected));
});

describe("in a recording of a real session", () => {
  const ask = (id) => prompt(id, "Fix the bug");
  const canceled = [ask(2), TOOL, CANCEL, stop("cancelled")];

  test.each([
    ["a long turn", [ask(2), os("disconnect", { at: 60_000 })], []],
    ["a cancel that may have crossed the end of the turn", [ask(2), CHUNK, CANCEL, stop("end_turn")], []],
    ["a second prompt that cancels the first", [ask(2), ask(3), stop("cancelled"), CHUNK, stop("end_turn", 3)], []],
    ["a title after the cancel", [...canceled, update("session_info_update", { title: "A" })], []],
    ["text after the cancel", [...canceled, CHUNK], ["acp-cancel:no-late-update"]],
    ["the next turn's text", [...canceled, ask(3), CHUNK], []],
    ["the old tool's update in the next turn", [...canceled, ask(3), TOOL_ENDS], ["acp-cancel:no-late-update"]],
    ["a new tool call with the old id", [...canceled, ask(3), TOOL, TOOL_ENDS], []],
    ["a replay after the cancel", [...canceled, client(request(3, "session/load", { sessionId: "s" })), CHUNK], []],
    [
      "a cancel that is never answered",
      [ask(2), CHUNK, CANCEL, os("disconnect", { at: 60_000 })],
      ["acp-cancel:mid-stream"],
    ],
    ["an exit that the editor may have caused", [ask(2), os("exit", { signal: "SIGKILL" })], []],
  ])("%s", (_, records, expected) => expect(judge(records, { live: false }).violated).toEqual(expected));
});
