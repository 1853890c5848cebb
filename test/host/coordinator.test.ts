import { join } from "node:path";
import { connectHost } from "@turnwire/runtime";
import { expect, test } from "vitest";
import { scratch, testHost, until } from "./support.js";
import { gate, hold, refusal } from "./trees.js";

const agents = {
  echo: { handler: (turn) => turn.prompt },
  holder: { handler: hold },
  policy: { handler: ({ policy }) => `${policy.deniedTools.toSorted()} ${policy.tokensLeft()}` },
};
const OPTIONS = { id: "c", session: "s", delegates: Object.keys(agents) };
const toolsOf = ({ tools }) => Object.fromEntries(tools.map(({ name, run }) => [name, run]));
const next = async (coordinator) => (await coordinator.outcomes()[Symbol.asyncIterator]().next()).value;

test("its eight tools drive a tree, also from another process's client", async () => {
  const stateDir = join(scratch(), "state");
  const host = await testHost({ agents, stateDir, autoApprove: true });
  await using client = await connectHost({ stateDir });
  const tool = toolsOf(await client.coordinator(OPTIONS));
  const steps = [
    { id: "a", description: "Say it", agent_id: "echo" },
    { id: "b", description: "Mine", depends_on: ["a"] },
  ];
  expect(await tool.approve_plan({ steps })).toEqual({ action: "approve_plan" });
  const { task_id } = await tool.create_task({ agent: "echo", prompt: "hello", step_id: "a" });
  expect(await tool.wait_for_task({})).toEqual({
    outcomes: [{ task_id, agent: "echo", status: "succeeded", output: "hello" }],
    pending: [],
    delivered: [],
  });
  expect(await tool.update_plan_step({ step_id: "b", status: "done" })).toMatchObject({
    steps: [{ status: "done" }, { status: "done" }],
  });
  const held = await tool.create_task({ agent: "holder", prompt: "x" });
  await tool.continue_task({ ...held, text: "more" });
  expect(await tool.wait_for_task({ timeout_ms: 10 })).toMatchObject({ pending: [held.task_id] });
  await tool.cancel_task(held);
  await tool.wait_for_task({});
  expect((await tool.agent_task_list({})).tasks.map(({ status }) => status)).toEqual(["succeeded", "canceled"]);
  const asked = tool.ask_user_question({ question: "Why?" });
  const { approval } = await until(host, (event) => event.approval?.request.kind === "user_question");
  await host.decide(approval.id, { action: "answer_question", questionId: approval.request.questionId, text: "So" });
  expect((await asked).text).toBe("So");
  expect(await refusal(tool.create_task({ agent: "echo" }))).toEqual({
    code: "invalid_request",
    message: expect.stringContaining("prompt"),
  });
});

test("reopening keeps its denies and what it has spent, and a denied tool is not offered", async () => {
  const stateDir = join(scratch(), "state");
  const first = await testHost({ agents, stateDir });
  await first.coordinator({ ...OPTIONS, deniedTools: ["x", "cancel_task"], tokenBudget: 100 });
  await first.closeTopic({ topic: "old" });
  await first.close();
  const host = await testHost({ agents, stateDir });
  const coordinator = await host.coordinator({ ...OPTIONS, deniedTools: ["y"] });
  expect((await (await coordinator.spawn("policy", "x")).wait()).output).toBe("cancel_task,x,y 50");
  expect(Object.keys(toolsOf(coordinator))).not.toContain("cancel_task");
  const refused = [
    host.spawn("echo", { scope: { topic: "old" } }),
    host.coordinator({ ...OPTIONS, session: "other" }),
    host.coordinator({ ...OPTIONS, delegates: ["nobody"] }),
    (await host.get("c")).send("x"),
  ];
  expect((await Promise.all(refused.map(refusal))).map(({ code }) => code)).toEqual([
    "topic_closed",
    "agent_exists",
    "unknown_definition",
    "invalid_argument",
  ]);
});

test("its stream resumes on a later host with what was not acknowledged, and prune spares that", async () => {
  const stateDir = join(scratch(), "state");
  const first = await testHost({ agents, stateDir, limits: { maxRunning: 1 } });
  const before = await first.coordinator(OPTIONS);
  for (const prompt of ["a", "b"]) await before.spawn("echo", prompt);
  for await (const { taskId, output } of before.outcomes()) {
    if (output === "b") break;
    await before.acknowledge(taskId);
  }
  await first.close();
  const host = await testHost({ agents, stateDir });
  const coordinator = await host.coordinator(OPTIONS);
  expect(await host.prune({ olderThanMs: 0 })).toHaveLength(1);
  const outcome = await next(coordinator);
  await coordinator.acknowledge(outcome.taskId);
  expect([outcome.output, (await (await host.get("c")).info()).undelivered]).toEqual(["b", 0]);
});

