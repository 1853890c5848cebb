import { expect, test } from "vitest";
import {
  CAUSES,
  isCount,
  LAUNCH_DEFAULTS,
  ORIGINS,
  REQUEST_CAPABILITIES,
  TRUNCATION_MARKER,
  validate,
} from "../../src/index.js";

test("a count is an integer from 0 to 2^53 - 1", () => {
  const values = [-1, 0, 0.5, 1, "1", null, 2 ** 53 - 1, 2 ** 53];
  expect(values.filter(isCount)).toEqual([0, 1, 2 ** 53 - 1]);
});

test("the origins and the causes are those of the specification", () => {
  expect(ORIGINS).toEqual(["targeted", "session", "deadline", "process"]);
  expect(CAUSES).toEqual(["user", "parent", "budget", "hook"]);
});

test("the defaults are a valid launch over stdio", () => {
  expect(validate("launch", LAUNCH_DEFAULTS)).toMatchObject({ ok: true, value: { transport: "stdio" } });
});

test("an output that was cut ends in the specification's marker", () => {
  expect(TRUNCATION_MARKER).toBe("...[output truncated]");
});

test.each([
  ["delegate", ["task.spawn", "task.send", "task.wait", "task.cancel", "task.list"]],
  ["approve", ["approval.request", "plan.step"]],
])("the capability %s covers its requests", (capability, types) => {
  expect(Object.keys(REQUEST_CAPABILITIES).filter((type) => REQUEST_CAPABILITIES[type] === capability)).toEqual(types);
});
