import { describe, expect, test } from "vitest";
import { checkedSteps } from "../../../src/core/tree/plans.js";
import { Host, refusal, turnsOf } from "../supervisor/harness.js";

const DO_FIRST = "Do that first and mark it done, give it to a task, or mark it skipped.";

const own = (id, ...depends_on) => ({ id, description: `Do ${id}`, depends_on });
const delegated = (id, ...dependencies) => ({ ...own(id, ...dependencies), agent_id: "helper" });
const propose = (lead, steps) => lead.ask("approval.request", { kind: "plan_approval", title: "Plan", steps });
const mark = (lead, step_id, status) => lead.ask("plan.step", { step_id, status });
const give = (lead, step_id) => lead.task("helper", { step_id });
const statusesOf = (lead) => lead.info.plan.steps.map(({ status }) => status);

function approved(...steps) {
  const host = new Host();
  const lead = host.start("lead");
  propose(lead, steps);
  host.decide({ action: "approve_plan" });
  return { host, lead };
}

describe("a plan", () => {
  test("is shown in its order, which is a step's position unless it says otherwise", () => {
    const host = new Host();
    propose(host.start("lead"), [
      { ...delegated("a", "b", "b"), order: 9, tool_name: "edit" },
      own("b"),
      { ...own("c"), order: 0 },
    ]);
    expect(host.approvals()[0].request).toEqual({
      kind: "plan_approval",
      title: "Plan",
      steps: [
        { id: "c", description: "Do c", dependsOn: [], order: 0 },
        { id: "b", description: "Do b", dependsOn: [], order: 2 },
        { id: "a", description: "Do a", dependsOn: ["b"], order: 9, agentId: "helper", toolName: "edit" },
      ],
    });
  });

  test.each([
    ["a repeated id", [own("a"), own("a")], 'invalid_plan: Two steps have the id "a". Give each its own.'],
    [
      "an unknown dependency",
      [own("a"), own("b", "a", "c")],
      'invalid_plan: The step "b" depends on "c", which is no step. The steps are: "a", "b".',
    ],
    [
      "a cycle, with steps before and after it",
      [own("z", "y"), own("y", "x"), own("x"), own("a", "b"), own("b", "z", "c"), own("c", "b")],
      'invalid_plan: These steps wait for each other: "b" → "c" → "b". Drop a dependency.',
    ],
    [
      "an agent, if there is no roster",
      [delegated("a")],
      'not_in_roster: The step "a" names "helper", which is not in the roster. This agent has no delegates, so it must do the work itself.',
    ],
  ])("with %s is refused before anyone is asked", (_, steps, expected) => {
    const host = new Host();
    expect(refusal(() => propose(host.start("a", { name: "helper" }), steps))).toBe(expected);
    expect(host.approvals()).toEqual([]);
  });

  test("may have 200 steps, of which a message lists 20", () => {
    const steps = (length, dependsOn) => Array.from({ length }, (_, index) => ({ id: `s${index + 1}`, dependsOn }));
    const check = (...args) => refusal(() => checkedSteps(steps(...args), []));
    expect([check(200), check(201)]).toEqual([
      "not refused",
      "invalid_plan: A plan may have 200 steps. Join some of them.",
    ]);
    expect(check(20, ["x"])).toMatch(/"s19", "s20"\.$/);
    expect(check(21, ["x"])).toMatch(/"s19", "s20", …\.$/);
  });

  test("that was rejected has no steps to report on", () => {
    const host = new Host();
    const lead = host.start("lead");
    propose(lead, [own("a")]);
    host.decide({ action: "reject_plan", feedback: "Shorter" });
    expect(lead.result).toEqual({ action: "reject_plan", feedback: "Shorter" });
    expect(refusal(() => mark(lead, "a", "done"))).toBe(
      'unknown_step: No approved plan has the step "a". Have one approved first.',
    );
  });

  test("replaces the last one, whose held tasks are canceled and whose running ones move no step", () => {
    const { host, lead } = approved(delegated("a"), delegated("b", "a"), own("c"));
    const [running, held] = [give(lead, "a"), give(lead, "b")];
    propose(lead, [delegated("a"), delegated("b")]);
    host.decide({ action: "approve_plan" });
    expect(turnsOf(running, held)).toEqual(["running", "canceled"]);
    give(lead, "b");
    running.finish();
    expect(lead.info.plan.title).toBe("Plan");
    expect(statusesOf(lead)).toEqual(["pending", "running"]);
  });
});

