import { describe, expect, test } from "vitest";
import { answer, logOf, rawWorker, testHost, until } from "./support.js";
import { gate, hold, inTurn, refusal } from "./trees.js";

const PLAN = { kind: "plan_approval", steps: [{ id: "a", description: "Do it" }] };
const REVIEW = {
  kind: "tool_review",
  calls: [
    { id: "1", name: "rm", input: { keep_keys: 1 } },
    { id: "2", name: "ls" },
    { id: "3", name: "cp" },
  ],
};
const CHECKPOINT = { kind: "iteration_checkpoint" };
const QUESTION = { kind: "user_question", questionId: "q", question: "Which?", options: ["red", "blue"] };
const asker = {
  handler: async (turn) => JSON.stringify(await turn.ask(JSON.parse(turn.prompt)).catch(({ code }) => code)),
};
const echo = { handler: (turn) => turn.prompt };

async function asking(request, options) {
  const host = await testHost({ agents: { asker, echo }, ...options });
  const agent = await host.spawn("asker");
  const turn = await agent.send(JSON.stringify(request));
  const { approval } = await until(agent, { type: "approval.requested" });
  return { host, agent, turn, approval };
}

describe("decisions", () => {
  test.each([
    [PLAN, { action: "approve_plan" }],
    [PLAN, { action: "reject_plan", feedback: "Smaller" }],
    [REVIEW, { action: "approve_tools" }],
    [REVIEW, { action: "reject_tools", feedback: "No" }],
    [
      REVIEW,
      {
        action: "modify_tools",
        modifications: [
          { id: "1", action: "modify", input: { dry_run: true, maxDepth: 1 } },
          { id: "2", action: "approve" },
          { id: "3", action: "deny" },
        ],
      },
    ],
    [CHECKPOINT, { action: "continue" }],
    [QUESTION, { action: "answer_question", questionId: "q", selected: ["blue"] }],
    [QUESTION, { action: "answer_question", questionId: "q", text: "green" }],
    [
      { ...QUESTION, multiple: true },
      { action: "answer_question", questionId: "q", selected: ["red", "blue"] },
    ],
  ])("a request waits without a handler, and its turn gets the decision (%#)", async (request, decision) => {
    const { host, agent, turn, approval } = await asking(request);
    expect(await host.approvals()).toMatchObject([{ id: approval.id, agentId: agent.id, request }]);
    expect((await agent.info()).waiting).toEqual({ for: "approval", approvalIds: [approval.id], paused: false });
    await host.decide(approval.id, decision);
    expect([JSON.parse((await turn.result).output), await host.approvals()]).toEqual([decision, []]);
    expect((await refusal(host.decide(approval.id, decision))).code).toBe("unknown_approval");
  });

  test.each([
    [PLAN, { action: "approve_tools" }, "These do: approve_plan, reject_plan, pause, abort."],
    [PLAN, { action: "reject_plan" }, "feedback"],
    [PLAN, null, "doesn't answer"],
    [CHECKPOINT, { action: "constructor" }, "doesn't answer"],
    [REVIEW, { action: "modify_tools", modifications: [{ id: "1", action: "deny" }] }, 'each call: "1", "2", "3"'],
    [
      REVIEW,
      { action: "modify_tools", modifications: ["1", "2", "3"].map((id) => ({ id, action: "modify" })) },
      "input",
    ],
    [QUESTION, { action: "answer_question", questionId: "other", text: "x" }, 'id is "q"'],
    [QUESTION, { action: "answer_question", questionId: "q", selected: ["green"] }, '"red", "blue"'],
    [QUESTION, { action: "answer_question", questionId: "q", selected: ["red", "blue"] }, "one option"],
    [QUESTION, { action: "answer_question", questionId: "q" }, "empty"],
    [{ ...QUESTION, freeText: false }, { action: "answer_question", questionId: "q", text: "x" }, "no free text"],
  ])("one that doesn't fit is refused, and the request stays (%#)", async (request, decision, fix) => {
    const { host, approval } = await asking(request);
    expect(await refusal(host.decide(approval.id, decision))).toEqual({
      code: "invalid_decision",
      message: expect.stringContaining(fix),
    });
    expect(await host.approvals()).toEqual([approval]);
  });

  test("a pause keeps the request and frees the slot, and the turn goes on only once it has one again", async () => {
    const { open, opened } = gate();
    const busy = { handler: (turn) => turn.say("busy").then(() => opened) };
    const { host, agent, turn, approval } = await asking(CHECKPOINT, {
      agents: { asker, busy },
      limits: { maxRunning: 1 },
    });
    const other = await host.spawn("busy");
    await other.send("x");
    expect((await other.info()).waiting).toEqual({ for: "slot" });
    await host.decide(approval.id, { action: "pause", reason: "lunch" });
    await until(other, { type: "output" });
    expect(await host.approvals()).toMatchObject([{ paused: { reason: "lunch" } }]);
    await host.decide(approval.id, { action: "continue" });
    expect(await agent.info()).toMatchObject({ turn: "running", waiting: { for: "slot" } });
    open();
    expect((await turn.result).output).toBe('{"action":"continue"}');
  });

  test("an abort cancels the turn with the cause user", async () => {
    const { host, turn, approval } = await asking(PLAN);
    await host.decide(approval.id, { action: "abort", reason: "no" });
    expect(await turn.result).toMatchObject({ status: "canceled", cause: "user" });
  });

  test("a cancel settles the request, and tells the handler", async () => {
    const { open, opened } = gate();
    const onApproval = (_, signal) => {
      open({ aborted: hold({ signal }) });
      return new Promise(() => {});
    };
    const { host, agent, turn, approval } = await asking(PLAN, { onApproval });
    const { aborted } = await opened;
    await turn.cancel();
    expect(await host.approvals()).toEqual([]);
    await Promise.all([aborted, turn.result]);
    expect((await logOf(agent)).filter(({ type }) => type === "approval.decided")).toMatchObject([
      { approvalId: approval.id },
    ]);
  });

  test("waiting for a person is neither a stall nor work, and ends at a limit that the user set", async () => {
    const { turn } = await asking(PLAN, { limits: { stallMs: 1500, runMs: 1500, approvalMs: 2000 } });
    expect(await turn.result).toMatchObject({ status: "succeeded", output: '"approval_timeout"' });
  });

  test("autoApprove approves all but questions, and a handler comes first", async () => {
    const onApproval = ({ request }) =>
      request.kind === "tool_review" ? { action: "reject_tools", feedback: "No" } : undefined;
    const { host, turn, approval } = await asking(QUESTION, { autoApprove: true, onApproval });
    const agent = await host.spawn("asker");
    const actions = [];
    for (const request of [PLAN, REVIEW, CHECKPOINT])
      actions.push(JSON.parse((await answer(agent, JSON.stringify(request))).output).action);
    expect([actions, await host.approvals()]).toEqual([["approve_plan", "reject_tools", "continue"], [approval]]);
    await turn.cancel();
  });

  test("a handler that throws leaves the request pending, and is logged", async () => {
    const { open, opened } = gate();
    const logger = { debug() {}, info() {}, warn() {}, error: (_, message) => open(message) };
    const { host } = await asking(PLAN, {
      logger,
      autoApprove: true,
      onApproval: () => Promise.reject(new Error("down")),
    });
    expect([await opened, (await host.approvals()).length]).toEqual(["The approval stays pending: down", 1]);
  });

  test("a grandchild's request reaches the root", async () => {
    const via = (next) => ({
      delegates: [next],
      handler: async (turn) => (await (await turn.spawn(next, turn.prompt)).wait()).output,
    });
    const host = await testHost({ agents: { top: via("middle"), middle: via("asker"), asker } });
    const root = await host.spawn("top");
    const turn = await root.send(JSON.stringify(CHECKPOINT));
    const { approval } = await until(root, { type: "approval.requested" });
    expect(await host.approvals({ agentId: root.id })).toMatchObject([
      { agentId: expect.stringMatching(/^asker-/), rootId: root.id },
    ]);
    await host.decide(approval.id, { action: "continue" });
    expect((await turn.result).output).toBe('{"action":"continue"}');
  });
});

