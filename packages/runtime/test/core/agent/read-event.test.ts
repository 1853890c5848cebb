import { describe, expect, test } from "vitest";
import { readEvents } from "../../../src/core/agent/read-event.js";
import { line } from "./harness.js";

const read = (type, payload = {}, envelope = {}) => readEvents([{ text: line(type, payload, envelope) }])[0];
const NO_REASON = "The worker gave no reason.";

describe("reading a worker's lines", () => {
  test("a blank line gives nothing, and a stray print is quoted", () => {
    const frames = [{ text: "" }, { text: "hello" }, { text: line("agent.heartbeat") }];
    expect(readEvents(frames)).toEqual([
      { type: "garbage", text: '"hello" (the line is not a JSON object)' },
      { type: "heartbeat" },
    ]);
  });

  test("only the start of a long stray print is quoted", () => {
    expect(readEvents([{ text: "x".repeat(300) }])[0].text).toBe(
      `"${"x".repeat(200)}" (the line is not a JSON object)`,
    );
  });

  test.each([
    ["agent.exited", {}, { type: "exited" }],
    ["agent.ready", { capabilities: "steer" }, { type: "ready", counters: {}, capabilities: [] }],
    ["agent.ready", { capabilities: ["steer", 7, null] }, { type: "ready", counters: {}, capabilities: ["steer"] }],
    ["agent.idle", "no object", { type: "idle", counters: {} }],
    ["agent.idle", { turn_id: "", lifetime_turns: -1, current_run_turns: 1.5 }, { type: "idle", counters: {} }],
    [
      "turn.started",
      { turn_id: "t1", command_id: "c1", lifetime_turns: 4, current_run_turns: 0, nested_turn: false },
      { type: "started", turnId: "t1", commandId: "c1", counters: { lifetime: 4, currentRun: 0 } },
    ],
    ["message.delta", { delta: "Hi", turn_id: 7 }, { type: "delta", text: "Hi" }],
    ["turn.duplicate", { command_id: "c1", result: null }, { type: "duplicate", commandId: "c1" }],
    ["turn.steered", { command_id: "s1" }, { type: "steered", commandId: "s1" }],
    ["request.ack", { request_id: "r1" }, { type: "acknowledged", requestId: "r1" }],
    ["error", { code: "steer_rejected", command_id: "s1" }, { type: "steered", commandId: "s1", refusal: NO_REASON }],
    [
      "error",
      { code: "turn_rejected", command_id: "c1", reason: "busy", message: "Later." },
      { type: "rejected", commandId: "c1", reason: "busy", text: "Later." },
    ],
  ])("%s with %j", (type, payload, event) => {
    expect(read(type, payload)).toEqual(event);
  });

  test("the payload's turn id wins over the envelope's", () => {
    expect(read("agent.idle", { turn_id: "inner" }, { turn_id: "outer" }).turnId).toBe("inner");
    expect(read("agent.idle", {}, { turn_id: "outer" }).turnId).toBe("outer");
  });

  test("a seq counts only if it is a whole number", () => {
    expect([3, -1, "3"].map((seq) => read("agent.heartbeat", {}, { seq }).seq)).toEqual([3, undefined, undefined]);
  });

  test("ids are cut to 1,024 characters, and capabilities to 64", () => {
    expect(read("turn.started", { turn_id: "t".repeat(2000) }).turnId).toHaveLength(1024);
    expect(read("agent.ready", { capabilities: Array(70).fill("x") }).capabilities).toHaveLength(64);
  });

  test.each([
    ["turn.progress", { turn_id: "t1" }, true, "t1"],
    ["tool.finished", { turn_id: "t1" }, true, "t1"],
    ["turn.started", { turn_id: "its own", nested_turn: true }, true, undefined],
    ["error", { turn_id: "t1", message: "Unknown command." }, false, "t1"],
    ["vendor.event", {}, false, undefined],
  ])("%s with %j is kept whole", (type, payload, progress, turnId) => {
    const message = { version: 1, type, payload };
    expect(read(type, payload)).toEqual({ type: "other", progress, turnId, message, size: line(type, payload).length });
  });

  test.each([
    ["message.delta", { delta: 7 }, {}, "(its delta is not a string)"],
    ["turn.result", { status: "done" }, {}, "(its status is unknown)"],
    ["task.list", {}, {}, "(a request needs a message_id, of 1024 characters at most)"],
    ["task.list", {}, { message_id: "r".repeat(1025) }, "(a request needs a message_id"],
  ])("%s with %j is garbage if it can't be acted on", (type, payload, envelope, reason) => {
    expect(read(type, payload, envelope)).toEqual({ type: "garbage", text: expect.stringContaining(reason) });
  });
});

describe("reading a result", () => {
  test.each([
    [
      { status: "succeeded", output: "All", summary: "Brief", error: "x", cause: "user" },
      { output: "All", summary: "Brief" },
    ],
    [{ status: "succeeded", output: 7, usage: { input_tokens: 1 } }, {}],
    [{ status: "succeeded", usage: { output_tokens: 1 } }, {}],
    [
      { status: "succeeded", usage: { input_tokens: 3, output_tokens: 0 } },
      { usage: { inputTokens: 3, outputTokens: 0 } },
    ],
    [
      { status: "failed", error: { code: "quota", message: "Spent." } },
      { error: { code: "quota", message: "Spent." } },
    ],
    [{ status: "failed", error: "Spent." }, { error: { code: "turn_failed", message: "Spent." } }],
    [{ status: "failed", error: null }, { error: { code: "turn_failed", message: NO_REASON } }],
    [{ status: "canceled", cause: "budget" }, { cause: "budget" }],
    [{ status: "canceled", cause: "whim" }, {}],
  ])("keeps what can be believed of %j", (payload, rest) => {
    expect(read("turn.result", payload)).toEqual({ type: "result", result: { status: payload.status, ...rest } });
  });
});

describe("reading a request", () => {
  test("its message id is its id, and its turn is the envelope's", () => {
    const envelope = { message_id: "r".repeat(1024), turn_id: "t1" };
    const payload = { task_id: "k1" };
    expect(read("task.cancel", payload, envelope)).toEqual({
      type: "request",
      turnId: "t1",
      request: {
        id: envelope.message_id,
        kind: "task.cancel",
        payload,
        size: line("task.cancel", payload, envelope).length,
      },
    });
  });

  test("one that doesn't fit its schema has the problem named", () => {
    expect(read("task.cancel", {}, { message_id: "r1" }).request.problem).toContain("task_id");
  });
});

test("a value with an integer that parsing has rounded is no success", () => {
  const resultWith = (id) => {
    const text = `{"version":1,"type":"turn.result","payload":{"status":"succeeded","value":{"id":${id}}}}`;
    return readEvents([{ text }])[0].result;
  };
  expect(resultWith("1790000000000000123")).toMatchObject({ status: "failed", error: { code: "invalid_value" } });
  expect(resultWith(JSON.stringify(2 ** 60))).toMatchObject({ status: "succeeded", value: { id: 2 ** 60 } });
});
