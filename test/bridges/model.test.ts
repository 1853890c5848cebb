import { appendFileSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { modelHandler } from "@turnwire/runtime/model";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { command, start } from "../../packages/runtime/test/support/spawn-worker.js";
import { answer, lone, scratch, testHost, until } from "../host/support.js";
import { turnwire } from "../support/turnwire.js";
import { cannedModel, holds, linesOf, modelCommand, refuses, says, served } from "./canned-model.js";

const KEY = "sk-test/0123456789+abcdefghij";

function setEnv(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

const agentOn = async ({ url }, options = {}, hostOptions = {}) =>
  lone({ handler: await modelHandler({ model: "m", baseUrl: url, ...options }) }, hostOptions);
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((file) => statSync(file).isFile());
const edited =
  (edit, ...calls) =>
  async ({ response, open, ending }) => {
    await open("so far");
    response.end(edit(ending(calls)));
  };

describe.each(["openai", "anthropic"])("in the %s style", (api) => {
  const keyEnv = `${api.toUpperCase()}_API_KEY`;

  test("it streams, reports usage, and sends the key and the instructions", async () => {
    setEnv({ [keyEnv]: `${KEY}\n` });
    const model = await cannedModel(says(["Hel", "lo"]));
    const agent = await agentOn(model, { api, instructions: "Be brief.", temperature: 0.5, maxOutputTokens: 9 });
    expect(await answer(agent, "hi")).toMatchObject({
      status: "succeeded",
      output: "Hello",
      usage: { inputTokens: 10, outputTokens: 5 },
    });
    const [{ headers, system, messages, ...request }] = model.requests;
    expect(headers.authorization ?? `Bearer ${headers["x-api-key"]}`).toBe(`Bearer ${KEY}`);
    expect(system?.[0].text ?? messages[0].content).toBe("Be brief.");
    expect(request).toMatchObject({ model: "m", stream: true, temperature: 0.5, max_tokens: 9 });
  });

  const thrice = (one) => [one, one, one];
  const resets = async ({ open, response }) => {
    await open("so far");
    response.socket.end();
  };
  const page = ({ response }) => response.writeHead(502, { "retry-after": "0" }).end("<h1>No upstream</h1>");
  const broken = (text) => text.replace(/\\"a\\":1\}/, '\\"a\\":');
  test.each([
    ["a wrong key", [refuses(401, "Bad key")], /HTTP 401: Bad key\. Check the key in \w+_API_KEY\./, ""],
    ["a 429", thrice(refuses(429, "Slow down")), /HTTP 429, in 3 attempts: Slow down/, ""],
    ["a 429 with a long wait", [refuses(429, "No quota", { "retry-after": "3600" })], /HTTP 429: No quota/, ""],
    ["a 500 after a tool", [says("so far", ["x"]), ...thrice(refuses(500, "Oops"))], /HTTP 500.*Oops/, "so far"],
    ["a proxy's page", thrice(page), /HTTP 502.*No upstream/, ""],
    [
      "a web page",
      [({ response }) => response.setHeader("content-type", "text/html").end("<p>")],
      /text\/html.*base URL/,
      "",
    ],
    ["a redirect", [refuses(307, "Moved", { location: "/elsewhere" })], /redirect is not followed/, ""],
    ["a stream that ends early", [edited(() => "")], /cut short.*without a finish reason/, "so far"],
    ["a connection that breaks", [resets], /cut short.*other side closed/, "so far"],
    ["garbage in the stream", [edited(() => "data: {nope\n\n")], /cut short.*JSON/, "so far"],
    [
      "the limit of tokens",
      [edited((text) => text.replace('"stop"', '"length"').replace("end_turn", "max_tokens"))],
      /limit of tokens/,
      "so far",
    ],
    ["malformed tool arguments", [edited(broken, ["x", { a: 1 }])], /called "x" with malformed arguments/, "so far"],
    ["tool arguments that are no object", [says("so far", ["x", [1]])], /malformed arguments/, "so far"],
  ])("%s fails the turn with the cause and its output, and the next one works", async (_, answers, cause, output) => {
    setEnv({ [keyEnv]: KEY });
    const model = await cannedModel(...answers);
    const agent = await agentOn(model, { api, retries: 2 });
    expect(await answer(agent, "one")).toMatchObject({
      status: "failed",
      output,
      error: { message: expect.stringMatching(cause) },
    });
    expect(await answer(agent, "two")).toMatchObject({ status: "succeeded", output: "ok" });
    expect(model.requests).toHaveLength(answers.length + 1);
  });

  test("a key that the server or a tool echoes reaches no output, log, transcript or store", async () => {
    const cwd = scratch();
    const tools = join(scratch(), "tools.mjs");
    writeFileSync(
      tools,
      `console.log("loading");
      const tool = (name, run) => ({ name, description: "", inputSchema: { type: "object" }, run });
      export default [tool("env", () => ({ [process.env.MY_AUTH]: 1 })), tool("oops", () => { throw process.env.MY_AUTH; })];`,
    );
    const model = await cannedModel(
      says([..."a s", ...` ${KEY} and `, KEY.slice(0, 9), KEY.slice(9)], ["env", { key: KEY }], ["oops"]),
      refuses(401, `Wrong key ${KEY}, ${encodeURIComponent(KEY)}, ${"x".repeat(930)}${KEY}`),
    );
    const worker = modelCommand(model.url, "--api", api, "--key-env", "MY_AUTH", "--tools", tools);
    const flags = ["--pass-env", "MY_AUTH", "--transcripts", "transcripts"];
    const ran = await turnwire(["run", ...flags, "hi", "--", ...worker], { cwd, env: { MY_AUTH: KEY } });
    expect(ran).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("Wrong key [secret:MY_AUTH], [secret:MY_AUTH"),
    });
    expect(ran.stdout).toMatch(/^a s \[secret:MY_AUTH\] and \[secret:MY_AUTH\]/);
    const files = filesIn(cwd);
    expect(files.join()).toMatch(/(?=.*conversation)(?=.*transcripts)(?=.*\.(db|sqlite))/);
    const seen = [ran.stdout, ran.stderr, JSON.stringify(model.requests[1].messages)];
    for (const text of [...seen, ...files.map((file) => readFileSync(file, "latin1"))]) {
      expect(text).not.toMatch(/sk-test|abcdefghij/);
    }
  });
});

