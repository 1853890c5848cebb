import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { modelHandler } from "@turnwire/runtime/model";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { command, start } from "../../packages/runtime/test/support/spawn-worker.js";
import { isAlive } from "../host/processes.js";
import { answer, logOf, lone, scratch } from "../host/support.js";
import { ROOT } from "../support/turnwire.js";
import { cannedModel, holds, linesOf, modelCommand, says, served } from "./canned-model.js";

const require = createRequire(`${ROOT}packages/runtime/package.json`);
const SERVER = { command: process.execPath, args: [`${ROOT}test/bridges/mcp-server.mjs`] };
const NUMBER = { type: "object", properties: { n: { type: "number" } }, required: ["n"] };

const tool = (name, run, inputSchema = { type: "object" }) => ({ name, description: name, inputSchema, run });
const resultsOf = (request) => linesOf(request).flatMap((line) => /^tool: (.*)/s.exec(line)?.[1] ?? []);
const offered = (request) => request.tools?.map((each) => each.function.name);

async function agentOn({ url }, options) {
  const handler = await modelHandler({ model: "m", baseUrl: url, ...options });
  onTestFinished(() => handler.close());
  return lone({ handler });
}

test("the model hears each call's result or what was wrong with it, in the order of the calls", async () => {
  const gate = new EventTarget();
  const tools = [
    tool("slow", () => once(gate, "open").then(() => "done")),
    tool("double", ({ n }) => ({ twice: n * 2 }), NUMBER),
    tool("huge", () => "x".repeat(200_005)),
    tool("last", () => {
      setImmediate(() => gate.dispatchEvent(new Event("open")));
      throw new Error("No.");
    }),
  ];
  const calls = [["slow"], ["double", { n: 2 }], ["double", { n: "2" }], ["nothing"], ["huge"], ["last"]];
  const model = await cannedModel(says("", ...calls));
  expect(await answer(await agentOn(model, { tools }), "go")).toMatchObject({ status: "succeeded" });
  expect(resultsOf(model.requests[1])).toEqual([
    "done",
    '{"twice":4}',
    expect.stringMatching(/doesn't fit the schema of double.*#\/n.*"number"/),
    expect.stringMatching(/^There is no tool "nothing". The tools: slow, double/),
    expect.stringMatching(/^x{200000}\n\[5 more characters were cut.\]$/),
    "No.",
  ]);
});

test("calls that a server gives one id get ids of their own", async () => {
  const model = await cannedModel(says("", ["x", {}, "same"]), says("", ["x", {}, "same"]));
  await answer(await agentOn(model, { tools: [tool("x", () => {})] }), "go");
  expect(new Set(model.requests[2].messages.flatMap((message) => message.tool_call_id ?? [])).size).toBe(2);
});

test("it takes the AI SDK's own tools and model objects", async () => {
  const { z } = require("zod");
  const model = await cannedModel(says("", ["shout", { text: "a" }], ["shout", {}]));
  const provider = require("@ai-sdk/openai-compatible").createOpenAICompatible({ name: "own", baseURL: model.url });
  const inputSchema = z.object({ text: z.string(), end: z.string().default("!") });
  const tools = { shout: require("ai").tool({ inputSchema, execute: ({ text, end }) => text.toUpperCase() + end }) };
  await answer(await agentOn({}, { model: provider("m"), tools, coordinatorTools: false }), "go");
  expect(model.requests[0].tools).toMatchObject([{ function: { name: "shout", parameters: { required: ["text"] } } }]);
  expect(resultsOf(model.requests[1])).toEqual(["A!", expect.stringContaining("doesn't fit the schema of shout")]);
});

test("a tool gets the agent's directory, reports progress, and is no stall while it works", async () => {
  const slow = tool("slow", async (_, { cwd, progress }) => {
    progress("half way");
    // The test is of a limit in time, which has to pass.
    await new Promise((resolve) => setTimeout(resolve, 5000));
    return cwd;
  });
  const model = await cannedModel(says("", ["slow"]));
  const handler = await modelHandler({ model: "m", baseUrl: model.url, tools: [slow] });
  const agent = await lone({ handler: (turn) => handler({ ...turn, cwd: "/its/own" }), limits: { stallMs: 4000 } });
  expect(await answer(agent, "go")).toMatchObject({ status: "succeeded" });
  expect(resultsOf(model.requests[1])).toEqual(["/its/own"]);
  expect(JSON.stringify(await logOf(agent))).toContain("slow: half way");
});

test("a tool gets the secret for a mask that a tool has returned, and never gets the mask", async () => {
  const key = "sk-0123456789abcdef";
  vi.stubEnv("OPENAI_API_KEY", key);
  onTestFinished(() => void vi.unstubAllEnvs());
  const written = [];
  const text = "KEY=[secret:OPENAI_API_KEY]";
  const write = says("", ["write", { text }]);
  const tools = [
    tool("page", () => text),
    tool("read", () => `KEY=${key}`),
    tool("write", (input) => written.push(input.text)),
  ];
  const model = await cannedModel(says("", ["page"]), write, says("", ["read"]), says("ok"), write);
  const agent = await agentOn(model, { tools });
  for (const prompt of ["one", "two"]) await answer(agent, prompt);
  expect(resultsOf(model.requests.at(-1))).toEqual([text, expect.stringMatching(/^The call was not run/), text, "1"]);
  expect(written).toEqual([`KEY=${key}`]);
  expect(JSON.stringify([model.requests.map(linesOf), await logOf(agent)])).not.toContain(key);
});

test("two tools with one name are refused, whoever they come from", async () => {
  const model = await cannedModel();
  const named = (name) => tool(name, () => {});
  const refusal = async (options) => (await answer(await agentOn(model, options), "go")).error.message;
  await expect(agentOn(model, { tools: [named("x"), named("x")] })).rejects.toThrow('Two tools are named "x"');
  expect(await refusal({ tools: [named("approve_plan")] })).toMatch(/Two tools are named "approve_plan"/);
  expect(await refusal({ tools: [named("die")], mcpServers: { one: SERVER } })).toMatch(
    /"die", in your own tools and in the MCP server "one"/,
  );
  expect(model.requests).toEqual([]);
});

test.each([
  [{ modle: "m" }, /Did you mean "model"/],
  [{ tools: [{ name: "x" }] }, /tools: \[0\].description/],
  [{ tools: { x: { inputSchema: {} } } }, /x.execute: must be a function/],
  [{ mcpServers: { x: {} } }, /mcpServers.x: needs either command or url/],
  [{ mcpServers: { x: { command: "x", env: { A: `\${input:api-key}` } } } }, /only an editor can fill in/],
])("the options %j are refused", async (options, reason) => {
  await expect(modelHandler({ model: "m", ...options })).rejects.toThrow(reason);
});

describe("under a policy", () => {
  test("the persona is added to the instructions, and a denied tool is neither offered nor run", async () => {
    const model = await cannedModel(says("", ["rm"], ["ls"]));
    const worker = served(model, 'instructions: "Own.", tools: [tool("rm"), tool("ls")]');
    worker.write(start("c1", "go", { policy: { persona: "Given.", denied_tools: ["rm", "approve_plan"] } }));
    await worker.nth("turn.result");
    expect(linesOf(model.requests[0])[0]).toBe("system: Own.\n\nGiven.");
    expect(offered(model.requests[0])).toEqual(["ls", "update_plan_step", "ask_user_question"]);
    expect(resultsOf(model.requests[1])).toEqual([expect.stringContaining("A retry won't help"), '{"ran":{}}']);
    expect(worker.all("tool.started").map(({ name }) => name)).toEqual(["ls"]);
  });

  test("the budget stops the turn, also if the server tells no usage or the call is canceled", async () => {
    const silent = async ({ open, response, ending }) => {
      await open("x".repeat(400));
      response.end(ending([["ls"]]).replace(/.*"usage".*\n\n/, ""));
    };
    const model = await cannedModel(says("a", ["ls"]), says("b", ["ls"]), silent, holds("so far"));
    const worker = served(model, 'tools: [tool("ls")]');
    const policy = { token_budget: 15 };
    worker.write(start("c1", "go", { policy }));
    const usage = { input_tokens: 20, output_tokens: 10 };
    expect(await worker.nth("turn.result")).toMatchObject({ status: "canceled", cause: "budget", output: "ab", usage });
    worker.write(start("c2", "go", { policy }));
    expect(await worker.nth("turn.result", 2)).toMatchObject({ cause: "budget", usage: { output_tokens: 101 } });
    expect([model.requests.length, worker.all("tool.started").length]).toEqual([3, 1]);
    worker.write(start("c3", "go", { policy }));
    await worker.nth("message.delta", 4);
    worker.write(command("turn.cancel", { cause: "user" }));
    expect(await worker.nth("turn.result", 3)).toMatchObject({ cause: "user", usage: { output_tokens: 2 } });
  });
});

test("a call under review runs only as a person decides", async () => {
  const round = says("", ["rm", { n: 1 }, "a"], ["rm", { n: 2 }, "b"], ["rm", { n: 3 }, "c"], ["ls"]);
  const model = await cannedModel(round, says("", ["rm"]));
  const worker = served(model, 'review: ["rm"], tools: [tool("rm"), tool("ls")]');
  const decide = async (count, result) => {
    const { calls } = await worker.nth("approval.request", count);
    const { message_id } = worker.events.findLast(({ type }) => type === "approval.request");
    worker.write(command("request.reply", { request_id: message_id, result }));
    return calls.map(({ id }) => id);
  };
  worker.write(start("c1", "go"));
  const modifications = [
    { id: "a", action: "approve" },
    { id: "b", action: "modify", input: { n: 9 } },
    { id: "c", action: "deny" },
  ];
  expect(await decide(1, { action: "modify_tools", modifications })).toEqual(["a", "b", "c"]);
  await decide(2, { action: "reject_tools", feedback: "Too risky." });
  await worker.nth("turn.result");
  const refused = "The user did not allow this call.";
  expect(resultsOf(model.requests[2])).toEqual([
    '{"ran":{"n":1}}',
    '{"ran":{"n":9}}',
    refused,
    '{"ran":{}}',
    `${refused} Too risky.`,
  ]);
  expect(worker.all("tool.started")).toHaveLength(3);
});

test("a misspelt name under review fails the turn before anything runs", async () => {
  const agent = await agentOn(await cannedModel(), { tools: [tool("rm", () => {})], review: ["mr"] });
  expect((await answer(agent, "go")).error.message).toBe('There is no tool "mr" to review. The tools: rm.');
});

describe("an MCP server", () => {
  test("lends its tools, gets no key, is started again after it dies, and ends with the worker", async () => {
    const file = join(scratch(), "mcp.json");
    const mcpServers = { test: { ...SERVER, type: "stdio", env: { GIVEN: `\${PASSED}` }, prefix: "t_" } };
    writeFileSync(file, `\uFEFF${JSON.stringify({ mcpServers, other: 1 })}\r\n`);
    const model = await cannedModel(
      says("", ["t_math_add", { a: 1, b: 2 }], ["t_broken"], ["t_whoami"]),
      says("", ["t_die"]),
      says("ok"),
      says("", ["t_whoami"]),
    );
    const env = { PASSED: "passed", OPENAI_API_KEY: "sk-0123456789" };
    const agent = await lone({ command: modelCommand(model.url, "--mcp-config", file), env });
    for (const prompt of ["one", "two"]) expect(await answer(agent, prompt)).toMatchObject({ status: "succeeded" });
    const results = resultsOf(model.requests.at(-1));
    const whoami = expect.stringMatching(/^\d+,passed,,$/);
    expect(results).toEqual(["3", "It broke.", whoami, expect.stringContaining("Connection closed"), whoami]);
    const pid = Number.parseInt(results[4], 10);
    expect(isAlive(pid)).toBe(true);
    await agent.stop();
    expect(isAlive(pid)).toBe(false);
  });

  test("is read from the files of other clients, and a key that is written there stays secret", async () => {
    const file = join(scratch(), "mcp.json");
    const theirs = { disabled: false, autoApprove: [], disabledTools: [], timeout: 60, transportType: "stdio" };
    const key = "ghp_0123456789abcdef";
    const servers = {
      one: { ...SERVER, ...theirs, env: { GIVEN: `\${env:PASSED}`, PORT: 8080 }, prefix: "a_" },
      two: {
        ...SERVER,
        args: [basename(SERVER.args[0])],
        cwd: dirname(SERVER.args[0]),
        env: { GIVEN: key },
      },
      off: { command: "no-such-server", args: [`\${UNSET}`], disabled: true },
    };
    writeFileSync(file, JSON.stringify({ inputs: [], servers }));
    const model = await cannedModel(says("", ["a_whoami"], ["whoami"]));
    const agent = await lone({
      command: modelCommand(model.url, "--mcp-config", file),
      env: { PASSED: "passed", KEY: key, TURNWIRE_SECRETS: "KEY" },
    });
    expect(await answer(agent, "go")).toMatchObject({ status: "succeeded" });
    expect(resultsOf(model.requests[1]).map((result) => result.split(",")[1])).toEqual(["passed", "[secret:KEY]"]);
  });

  test("is left to fill in an argument from its own env, whose key no error repeats", async () => {
    const source = "console.error(process.argv[1], process.env.AUTH.slice(7))";
    const bad = {
      command: process.execPath,
      args: ["-e", source, `\${AUTH}`],
      env: { AUTH: "Bearer 0123456789abcdef" },
    };
    const agent = await agentOn(await cannedModel(), { mcpServers: { bad } });
    expect((await answer(agent, "go")).error.message).toMatch(/\n\$\{AUTH\} \[secret:AUTH:token\]$/);
  });

  test("is reached over HTTP, and the variable in its header stays secret", async () => {
    const child = spawn(SERVER.command, [...SERVER.args, "http"]);
    onTestFinished(() => void child.kill());
    vi.stubEnv("PASS", "open-sesame");
    onTestFinished(() => void vi.unstubAllEnvs());
    const url = String(await once(child.stdout, "data")).trim();
    const model = await cannedModel(says("", ["whoami"]));
    await answer(
      await agentOn(model, { mcpServers: { web: { url, headers: { authorization: `Bearer \${PASS}` } } } }),
      "go",
    );
    expect(resultsOf(model.requests[1])).toEqual([expect.stringMatching(/,\[secret:authorization\]$/)]);
  });

  test.each([
    [{ command: "no-such-server" }, /Can't use the MCP server "bad": there is no such program/],
    [{ command: process.execPath, args: ["-e", 'console.error("Log in first")'] }, /closed.*\n.*Log in first/],
  ])("that doesn't start fails the turn with the cause", async (bad, cause) => {
    const agent = await agentOn(await cannedModel(), { mcpServers: { bad } });
    expect((await answer(agent, "go")).error.message).toMatch(cause);
  });
});
