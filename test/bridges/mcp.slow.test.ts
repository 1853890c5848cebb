// The official MCP client against the real command, its detached host and real workers.
import { existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client as ModernClient } from "@modelcontextprotocol/client";
import { StdioClientTransport as ModernTransport } from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { connectHost } from "@turnwire/runtime";
import { expect, onTestFinished, test, vi } from "vitest";
import { isAlive } from "../host/processes.js";
import { HOLD, scratch, script, sdkWorker } from "../host/support.js";
import { launch, REFERENCE, ROOT, TURNWIRE, turnwire } from "../support/turnwire.js";
import { endHostOn } from "./detached-host.js";

const containing = (text) => expect.stringContaining(text);
const until = (condition) => vi.waitUntil(condition, { timeout: 60_000 });
const ACP = [...TURNWIRE, "worker", "acp", "--", process.execPath, `${ROOT}test/bridges/acp-agent.mjs`];
const PERMISSION = `acp:${JSON.stringify([{ permission: { toolCallId: "c", title: "Run", rawInput: "rm x" } }])}`;
/** It ends when the file that its prompt names exists. */
const GATED = sdkWorker(`async (turn) => {
  const { existsSync } = await import("node:fs");
  while (!existsSync(turn.prompt) && !turn.signal.aborted) await new Promise((resolve) => setTimeout(resolve, 20));
  return "opened " + turn.prompt;
}`);

function project() {
  const cwd = scratch();
  const stateDir = join(cwd, ".turnwire");
  const agents = { echo: { command: REFERENCE, description: "Repeats." }, gated: GATED, acp: { command: ACP } };
  writeFileSync(join(cwd, "turnwire.config.json"), JSON.stringify({ agents }));
  const endHost = (signal) => endHostOn(stateDir, signal);
  onTestFinished(() => endHost("SIGTERM"));

  const connect = async ({ flags = [], elicit, modern = false } = {}) => {
    const client = new (modern ? ModernClient : Client)(
      { name: "test", version: "1" },
      { capabilities: elicit ? { elicitation: {} } : {}, versionNegotiation: { mode: { pin: "2026-07-28" } } },
    );
    if (elicit)
      client.setRequestHandler(modern ? "elicitation/create" : ElicitRequestSchema, ({ params }) => elicit(params));
    await client.connect(
      new (modern ? ModernTransport : StdioClientTransport)({
        command: TURNWIRE[0],
        args: [TURNWIRE[1], "mcp", ...flags],
        cwd,
      }),
    );
    onTestFinished(() => client.close());
    const call = async (name, input, options) => {
      const result = await client.callTool({ name, arguments: input }, ...(modern ? [options] : [undefined, options]));
      return result.isError ? result.content[0].text : JSON.parse(result.content[0].text);
    };
    const create = async (agent, prompt) => (await call("create_task", { agent, prompt })).task_id;
    return { client, call, create, wait: (input, options) => call("wait_for_task", input, options) };
  };
  const decide = async (approvalId, decision) => {
    const host = await connectHost({ stateDir });
    await host.decide(approvalId, decision);
    await host.close();
  };
  return { cwd, stateDir, connect, endHost, decide, open: (name) => writeFileSync(join(cwd, name), "") };
}

test("a client spawns a task, disconnects, reconnects and gets the result", async () => {
  const { connect, open, stateDir } = project();
  const first = await connect();
  const taskId = await first.create("gated", "gate");
  const server = first.client.transport.pid;
  await new Promise((onprogress) => first.wait({}, { onprogress }).catch(() => {}));
  await first.client.close();
  expect(isAlive(server)).toBe(false);

  const second = await connect();
  expect((await second.call("agent_task_list")).tasks).toMatchObject([{ task_id: taskId, agent: "gated" }]);
  open("gate");
  const outcomes = [{ task_id: taskId, status: "succeeded", output: "opened gate" }];
  expect(await second.wait()).toMatchObject({ outcomes, pending: [] });
  expect(await second.wait()).toMatchObject({ outcomes: [] });
  expect(await second.wait({ task_ids: [taskId] })).toMatchObject({ outcomes });
  expect([statSync(stateDir).mode & 0o777, existsSync(join(stateDir, ".gitignore"))]).toEqual([0o700, true]);
});