test("a server that is not there fails the turn, and so does a key that is missing or no header", async () => {
  const model = await cannedModel(({ response }) => response.destroy());
  const messageOf = async (options) => (await answer(await agentOn(model, options), "hi")).error.message;
  expect(await messageOf({ retries: 0 })).toMatch(/127.0.0.1.* could not be reached: .*closed/);
  expect(await messageOf({ keyEnv: "NOT_SET" })).toMatch(/^NOT_SET is not set.*--pass-env NOT_SET/);
  setEnv({ ODD: "first-line\nsecond-line" });
  expect(await messageOf({ keyEnv: "ODD" })).toBe("ODD has a character that no header can hold.");
  expect(model.requests).toHaveLength(1);
});

test("a 500 that passes costs only a retry", async () => {
  const agent = await agentOn(await cannedModel(refuses(500, "Oops")));
  expect(await answer(agent, "hi")).toMatchObject({ status: "succeeded", output: "ok" });
});

test("a steer reaches the next model call, also when the model had finished", async () => {
  const model = await cannedModel(async ({ open, response, ending }) => {
    await open("One.");
    worker.write(command("turn.steer", { text: "in French" }, { message_id: "s1" }) + command("agent.ping"));
    await worker.nth("agent.heartbeat");
    response.end(ending());
  }, says("Un."));
  const worker = served(model);
  worker.write(start("c1", "count"));
  expect(await worker.nth("turn.result")).toMatchObject({ output: "One.\n\nUn.", usage: { input_tokens: 20 } });
  expect(worker.all("turn.steered")).toEqual([{ command_id: "s1" }]);
  expect(worker.all("turn.started").map((started) => started.nested_turn)).toEqual([undefined, true, true]);
  expect(linesOf(model.requests[1])).toEqual(["user: count", "assistant: One.", "user: in French"]);
});

