import { expect, test } from "vitest";
import { isCommandType, isEventType, isRequestType, validate } from "../../src/validation/validate.js";

const ENVELOPE = {
  version: 1,
  type: "x",
  message_id: "m",
  agent_id: "a",
  timestamp: "2026-01-01T00:00:00Z",
  payload: {},
};

test.each([
  ["turn.start", {}, "prompt is missing"],
  ["turn.start", { prompt: 1 }, "prompt must be of type string"],
  ["turn.start", 1, "payload must be of type object"],
  ["turn.result", 1, "payload must be of type object"],
  ["launch", 1, "launch must be of type object"],
  ["launch", { transport: "tcp" }, 'transport must be one of "inbox", "stdio"'],
  ["launch", { agent_id: "" }, "agent_id must not be empty"],
  ["launch", { heartbeat_ms: 0 }, "heartbeat_ms must be >= 1"],
  ["envelope", { ...ENVELOPE, version: 2 }, "version must be 1"],
  ["envelope", { ...ENVELOPE, timestamp: "now" }, "timestamp must be an RFC 3339 time, such as 2026-01-01T00:00:00Z"],
  ["task.send", { task_id: "t", text: " " }, "text must not be blank"],
  ["approval.request", { kind: "plan_approval", steps: [] }, "steps must not be empty"],
  ["approval.request", { kind: "tool_review", calls: [{ id: "c", name: 1 }] }, "calls.0.name must be of type string"],
])("%s of %j is refused with: %s", (schema, value, message) => {
  expect(validate(schema, value)).toMatchObject({ ok: false, message });
});

test.each([
  ["turn.start", true, false, false],
  ["turn.result", false, true, false],
  ["task.spawn", false, true, true],
  ["toString", false, false, false],
])("%s is a command: %s, an event: %s, a request: %s", (type, ...kinds) => {
  expect([isCommandType(type), isEventType(type), isRequestType(type)]).toEqual(kinds);
});