test("a long wait reports progress, answers in time, and loses no outcome when the client gives up", async () => {
  const { connect, open } = project();
  const { client, call, create, wait } = await connect({ flags: ["--max-wait", "2s"] });
  const slow = await create("gated", "gate");
  const reports = [];
  expect(await wait({}, { onprogress: (report) => reports.push(report) })).toMatchObject({
    outcomes: [],
    pending: [slow],
    next: containing("wait_for_task again"),
  });
  expect(reports[0]).toEqual({ progress: 1, message: containing(slow) });

  const quick = await create("echo", "hi");
  await until(async () => (await call("agent_task_list")).tasks.some(({ status }) => status === "succeeded"));
  const abort = new AbortController();
  await expect(wait({}, { signal: abort.signal, onprogress: () => abort.abort() })).rejects.toThrow();
  const send = vi.spyOn(client.transport, "send");
  expect(await wait({ any: true })).toMatchObject({ outcomes: [{ task_id: quick }], pending: [slow] });

  // As if that answer had crossed the client's timeout.
  await client.notification({ method: "notifications/cancelled", params: { requestId: send.mock.calls[0][0].id } });
  expect(await wait({ any: true })).toMatchObject({ outcomes: [{ task_id: quick, output: "hi" }] });
  open("gate");
  expect((await until(async () => (await wait({ any: true })).outcomes[0])).task_id).toBe(slow);
});

test("a result is sent once, and the rest of a long one can be read", async () => {
  const { client, call, create } = await project().connect({ modern: true });
  const prompt = '"😀"""""'.repeat(6000);
  await create("echo", prompt);
  const result = await vi.waitUntil(
    async () => {
      const waited = await client.callTool({ name: "wait_for_task", arguments: {} });
      return waited.content[0].text.includes("succeeded") && waited;
    },
    { timeout: 60_000 },
  );
  expect([result.structuredContent, result.content.length]).toEqual([undefined, 1]);
  expect(result.content[0].text.length).toBeLessThanOrEqual(80_000);
  const { outcomes, cut } = JSON.parse(result.content[0].text);
  expect(cut).toMatchObject([{ path: "/outcomes/0/output", length: prompt.length }]);
  let { output } = outcomes[0];
  for (let { offset } = cut[0]; offset !== undefined; ) {
    const page = await call("read_result", { text_id: cut[0].text_id, offset });
    output += page.text;
    offset = page.next_offset;
  }
  expect(output === prompt).toBe(true);
  expect(await call("read_result", { text_id: "other", offset: 0 })).toContain("has no text");
});

test("the tools work across the exit and the death of a host", async () => {
  const { connect, endHost } = project();
  const { create, wait } = await connect();
  await endHost("SIGTERM");
  const done = await create("echo", "hi");
  expect((await wait()).outcomes).toMatchObject([{ task_id: done, output: "hi" }]);
  const held = await create("echo", HOLD);
  const onprogress = vi.fn();
  const waited = wait({}, { onprogress });
  await until(() => onprogress.mock.lastCall?.[0].message.includes("running"));
  await endHost("SIGKILL");
  expect((await waited).outcomes).toMatchObject([{ task_id: held, status: expect.not.stringMatching("succeeded") }]);
});