describe("plan.step", () => {
  test.each(["done", "skipped"])("a step is ready once all that it depends on are %s", (status) => {
    const { lead } = approved(own("a"), own("b"), own("c", "a", "b"));
    expect(mark(lead, "a", "running").ready).toEqual(["b"]);
    expect(mark(lead, "a", status).ready).toEqual(["b"]);
    expect(mark(lead, "b", status)).toEqual({
      steps: [
        { id: "a", status },
        { id: "b", status },
        { id: "c", status: "pending" },
      ],
      ready: ["c"],
    });
  });

  test.each([
    ["x", "done", 'unknown_step: No approved plan has the step "x". Its steps are: "a", "b", "c".'],
    ["a", "failed", 'step_taken: The step "a" is done already.'],
    ["a", "done", "not refused"],
    ["c", "running", `step_blocked: The step "c" depends on "b". ${DO_FIRST}`],
    ["c", "done", `step_blocked: The step "c" depends on "b". ${DO_FIRST}`],
    ["c", "skipped", "not refused"],
    ["b", "done", "not refused"],
  ])("once a is done, %s as %s is: %s", (id, status, expected) => {
    const { lead } = approved(own("a"), own("b"), own("c", "a", "b"));
    mark(lead, "a", "done");
    expect(refusal(() => mark(lead, id, status))).toBe(expected);
  });

  test("if it is sent again, it says how things stand by then", () => {
    const { lead } = approved(own("a"), own("b"));
    mark(lead, "a", "running");
    mark(lead, "b", "done");
    lead.say("plan.step", { step_id: "a", status: "running" }, "r2");
    expect(lead.replies("r2").map(({ result }) => result.ready)).toEqual([["b"], []]);
  });
});

describe("a step that is given to a task", () => {
  test("is held until each of its dependencies is done, and moves as the task does", () => {
    const { lead } = approved(delegated("a"), delegated("b"), delegated("c", "a", "b"));
    const [a, b, c] = ["a", "b", "c"].map((id) => give(lead, id));
    expect(statusesOf(lead)).toEqual(["running", "running", "pending"]);
    expect(c.info).toMatchObject({ process: "pending", waiting: { for: "steps", stepIds: ["a", "b"] } });
    a.finish();
    expect(statusesOf(lead)).toEqual(["done", "running", "pending"]);
    expect(c.info.waiting.stepIds).toEqual(["b"]);
    b.finish();
    expect(statusesOf(lead)).toEqual(["done", "done", "running"]);
    expect(lead.ask("task.list").tasks[2]).toMatchObject({ task_id: c.id, step_id: "c", status: "running" });
  });

  test("is canceled if a dependency fails, and so on down the plan", () => {
    const { lead } = approved(delegated("a"), delegated("b", "a"), delegated("c", "b"));
    const [a, b, c] = ["a", "b", "c"].map((id) => give(lead, id));
    a.fail();
    expect(turnsOf(b, c)).toEqual(["canceled", "canceled"]);
    expect(statusesOf(lead)).toEqual(["failed", "failed", "failed"]);
  });

  test("may be tried again once it has failed, by a task or by the agent itself", () => {
    const { lead } = approved(delegated("a"), own("b"));
    give(lead, "a").fail();
    const { id } = give(lead, "a").fail();
    expect(mark(lead, "b", "done").steps[0]).toEqual({ id: "a", status: "failed", task_id: id });
    expect(mark(lead, "a", "running").steps[0]).toEqual({ id: "a", status: "running" });
    expect(mark(lead, "a", "done").steps[0].status).toBe("done");
  });

  test.each(["a", "b"])("is that task's alone, whether it runs or is held: %s", (id) => {
    const { lead } = approved(delegated("a"), delegated("b", "a"));
    const tasks = { a: give(lead, "a"), b: give(lead, "b") };
    const taken = `step_taken: The step "${id}" is with the task "${tasks[id].id}". It moves as that task does: wait for it, or cancel it.`;
    expect([refusal(() => give(lead, id)), refusal(() => mark(lead, id, "running"))]).toEqual([taken, taken]);
  });

  test.each([
    ["a", 'wrong_agent: The step "a" was approved for you to do yourself. Keep to that, or have a new plan approved.'],
    ["b", 'wrong_agent: The step "b" was approved for "lead". Keep to that, or have a new plan approved.'],
    ["c", `step_blocked: The step "c" depends on "a", "b". ${DO_FIRST}`],
  ])("must be for that agent, and able to start: %s", (id, expected) => {
    const { lead } = approved(own("a"), { ...own("b"), agent_id: "lead" }, delegated("c", "a", "b"));
    mark(lead, "a", "running");
    expect(refusal(() => give(lead, id))).toBe(expected);
  });
});