test("a turn ends after its most model calls", async () => {
  const model = await cannedModel(says("", ["x"]), says("", ["x"]));
  const agent = await agentOn(model, { maxCalls: 2 });
  expect((await answer(agent, "hi")).error.message).toMatch(/made 2 model calls/);
  expect(model.requests).toHaveLength(2);
});

describe("the conversation", () => {
  test("survives a worker that is killed in a tool call, and a line that the crash cut short", async () => {
    const stateDir = join(scratch(), "state");
    const tools = join(scratch(), "tools.mjs");
    const run = '() => process.kill(process.pid, "SIGKILL")';
    writeFileSync(tools, `export default [{ name: "crash", description: "", inputSchema: {}, run: ${run} }];`);
    const model = await cannedModel(says("Hi Ada"), says("Wait", ["crash"]));
    const agent = await lone({ command: modelCommand(model.url, "--tools", tools) }, { stateDir });
    await answer(agent, "I am Ada");
    expect(await answer(agent, "crash")).toMatchObject({ status: "succeeded", answer: "ok" });
    await agent.stop();
    const file = filesIn(stateDir).find((name) => name.endsWith("conversation.jsonl"));
    expect(statSync(file).mode & 0o777).toBe(0o600);
    appendFileSync(file, '{"message":{"role":"to');
    await answer(agent, "Who am I?");
    await answer(agent, "Thanks");
    expect(linesOf(model.requests[4])).toEqual([
      "user: I am Ada",
      "assistant: Hi Ada",
      "user: crash",
      "assistant: Wait",
      expect.stringMatching(/^tool: .*interrupted/),
      "assistant: ok",
      "user: Who am I?",
      "assistant: ok",
      "user: Thanks",
    ]);

    for (const [text, complaint] of [
      [readFileSync(file, "utf8").replace("Hi Ada", '"'), /damaged in line 3/],
      ['{"format":"turnwire-conversation","version":2}\n', /newer turnwire/],
    ]) {
      writeFileSync(file, text);
      expect((await answer(agent, "hi")).error.message).toMatch(complaint);
      expect(readFileSync(file, "utf8")).toBe(text);
    }
  });

  test("keeps what a canceled turn had said, and the server sees the worker hang up", async () => {
    const model = await cannedModel(holds("so far"));
    const agent = await agentOn(model);
    const turn = await agent.send("one");
    await until(agent, { type: "output" });
    await turn.cancel();
    expect(await turn.result).toMatchObject({ status: "canceled", output: "so far" });
    await model.requests[0].closed;
    await answer(agent, "two");
    expect(linesOf(model.requests[1])).toEqual([
      "user: one",
      expect.stringMatching(/^assistant: so far\n\n\[/),
      "user: two",
    ]);
  });

  test("is one agent's own, though a handler is shared", async () => {
    const model = await cannedModel();
    const host = await testHost({
      agents: { it: { handler: await modelHandler({ model: "m", baseUrl: model.url }) } },
    });
    const [first, second] = [await host.spawn("it"), await host.spawn("it")];
    for (const [agent, prompt] of [
      [first, "a"],
      [second, "b"],
      [first, "c"],
    ])
      await answer(agent, prompt);
    expect(model.requests.map((request) => linesOf(request).join())).toEqual([
      "user: a",
      "user: b",
      "user: a,assistant: ok,user: c",
    ]);
  });
});

test.each([
  [["--base-url", "localhost:8080"], /must begin with http/],
  [["--base-url", "http://me:hunter2@127.0.0.1/v1"], /^(?!.*hunter2).*can't have a user/],
  [["--key-env", KEY], /^(?!.*sk-test).*must be the name of a variable/],
  [["--max-calls", "0"], /maxCalls/],
  [["--tools", "nowhere.js"], /Can't load the tools in nowhere.js/],
  [["--mcp-config", "package.json"], /has no "mcpServers"/],
])("worker model %j is refused with the reason", async (flags, reason) => {
  const ran = await turnwire(["worker", "model", "--model", "m", ...flags]);
  expect(ran).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(reason) });
});