describe("plans", () => {
  const step = (id, dependsOn, agentId = "worker") => ({ id, description: `Do ${id}`, agentId, dependsOn });

  async function planning(body, worker = echo, delegates = ["worker", "other"]) {
    const { handler, result } = inTurn((turn) =>
      body(turn, (...steps) => turn.ask({ kind: "plan_approval", steps }), host),
    );
    const host = await testHost({ autoApprove: true, agents: { worker, other: echo, root: { handler, delegates } } });
    const root = await host.spawn("root");
    await root.send("go");
    return { value: await result, root, host };
  }

  test.each([
    [[step("a", [], "stranger")], "not_in_roster", 'The roster is: "worker", "other".'],
    [[step("a", [], "worker")], "not_in_roster", "has no delegates", []],
    [[step("a", ["z"])], "invalid_plan", '"z", which is no step'],
    [[step("a"), step("a")], "invalid_plan", "Two steps"],
    [[step("a", ["a"])], "invalid_plan", '"a" → "a"'],
    [
      [step("x", ["a"]), step("a", ["c"]), step("b", ["a"]), step("c", ["b"])],
      "invalid_plan",
      ': "a" → "c" → "b" → "a".',
    ],
    [[], "invalid_request", "steps"],
  ])("a faulty one is refused before anyone is asked (%#)", async (steps, code, fix, delegates = undefined) => {
    const { value, root } = await planning((_, plan) => refusal(plan(...steps)), echo, delegates);
    expect(value).toEqual({ code, message: expect.stringContaining(fix) });
    expect([(await root.info()).plan, (await logOf(root)).some(({ type }) => type === "approval.requested")]).toEqual([
      undefined,
      false,
    ]);
  });

  test("steps are shown in their order, with their agents, and start when their dependencies are done", async () => {
    const { open, opened } = gate();
    const started = [];
    const worker = { handler: (turn) => started.push(turn.prompt) && opened };
    const { value, root } = await planning(async (turn, plan, host) => {
      await plan({ ...step("c", ["a", "b"]), order: 9 }, step("a"), step("b", ["a"]));
      const tasks = [];
      for (const stepId of "abc") tasks.push(await turn.spawn("worker", stepId, { stepId }));
      const { waiting } = await (await host.get(tasks[2].id)).info();
      open();
      await turn.wait();
      return waiting;
    }, worker);
    expect([value, started]).toEqual([{ for: "steps", stepIds: ["a", "b"] }, ["a", "b", "c"]]);
    const steps = [..."abc"].map((id) => ({ id, agentId: "worker" }));
    expect((await until(root, { type: "approval.requested" })).approval.request.steps).toMatchObject(steps);
    expect((await root.info()).plan.steps).toMatchObject(steps.map((each) => ({ ...each, status: "done" })));
  });

  test("a step that fails cancels those that wait for it, and may be tried again", async () => {
    const { open, opened } = gate();
    const worker = {
      handler: (turn) => opened.then(() => (turn.prompt === "fail" ? Promise.reject(new Error("no")) : "ok")),
    };
    const { value } = await planning(async (turn, plan) => {
      await plan(step("a"), step("b", ["a"]), step("c", ["b"]));
      for (const stepId of "abc") await turn.spawn("worker", "fail", { stepId });
      open();
      const first = (await turn.wait()).outcomes.map(({ status }) => status);
      return [first, (await (await turn.spawn("worker", "again", { stepId: "a" })).wait()).status];
    }, worker);
    expect(value).toEqual([["failed", "canceled", "canceled"], "succeeded"]);
  });

  test("a step goes only to its own agent, once, and after what it depends on", async () => {
    const { value } = await planning(async (turn, plan) => {
      const codeOf = async (promise) => (await refusal(promise)).code;
      const spawn = (stepId, agent = "worker") => turn.spawn(agent, "x", { stepId });
      const codes = [await codeOf(spawn("a"))];
      await plan({ id: "mine", description: "Mine" }, step("a", ["mine"]));
      codes.push(await codeOf(spawn("mine")), await codeOf(spawn("a")), await codeOf(turn.updateStep("a", "done")));
      const { ready } = await turn.updateStep("mine", "done");
      codes.push(await codeOf(spawn("a", "other")));
      await (await spawn("a")).wait();
      return [[...codes, await codeOf(spawn("a"))], ready];
    });
    expect(value).toEqual([
      ["unknown_step", "wrong_agent", "step_blocked", "step_blocked", "wrong_agent", "step_taken"],
      ["a"],
    ]);
  });
});

