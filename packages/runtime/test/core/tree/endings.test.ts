import { describe, expect, test } from "vitest";
import { Host, turnsOf } from "../supervisor/harness.js";

const BY_PARENT = { status: "canceled", cause: "parent" };
const cancelTask = (lead, task, reason) => lead.ask("task.cancel", { task_id: task.id, reason });

function tree(options) {
  const host = new Host(options);
  const lead = host.start("a");
  const middle = lead.task("lead");
  return { host, lead, middle, leaf: middle.task(), child: host.start("b", { parent: "a" }) };
}

describe("a cancel passes down", () => {
  test("from a turn to every agent below it, and each keeps what it had said", () => {
    const { lead, middle, leaf, child } = tree();
    child.send("second");
    leaf.say("message.delta", { delta: "so far" });
    lead.cancel("first");
    expect(middle.outcome("task")).toMatchObject(BY_PARENT);
    expect(leaf.outcome("task")).toMatchObject({ ...BY_PARENT, output: "so far", partial: true });
    expect([child.outcome(), child.outcome("second")]).toMatchObject([BY_PARENT, BY_PARENT]);
  });

  test("from an idle parent, which no notice then wakes", () => {
    const { lead, middle, leaf, child } = tree();
    lead.finish().cancel();
    expect(turnsOf(middle, leaf, child)).toEqual(["canceled", "canceled", "canceled"]);
    expect(lead.info).toMatchObject({ turn: "canceled", undelivered: 1 });
  });

  test("through an idle child, which no notice then wakes", () => {
    const { lead, child } = tree();
    const task = child.task();
    child.finish();
    lead.cancel();
    expect(turnsOf(child, task)).toEqual(["canceled", "canceled"]);
  });

  test("once, so that a later child is left alone", () => {
    const { lead } = tree();
    lead.cancel();
    expect(lead.send("second").task().info.turn).toBe("running");
  });

  test("from a turn that fails to its tasks alone", () => {
    const { lead, middle, leaf, child } = tree();
    lead.fail();
    expect(turnsOf(middle, leaf, child)).toEqual(["canceled", "canceled", "running"]);
  });

  test("not from a turn whose worker was lost", () => {
    const { lead, middle, leaf } = tree();
    lead.exit({ code: 1 });
    expect(turnsOf(lead, middle, leaf)).toEqual(["failed", "running", "running"]);
  });
});

describe("task.cancel", () => {
  test("it cancels the task and all below it, and the task alone is told the reason", () => {
    const { lead, middle, leaf, child } = tree();
    expect(cancelTask(lead, middle, "x".repeat(5000))).toEqual({});
    expect(middle.got("turn.cancel")).toEqual([{ cause: "parent", reason: "x".repeat(4096) }]);
    expect(leaf.got("turn.cancel")).toEqual([{ cause: "parent" }]);
    expect(turnsOf(lead, child)).toEqual(["running", "running"]);
  });

  test("a task that never started ends without a worker", () => {
    const lead = new Host({ maxRunning: 1 }).start("a");
    const task = lead.task();
    cancelTask(lead, task);
    expect(lead.wait().outcomes).toEqual([{ task_id: task.id, agent: "helper", ...BY_PARENT, output: "" }]);
    expect(task.did("launch")).toEqual([]);
  });

  test("a task that has ended stays as it ended", () => {
    const { lead, leaf } = tree();
    cancelTask(lead, leaf.finish());
    expect(lead.wait([leaf]).outcomes).toMatchObject([{ status: "succeeded" }]);
  });

  test("a success that crosses it stands", () => {
    const { lead, leaf } = tree();
    cancelTask(lead, leaf.deafen());
    leaf.finish();
    expect(lead.wait([leaf]).outcomes).toEqual([
      { task_id: leaf.id, agent: "helper", status: "succeeded", output: "done" },
    ]);
  });

  test.each([
    ["parent", (lead, middle) => cancelTask(lead, middle)],
    ["user", (_, middle) => middle.cancel()],
  ])("a task that was waiting for its own is canceled by the %s, though its turn succeeded", (cause, cancel) => {
    const { lead, middle } = tree();
    cancel(lead, middle.finish("half"));
    expect(lead.wait([middle]).outcomes).toMatchObject([{ status: "canceled", cause, output: "half", partial: true }]);
  });
});

describe("a task ends", () => {
  test("not with a canceled turn, if it has a follow-up", () => {
    const { lead, leaf } = tree();
    leaf.send("second").cancel();
    leaf.finish("after all");
    expect(lead.wait([leaf]).outcomes).toMatchObject([{ status: "canceled", output: "after all" }]);
  });

  test("only after its own tasks, and the notice of them", () => {
    const { lead, middle, leaf } = tree();
    lead.wait([middle]);
    middle.finish("half");
    expect(middle.info.process).toBe("alive");
    leaf.finish();
    expect(lead.result).toBeUndefined();
    middle.finish("whole");
    expect(lead.result.outcomes).toEqual([
      { task_id: middle.id, agent: "lead", status: "succeeded", output: "half\n\nwhole" },
    ]);
  });

  test("as failed if it had no turn left to hear of them", () => {
    const { lead, middle, leaf } = tree({ maxTurns: 1 });
    middle.finish("half");
    leaf.finish();
    expect(lead.wait([middle]).outcomes).toMatchObject([
      { status: "failed", error: { code: "outcomes_unheard" }, output: "half", partial: true },
    ]);
  });

  test("before its worker has gone, and once", () => {
    const { middle, leaf } = tree();
    leaf.deafen().finish();
    expect(middle.info.undelivered).toBe(1);
    leaf.exit();
    expect(middle.logged("task.ended")).toHaveLength(1);
  });
});

describe("the siblings of a task", () => {
  const STRICT = { siblingFailurePolicy: "cancel-siblings" };

  test.each([
    ["a turn", (host) => host.start("a")],
    ["a coordinator", (host) => host.coordinator(STRICT)],
  ])("are canceled when it fails, under the cancel-siblings of %s", (_, create) => {
    const lead = create(new Host({ agents: { lead: STRICT } }));
    const [fine, canceled, failing, sibling] = [lead.task(), lead.task(), lead.task(), lead.task()];
    fine.finish();
    canceled.cancel();
    expect(sibling.info.turn).toBe("running");
    failing.fail();
    expect(sibling.got("turn.cancel")).toEqual([{ cause: "parent", reason: `Its sibling ${failing.id} has failed.` }]);
  });

  test("go on by default", () => {
    const { middle, leaf } = tree();
    middle.task().fail();
    expect(leaf.info.turn).toBe("running");
  });
});
