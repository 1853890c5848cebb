import { describe, expect, test } from "vitest";
import { settledOutcome } from "../../../src/core/tree/outcomes.js";
import { MemoryStore } from "../../../src/stores/memory-store.js";
import { Host, MIB } from "../supervisor/harness.js";

describe("the result of a root's work", () => {
  test.each([
    ["worker_lost", (lead) => lead.exit({ signal: "SIGKILL" })],
    ["max_turns", (lead) => lead.fail("max_turns")],
  ])("stays the %s of its prompt after a notice that succeeds, until its next prompt", (code, failPrompt) => {
    const host = new Host();
    const lead = host.start("a");
    const task = lead.task();
    failPrompt(lead);
    task.finish();
    host.pass(10_000);
    lead.finish("Noted.");
    expect(lead.state.record.lastStatus).toBe("succeeded");
    expect(settledOutcome(host.disk, lead.state)).toMatchObject({
      status: "failed",
      error: { code },
      output: "Noted.",
    });
    lead.send("second").finish();
    expect(settledOutcome(host.disk, lead.state)).toEqual(lead.outcome("second"));
  });
});

test("a full memory store keeps every output of a task until the parent has got it", () => {
  const host = new Host({ disk: new MemoryStore(), maxTurns: 0 });
  const lead = host.start("a");
  const task = lead.task();
  lead.ask("task.send", { task_id: task.id, text: "More" });
  task.finish("one").finish("two");
  const other = host.start("b").finish();
  for (const id of ["c1", "c2", "c3", "c4"]) other.send(id, "x".repeat(6 * MIB)).finish();
  expect(other.outcome("first")).toBeUndefined();
  expect(lead.wait().outcomes).toMatchObject([{ status: "succeeded", output: "one\n\ntwo" }]);
});
