import { describe, expect, test } from "vitest";
import { CHECKPOINT, Host, refusal } from "../supervisor/harness.js";

const SPAWN = { agent: "helper", prompt: "Help" };
const message = (lead, task, text = "More") => lead.ask("task.send", { task_id: task.id, text });

describe("task.spawn", () => {
  test("it starts a child on its prompt, under the policy that was asked for", () => {
    const lead = new Host().start("a");
    const task = lead.task("helper", { persona: "A poet", denied_tools: ["shell"] });
    expect(task.id).toMatch(/^helper-\d+$/);
    expect(task.got("turn.start")).toEqual([
      { prompt: "Help", new_run: true, policy: { persona: "A poet", denied_tools: ["shell"] } },
    ]);
    expect(lead.logged("task.created")).toMatchObject([{ taskId: task.id, agent: "helper" }]);
    task.finish();
    expect(task.info.process).toBe("exited");
    expect(lead.logged("task.ended")).toMatchObject([{ taskId: task.id, status: "succeeded" }]);
  });

  test("a task's id is short, printable and unused", () => {
    const name = `a\tb${"c".repeat(200)}`;
    const host = new Host();
    const main = host.coordinator({ delegates: [{ name }] });
    const before = host.disk.lastCursor();
    host.spawn("like-any-other");
    const cursorAfterNextSpawn = 2 * host.disk.lastCursor() - before + 1;
    const taken = host.spawn(`ab${"c".repeat(97)}-${cursorAfterNextSpawn}`);
    expect(main.task(name).id).toBe(`${taken.id}x`);
  });

  test("the prompt must fit the child's limit", () => {
    const lead = new Host({ agents: { helper: { limits: { maxPromptBytes: 5 } } } }).start("a");
    expect(refusal(() => lead.task())).toMatch(/^prompt_too_large: A prompt may have 5 bytes/);
  });

  test("a refusal has the wire's code, is noted, and doesn't end the turn", () => {
    const lead = new Host().start("a");
    expect(refusal(() => lead.task("helper", { base: "main" }))).toMatch(/^invalid_request: A base is only for/);
    expect(lead.logged("diagnostic")[0].text).toMatch(/^task\.spawn was refused \(invalid_request\): A base is/);
    expect(lead.info.turn).toBe("running");
  });
});

describe("any request", () => {
  test("must fit its schema", () => {
    const lead = new Host().start("a");
    expect(refusal(() => lead.ask("task.spawn", { agent: "helper" }))).toBe(
      "invalid_request: task.spawn: prompt is missing.",
    );
  });

  test("may have 128 KiB beside its prompt or its text", () => {
    const lead = new Host().start("a");
    const long = "x".repeat(128 * 1024);
    const fields = JSON.stringify({ agent: "helper", persona: "" }).length;
    const task = lead.task("helper", { prompt: long, persona: long.slice(fields) });
    expect(message(lead, task, long)).toEqual({});
    expect(lead.ask("approval.request", { ...CHECKPOINT, summary: long })).toBeUndefined();
    expect(refusal(() => lead.task("helper", { persona: long.slice(fields - 1) }))).toBe(
      "request_too_large: Beside its prompt, a request may have 128 KiB. Make it shorter.",
    );
  });

  test.each([
    ["create_task", "task.spawn", SPAWN],
    ["wait_for_task", "task.wait", {}],
    ["continue_task", "task.send", { task_id: "t", text: "More" }],
    ["cancel_task", "task.cancel", { task_id: "t" }],
    ["agent_task_list", "task.list", {}],
    ["update_plan_step", "plan.step", { step_id: "s", status: "done" }],
    ["approve_plan", "approval.request", { kind: "plan_approval", steps: [{ id: "s", description: "Do" }] }],
    ["ask_user_question", "approval.request", { kind: "user_question", question_id: "q", question: "Why?" }],
  ])("is refused if %s is denied", (tool, kind, payload) => {
    const lead = new Host().start("a", { deniedTools: [tool] });
    expect(refusal(() => lead.ask(kind, payload))).toMatch(
      `tool_denied: The tool "${tool}" is denied to this agent and`,
    );
  });

  test("is refused if its tool is disabled, and the others go on", () => {
    const lead = new Host({ agents: { lead: { disabledTools: ["create_task"] } } }).start("a");
    expect(refusal(() => lead.task())).toMatch('tool_denied: The tool "create_task" is disabled for this agent.');
    expect(lead.ask("task.list")).toEqual({ tasks: [] });
  });

  test("takes effect once if it is sent again, and is answered again", () => {
    const host = new Host();
    const lead = host.start("a");
    lead.task();
    const { id } = lead.task();
    lead.say("task.spawn", SPAWN, "r2");
    expect(lead.replies("r2")).toMatchObject([{ result: { task_id: id } }, { result: { task_id: id } }]);
    expect(host.disk.agentIds({ parent: "a" })).toHaveLength(2);
  });

  test("gets one reply if it is sent again while it is open", () => {
    const host = new Host();
    const lead = host.start("a");
    for (const id of ["one", "two", "two"]) lead.say("approval.request", CHECKPOINT, id);
    expect(lead.logged("approval.requested")).toHaveLength(2);
    host.decide({ action: "continue" });
    expect(lead.got("request.reply")).toEqual([{ request_id: "two", result: { action: "continue" } }]);
  });

  test("counts towards maxRequests, whether it is open or answered", () => {
    const lead = new Host({ maxRequests: 2 }).start("a");
    lead.ask("task.list");
    lead.ask("approval.request", CHECKPOINT);
    expect(refusal(() => lead.ask("task.list"))).toBe(
      "too_many_requests: A turn may make 2 requests (maxRequests). A retry won't help: finish with what you have.",
    );
  });
});

