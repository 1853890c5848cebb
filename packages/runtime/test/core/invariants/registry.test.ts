import { expect, test } from "vitest";
import {
  DuplicateInvariantError,
  InvariantViolationError,
  UnknownInvariantError,
} from "../../../src/core/invariants/errors.js";
import { createInvariantRegistry } from "../../../src/core/invariants/registry.js";

const positive = (balance) =>
  balance >= 0 ? { verdict: "holds" } : { verdict: "violated", detail: `${balance} left` };

test("an asynchronous check can be violated, and one that rejects is unknown", async () => {
  const registry = createInvariantRegistry();
  registry.register("billing", "now", positive);
  registry.register("billing", "later", async (balance) => positive(balance));
  registry.register("billing", "offline", () => Promise.reject(new Error("no database")));
  await registry.assert(1);
  const error = await registry.assert(-1).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InvariantViolationError);
  expect(error.violations).toEqual(["billing:now", "billing:later"].map((id) => ({ id, detail: "-1 left" })));
  expect((await registry.evaluate(-2)).slice(1)).toEqual([
    { id: "billing:later", verdict: "violated", detail: "-2 left", violations: 2 },
    { id: "billing:offline", verdict: "unknown", detail: "The check threw: no database", violations: 0 },
  ]);
});

test("one id is evaluated or asserted with its own context, and no other check runs", () => {
  const registry = createInvariantRegistry();
  const [id, other] = ["a", "b"].map((name) => registry.register("billing", name, positive));
  expect(registry.evaluateOne(id, 1)).toEqual({ id, verdict: "holds", violations: 0 });
  expect(() => registry.assertOne(id, -3)).toThrow(expect.objectContaining({ id, detail: "-3 left" }));
  expect([id, other].map(registry.violations)).toEqual([1, 0]);
  expect(() => registry.assertOne("billing:c")).toThrow(new UnknownInvariantError("billing:c"));
  expect(() => registry.register("billing", "a", positive)).toThrow(new DuplicateInvariantError(id));
});
