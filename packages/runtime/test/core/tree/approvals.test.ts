import { describe, expect, test } from "vitest";
import { decide } from "../../../src/core/tree/approvals.js";
import { CHECKPOINT, Host, MIB, refusal } from "../supervisor/harness.js";

const CONTINUE = { action: "continue" };
const QUESTION = { kind: "user_question", question_id: "q", question: "Which?" };
const TOO_MANY = "too_many_requests: An agent may have 64 approvals pending, of 1 MiB together. Wait for a decision.";

const ask = (agent, request = CHECKPOINT) => agent.ask("approval.request", request);

function asked(options) {
  const host = new Host(options);
  const agent = host.start("a");
  ask(agent);
  return { host, agent };
}

describe("a request", () => {
  test.each([
    [
      { ...CHECKPOINT, summary: "Half", extra: 1 },
      { ...CHECKPOINT, summary: "Half" },
    ],
    [
      { kind: "tool_review", calls: [{ id: "c", name: "ls", input: { a_b: 1 }, extra: 1 }] },
      { kind: "tool_review", calls: [{ id: "c", name: "ls", input: { a_b: 1 } }] },
    ],
    [
      { ...QUESTION, options: ["x"], multiple: true, free_text: false },
      { kind: "user_question", questionId: "q", question: "Which?", options: ["x"], multiple: true, freeText: false },
    ],
    [
      { ...QUESTION, freeText: false },
      { kind: "user_question", questionId: "q", question: "Which?" },
    ],
  ])("is shown with the API's names, and without unknown fields: %j", (wire, request) => {
    const host = new Host();
    ask(host.start("a"), wire);
    expect(host.approvals()[0].request).toStrictEqual(request);
  });

  test("from deep in a tree is logged at the root, and its decision goes to the asker", () => {
    const host = new Host();
    const lead = host.start("a");
    const leaf = lead.task("lead").task();
    host.pass(1000);
    ask(leaf, QUESTION);
    const [approval] = host.approvals();
    expect(approval).toMatchObject({ agentId: leaf.id, rootId: "a", askedAt: "2026-01-01T00:00:01.000Z" });
    expect(lead.logged("approval.requested")).toMatchObject([{ approval: { id: approval.id } }]);
    const decision = { action: "answer_question", questionId: "q", text: "That" };
    host.decide(decision);
    expect(leaf.result).toEqual({ action: "answer_question", question_id: "q", text: "That" });
    expect(lead.logged("approval.decided")).toMatchObject([{ approvalId: approval.id, decision }]);
    expect(host.approvals()).toEqual([]);
  });

  test.each([
    [
      { kind: "tool_review", calls: ["ls", "rm"].map((name) => ({ id: "c", name })) },
      "Two calls under review have one id. Give each its own.",
    ],
    [{ ...QUESTION, free_text: false }, "A question that takes no free text needs options."],
    [{ ...QUESTION, free_text: false, options: [] }, "A question that takes no free text needs options."],
  ])("that nobody could answer is refused: %j", (request, message) => {
    expect(refusal(() => ask(new Host().start("a"), request))).toBe(`invalid_request: ${message}`);
  });

  test("may have 1 MiB, and so may all that are pending", () => {
    const agent = new Host().start("a");
    const sized = (bytes) => ({
      ...CHECKPOINT,
      summary: "x".repeat(bytes - JSON.stringify({ ...CHECKPOINT, summary: "" }).length),
    });
    expect(refusal(() => ask(agent, sized(MIB + 1)))).toBe(
      "request_too_large: A request for approval may have 1 MiB. Ask about less at a time.",
    );
    ask(agent, sized(MIB));
    expect(refusal(() => ask(agent))).toBe(TOO_MANY);
  });

  test("may be one of 64", () => {
    const agent = new Host().start("a");
    for (let index = 0; index < 63; index++) agent.write("approval.request", CHECKPOINT, `k${index}`);
    ask(agent);
    expect(refusal(() => ask(agent))).toBe(TOO_MANY);
  });

  test("lasts until approvalMs has run out", () => {
    const { host, agent } = asked({ approvalMs: 100 });
    host.pass(99);
    expect(agent.replies("r1")).toEqual([]);
    host.pass(1);
    expect(agent.replies("r1")).toMatchObject([{ error: { code: "approval_timeout" } }]);
  });

  test("lasts for ever without that limit", () => {
    const { host } = asked();
    host.pass(1e8);
    expect(host.approvals()).toHaveLength(1);
  });
});

test("the list is oldest first, for an agent and those below it, without those whose worker is leaving", () => {
  const host = new Host();
  const [a, b, leaving] = [host.start("a"), host.start("b"), host.start("c")];
  const task = a.task();
  for (const agent of [task, b, leaving, a]) ask(agent);
  leaving.say("agent.exited");
  const askers = (id) => host.approvals(id).map(({ agentId }) => agentId);
  expect([askers(), askers("a"), askers(task.id)]).toEqual([[task.id, "b", "a"], [task.id, "a"], [task.id]]);
});

describe("a decision", () => {
  test("reaches the request that it names, among others and beside a wait", () => {
    const { host, agent: other } = asked();
    const agent = host.start("b");
    agent.wait([agent.task()]);
    ask(agent);
    ask(agent);
    host.decide(CONTINUE);
    expect(agent.got("request.reply").slice(1)).toEqual([{ request_id: "r4", result: CONTINUE }]);
    expect(other.result).toBeUndefined();
  });

  test("that doesn't fit leaves the request pending", () => {
    const { host } = asked();
    expect(refusal(() => host.decide({ action: "approve_plan" }))).toMatch(/^invalid_decision/);
    expect(host.approvals()).toHaveLength(1);
  });

  test("is taken once", () => {
    const { host } = asked();
    const [{ id }] = host.approvals();
    const deciding = (s) => decide(s, id, CONTINUE);
    expect(refusal(() => host.call(deciding, deciding))).toBe(
      `unknown_approval: No approval "${id}" is pending. It may have been decided, or its turn may have ended.`,
    );
  });

  test("to pause frees the slot, and the next one waits until the turn has a slot again", () => {
    const { host, agent } = asked({ maxRunning: 1 });
    const other = host.start("b");
    expect(other.info.turn).toBe("queued");
    host.decide({ action: "pause", reason: "Lunch" });
    const [{ id, paused }] = host.approvals();
    expect([paused, other.info.turn]).toEqual([{ reason: "Lunch" }, "running"]);
    host.decide(CONTINUE);
    expect(refusal(() => host.decide(CONTINUE, id))).toMatch(/^unknown_approval/);
    expect(agent.result).toBeUndefined();
    other.finish();
    expect(agent.result).toEqual(CONTINUE);
  });

  test("to abort cancels the turn in the user's name, with no reply", () => {
    const { host, agent } = asked();
    host.decide({ action: "abort", reason: "Too dear" });
    expect(agent.got("turn.cancel")).toEqual([{ cause: "user", reason: "Too dear" }]);
    expect(agent.outcome()).toMatchObject({ status: "canceled", cause: "user" });
    expect(agent.replies("r1")).toEqual([]);
    expect(agent.logged("approval.decided")).toHaveLength(1);
  });
});