test.each([
  [
    { kind: "plan_approval", steps: [{ id: "a", description: "d", dependsOn: 5, agentId: null, toolName: {} }] },
    { kind: "plan_approval", steps: [{ id: "a", description: "d", dependsOn: [], order: 1 }] },
  ],
  [
    { kind: "user_question", question_id: "q", question: "?", questionId: {}, freeText: false },
    { kind: "user_question", questionId: "q", question: "?" },
  ],
])("a field that the wire doesn't have is ignored, also one that the API has: %j", async (payload, request) => {
  const source = `on["turn.start"] = (command) => {
    started(command);
    say("approval.request", { turn_id: turn, ...JSON.parse(command.payload.prompt) });
  }; ready({ capabilities: ["approve"] });`;
  const host = await testHost({ agents: { raw: rawWorker(source) }, faulty: true });
  await (await host.spawn("raw")).send(JSON.stringify(payload));
  expect((await until(host, { type: "approval.requested" })).approval.request).toStrictEqual(request);
});

test("what no worker could read is refused, and costs no other caller anything", async () => {
  const host = await testHost({ agents: {} });
  const coordinator = await host.coordinator({ id: "c", delegates: [] });
  const input = JSON.parse("[".repeat(300) + "]".repeat(300));
  const review = (call) => coordinator.ask({ kind: "tool_review", calls: [{ id: "1", name: "ls", ...call }] });
  expect(await refusal(review({ input }))).toEqual({
    code: "invalid_request",
    message: expect.stringContaining("nest"),
  });
  const asked = review({});
  const { id } = (await until(host, { type: "approval.requested" })).approval;
  const bad = [
    { action: { toString: 1 } },
    { action: "modify_tools", modifications: [{ id: "1", action: "modify", input }] },
  ];
  const refused = bad.map((decision) => refusal(host.decide(id, decision)));
  await host.decide(id, { action: "approve_tools" });
  expect((await Promise.all(refused)).map(({ code }) => code)).toEqual(["invalid_decision", "invalid_decision"]);
  expect(await asked).toEqual({ action: "approve_tools" });
});