test("a wait beats the stream, and one that was aborted takes nothing", async () => {
  const { open, opened } = gate();
  const host = await testHost({ agents: { late: { handler: (turn) => opened.then(() => turn.prompt) } } });
  const coordinator = await host.coordinator({ id: "c", delegates: ["late"] });
  const [a, b] = [await coordinator.spawn("late", "a"), await coordinator.spawn("late", "b")];
  const controller = new AbortController();
  const waits = [
    coordinator.wait({ taskIds: [a.id] }),
    b.wait({ signal: controller.signal }).catch(({ name }) => name),
  ];
  const streamed = next(coordinator);
  await coordinator.listTasks();
  controller.abort();
  open();
  expect(await Promise.all([...waits, streamed])).toMatchObject([
    { outcomes: [{ output: "a" }] },
    "AbortError",
    { output: "b" },
  ]);
});

test("its pending request survives the host, and asking again collects the decision", async () => {
  const stateDir = join(scratch(), "state");
  const request = { kind: "iteration_checkpoint", summary: "Half done" };
  const first = await testHost({ agents, stateDir });
  const lost = refusal((await first.coordinator(OPTIONS)).ask(request));
  const { approval } = await until(first, { type: "approval.requested" });
  await first.close();
  const host = await testHost({ agents, stateDir });
  expect([(await lost).code, await host.approvals()]).toEqual(["host_closed", [approval]]);
  await host.decide(approval.id, { action: "continue" });
  expect(await (await host.coordinator(OPTIONS)).ask(request)).toEqual({ action: "continue" });
});

test("its session's stop cancels its tasks and requests, and it spawns again only once it is reopened", async () => {
  const host = await testHost({ agents });
  const coordinator = await host.coordinator(OPTIONS);
  const task = await coordinator.spawn("holder", "x");
  const asked = refusal(coordinator.ask({ kind: "iteration_checkpoint" }));
  await until(host, { type: "approval.requested" });
  await host.stopSession("s");
  expect([await task.wait(), await asked, await refusal(coordinator.spawn("echo", "x"))]).toMatchObject([
    { status: "canceled", origin: "session" },
    { code: "approval_canceled" },
    { code: "parent_stopped" },
  ]);
  expect((await (await (await host.coordinator(OPTIONS)).spawn("echo", "x")).wait()).status).toBe("succeeded");
});

test("a host in memory keeps an outcome that was not delivered, however much has happened since", async () => {
  const host = await testHost({ agents, transcripts: undefined });
  const coordinator = await host.coordinator(OPTIONS);
  await coordinator.spawn("echo", "kept");
  await until(host, { type: "task.ended" });
  const other = await host.spawn("holder");
  for (let sent = 0; sent < 5; sent++) await (await other.send("x".repeat(5_000_000))).cancel();
  await other.settled();
  expect((await coordinator.wait()).outcomes).toMatchObject([{ output: "kept" }]);
});

test("all who have asked the same thing get the one decision", async () => {
  const host = await testHost({ agents });
  const coordinator = await host.coordinator(OPTIONS);
  const asked = [1, 2, 3].map(() => coordinator.ask({ kind: "iteration_checkpoint" }));
  const { approval } = await until(host, { type: "approval.requested" });
  await host.decide(approval.id, { action: "continue" });
  await asked[0];
  await coordinator.listTasks();
  expect(await host.approvals()).toEqual([]);
  expect(await Promise.all(asked)).toEqual(Array(3).fill({ action: "continue" }));
});

test("the outcome that a task had no turn left for can be had from above", async () => {
  const handler = async (turn) => (await turn.spawn("echo", "hello")).id;
  const middle = { handler, delegates: ["echo"], limits: { maxTurns: 1 } };
  const host = await testHost({ agents: { ...agents, middle }, limits: { maxRunning: 1 } });
  const coordinator = await host.coordinator({ id: "c", delegates: ["middle"] });
  const { output: grandchild, partial } = await (await coordinator.spawn("middle", "x")).wait();
  expect(partial).toBe(true);
  expect((await (await host.get(grandchild)).info()).parent).toMatch(/^middle/);
  expect((await coordinator.wait({ taskIds: [grandchild] })).outcomes).toMatchObject([{ output: "hello" }]);
});

test("an approval that it never collected doesn't stand for a plan that has since been replaced", async () => {
  const host = await testHost({ agents });
  const coordinator = await host.coordinator(OPTIONS);
  const askedAndLeft = async (id) => {
    const controller = new AbortController();
    const events = host.events({ after: "now" });
    const asked = coordinator.ask(
      { kind: "plan_approval", steps: [{ id, description: id }] },
      { signal: controller.signal },
    );
    const event = await Promise.race([asked, until({ events: () => events }, { type: "approval.requested" })]);
    controller.abort();
    await host.decide(event.approval.id, { action: "approve_plan" });
  };
  for (const id of ["old", "new", "old"]) await askedAndLeft(id);
  expect((await (await host.get("c")).info()).plan.steps).toMatchObject([{ id: "old" }]);
});