test("the roster, the denies and the refusals reach the model", async () => {
  const { client, call, create, wait } = await project().connect({
    flags: ["--agent", "echo", "--deny-tool", "ask_user_question"],
  });
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).not.toContain("ask_user_question");
  expect(tools[0]).toMatchObject({
    description: containing("echo: Repeats."),
    inputSchema: { properties: { agent: { enum: ["echo"] } } },
  });
  const held = await create("echo", HOLD);
  expect([
    await call("create_task", { agent: "gated", prompt: "x" }),
    await call("create_task", { agent: "echo" }),
    await wait({ task_id: held }),
    await wait({ task_ids: held }),
    await wait({ task_ids: [held, "nobody"] }),
  ]).toEqual(["not_in_roster", "invalid_request", "has no field", "invalid_request", "not_your_task"].map(containing));
  await expect(call("ask_user_question", { question: "?" })).rejects.toThrow("There is no tool");
  await call("cancel_task", { task_id: held });
  expect((await wait()).outcomes).toMatchObject([{ status: "canceled" }]);
});

test.each(["2025-11-25", "2026-07-28"])(
  "the user of a %s client decides approvals in forms, an ACP agent's too",
  async (revision) => {
    const forms = [];
    const answers = [
      { action: "accept", content: { decision: "approve" } },
      { action: "decline" },
      { action: "accept", content: { selected: "red" } },
      { action: "accept", content: {} },
    ];
    const { call, create, wait } = await project().connect({
      modern: revision === "2026-07-28",
      elicit: (form) => answers[forms.push(form) - 1],
    });
    await create("acp", PERMISSION);
    expect((await wait()).outcomes).toMatchObject([{ output: "allow_once" }]);
    const steps = [{ id: "s", description: "Do it", agent_id: "echo" }];
    expect(await call("approve_plan", { steps })).toMatchObject({ action: "reject_plan" });
    expect(await call("ask_user_question", { question: "Which?", options: ["red"] })).toMatchObject({
      selected: ["red"],
    });
    expect(forms.map(({ message }) => message)).toEqual(['Run "rm x"', "s: Do it (by echo)", "Which?"].map(containing));
    // A form that was accepted unseen approves nothing.
    expect(await call("approve_plan", { steps })).toMatchObject({ action: "pending" });
  },
);

test("without forms the model is told how its user decides, and its call goes on after that", async () => {
  const { connect, decide, stateDir } = project();
  const { call, create, wait } = await connect();
  await create("echo", script({ ask: { kind: "iteration_checkpoint" } }));
  const blocked = await wait();
  expect(blocked).toMatchObject({ outcomes: [], next: containing(`turnwire approve --state-dir ${stateDir}`) });
  await decide(blocked.approvals[0].id, { action: "continue" });
  expect((await wait()).outcomes).toMatchObject([{ output: "continue" }]);

  const { approvals } = await call("approve_plan", { title: "T", steps: [{ id: "s", description: "Do it" }] });
  await decide(approvals[0].id, { action: "approve_plan" });
  expect(await call("approve_plan", { steps: [{ description: "Do it", id: "s" }], title: "T" })).toEqual({
    action: "approve_plan",
  });
});

test("it says why it can't start, and exits 2", async () => {
  const { cwd, stateDir } = project();
  expect(await turnwire(["mcp"], { cwd: scratch() })).toMatchObject({ status: 2, stderr: containing("Give --config") });
  mkdirSync(stateDir);
  writeFileSync(join(stateDir, "store.db"), "Not a database. ".repeat(100));
  expect(await turnwire(["mcp"], { cwd })).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringMatching(/No host started on .*store\.db/),
  });
});

test("serve --exit-when-idle stays for an open turn, and then exits", async () => {
  const { cwd, open } = project();
  open("first");
  await turnwire(["run", "--id", "a", "gated", "first"], { cwd });
  await turnwire(["send", "a", "gate"], { cwd });
  const host = launch(["serve", "--exit-when-idle", "10ms"], { cwd });
  await until(async () => (await turnwire(["ps"], { cwd })).stdout.includes("running"));
  open("gate");
  expect((await host.done).status).toBe(0);
  expect((await turnwire(["logs", "a"], { cwd })).stdout).toContain("opened gate");
});