describe("an agent reaches only its own tasks", () => {
  test.each([
    ["no agent", () => "nobody"],
    ["itself", () => "a"],
    ["the task of another tree", (host) => host.start("b").task().id],
    ["a child that is no task", (host) => host.start("b", { parent: "a" }).id],
    ["an id with a control character", () => "a\0"],
  ])("and not %s", (_, target) => {
    const host = new Host();
    const lead = host.start("a");
    const id = target(host);
    const expected = `not_your_task: ${JSON.stringify(id)} is not a task of this agent or of one below it. Use an id that create_task gave, or look in agent_task_list.`;
    expect(refusal(() => message(lead, { id }))).toBe(expected);
    expect(refusal(() => lead.wait([{ id }]))).toBe(expected);
    expect(refusal(() => lead.ask("task.cancel", { task_id: id }))).toBe(expected);
  });
});

describe("task.send", () => {
  test("a message is a follow-up in the task's run, and the outcome has both answers", () => {
    const lead = new Host().start("a");
    const task = lead.task();
    expect(message(lead, task)).toEqual({});
    task.finish("one").finish("two");
    expect(task.got("turn.start")[1]).toEqual({ prompt: "More", settled: ["task"] });
    expect(lead.wait().outcomes).toEqual([
      { task_id: task.id, agent: "helper", status: "succeeded", output: "one\n\ntwo" },
    ]);
  });

  test("a task that is being stopped takes none", () => {
    const lead = new Host().start("a");
    const task = lead.task();
    task.deafen().stop();
    expect(refusal(() => message(lead, task))).toMatch(/^task_ended: .* is being canceled/);
  });

  test("a failed turn fails the task and cancels its siblings, whatever follows it", () => {
    const lead = new Host({ agents: { lead: { siblingFailurePolicy: "cancel-siblings" } } }).start("a");
    const [task] = [lead.task(), lead.task()];
    message(lead, task);
    task.fail().finish("noted");
    expect(lead.wait().outcomes).toMatchObject([{ status: "failed", output: "noted" }, { status: "canceled" }]);
  });

  test.each([
    ["succeeded, and was heard", (task) => task.finish("one"), true, { status: "succeeded", output: "two" }],
    ["failed, and was heard", (task) => task.fail(), true, { status: "succeeded", output: "two" }],
    ["succeeded unheard", (task) => task.finish("one"), false, { status: "succeeded", output: "one\n\ntwo" }],
    ["failed unheard", (task) => task.fail(), false, { status: "failed", output: "two" }],
    ["was stopped", (task) => task.stop(), false, { status: "succeeded", output: "two" }],
  ])("it continues a task that %s, in a new run", (_, end, heard, outcome) => {
    const lead = new Host({ maxTurns: 1 }).start("a");
    const task = lead.task();
    end(task);
    if (heard) lead.say("request.ack", { request_id: lead.wait() && "r2" });
    message(lead, task);
    expect(task.got("turn.start")[1]).toMatchObject({ prompt: "More", new_run: true });
    task.finish("two");
    expect(lead.wait().outcomes).toMatchObject([outcome]);
  });

  test("it must fit", () => {
    const lead = new Host({ maxPromptBytes: 10 }).start("a");
    expect(refusal(() => message(lead, lead.task(), "Far too long"))).toMatch(/^prompt_too_large/);
  });

  test("a task has only the turns of one run", () => {
    const lead = new Host({ maxTurns: 2 }).start("a");
    const task = lead.task();
    message(lead, task);
    expect(refusal(() => message(lead, task))).toBe(
      `max_turns: The task "${task.id}" has none of its 2 turns left. Wait for its outcome, and then continue it.`,
    );
  });

  test.each([
    ["there is no limit", { maxTurns: 0 }],
    ["the running turn may take it as a steer", { maxTurns: 1, agents: { helper: { more: ["steer"] } } }],
    ["the worker has yet to say whether it takes steers", { maxTurns: 1, maxRunning: 1 }],
  ])("a message is taken without a turn for it if %s", (_, options) => {
    const lead = new Host(options).start("a");
    expect(message(lead, lead.task())).toEqual({});
  });

  test("an idle task has no turn that could take it as a steer", () => {
    const lead = new Host({ maxTurns: 1, agents: { lead: { more: ["steer"] } } }).start("a");
    const task = lead.task("lead");
    task.task();
    expect(refusal(() => message(lead, task.finish()))).toMatch(/^max_turns/);
  });
});

describe("task.list", () => {
  test("it shows each task below the agent, parents first, and no other child", () => {
    const host = new Host({ maxRunning: 4 });
    const lead = host.start("a");
    const middle = lead.task("lead");
    const failed = middle.task().fail();
    host.spawn("b", { parent: "a" });
    const leaf = middle.task();
    middle.wait([leaf]);
    const [one, two, queued] = [lead.task(), lead.task(), lead.task()];
    const entry = ({ id }, parent, status, agent = "helper") => ({ task_id: id, parent_id: parent.id, agent, status });
    expect(lead.ask("task.list").tasks).toEqual([
      entry(middle, lead, "waiting", "lead"),
      entry(one, lead, "running"),
      entry(two, lead, "running"),
      entry(queued, lead, "queued"),
      entry(failed, middle, "failed"),
      entry(leaf, middle, "running"),
    ]);
  });

  test("if it is sent again, it says how things stand by then", () => {
    const lead = new Host().start("a");
    const task = lead.task();
    lead.ask("task.list");
    task.finish();
    lead.say("task.list", {}, "r2");
    expect(lead.replies("r2").map(({ result }) => result.tasks[0].status)).toEqual(["running", "succeeded"]);
  });
});
