// The model worker's typed results, attachments and resumed turns.
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { modelHandler } from "@turnwire/runtime/model";
import { describe, expect, test } from "vitest";
import { answer, lone, scratch, testHost, until } from "../host/support.js";
import { ROOT } from "../support/turnwire.js";
import { cannedModel, holds, linesOf, refuses, says } from "./canned-model.js";

const outputSchema = { type: "object", properties: { n: { type: "number" } }, required: ["n"] };
const PNG = Buffer.from("89504e470d0a1a0a00ff", "hex");
const tool = (name, run) => ({ name, description: name, inputSchema: { type: "object" }, run });
const definitionOn = async ({ url }, options) => ({
  handler: await modelHandler({ model: "m", baseUrl: url, ...options }),
});
const agentOn = async (model, options) => lone(await definitionOn(model, options));

test("the answer is told from the narration, and gives the summary", async () => {
  const model = await cannedModel(says("I'll look.", ["look"]), says("Yes.\nBecause."));
  expect(await answer(await agentOn(model, { tools: [tool("look", () => "")] }), "go")).toMatchObject({
    output: "I'll look.\n\nYes.\nBecause.",
    answer: "Yes.\nBecause.",
    summary: "Yes.",
  });
});

test("the loop runs under the SDK's own serve", async () => {
  const model = await cannedModel(says("Yes."));
  const source = `import { modelHandler } from "@turnwire/runtime/model";
    import { serve } from "@turnwire/runtime/worker";
    serve(await modelHandler({ model: "m", baseUrl: "${model.url}" }));`;
  const agent = await lone({ command: [process.execPath, "--input-type=module", "--eval", source], cwd: ROOT });
  expect(await answer(agent, "go")).toMatchObject({ status: "succeeded", output: "Yes." });
});

describe("under an output schema", () => {
  test("it asks for structured output, and once more with the validator's message", async () => {
    const model = await cannedModel(says('{"n":"1"}'), says('{"n":1}'), says("No."), says("Still no."));
    const agent = await agentOn(model);
    expect(await answer(agent, "go", { outputSchema })).toMatchObject({ status: "succeeded", value: { n: 1 } });
    expect(model.requests[0].response_format.json_schema).toMatchObject({ schema: outputSchema, strict: true });
    expect(linesOf(model.requests[1]).at(-1)).toMatch(/^user: .*value\/n: .*"number"/);
    expect((await answer(agent, "go", { outputSchema })).error).toMatchObject({ code: "invalid_value" });
    expect(model.requests).toHaveLength(4);
  });

  test("the narration is never the value", async () => {
    const model = await cannedModel(says('{"n":1}', ["look"]), says(""), says(""));
    const outcome = await answer(await agentOn(model, { tools: [tool("look", () => "")] }), "go", { outputSchema });
    expect(outcome).toMatchObject({ status: "failed", error: { code: "invalid_value" } });
  });

  test("it asks again for an integer that would be rounded", async () => {
    const model = await cannedModel(says('{"n":1790000000000000123}'), says('{"n":1790000000000000123}'));
    const { error } = await answer(await agentOn(model), "go", { outputSchema });
    const message = expect.stringMatching(/1790000000000000123 .* Make it a string/);
    expect([linesOf(model.requests[1]).at(-1), error]).toEqual([message, { code: "invalid_value", message }]);
  });

  test("a provider is asked for the preferred one of alternatives that accept anything", async () => {
    const model = await cannedModel(says('{"n":1}'));
    const lenient = { ...outputSchema, properties: { n: { anyOf: [{ type: "number" }, {}] } } };
    await answer(await agentOn(model), "go", { outputSchema: lenient });
    expect(model.requests[0].response_format.json_schema).toMatchObject({ schema: outputSchema, strict: true });
  });

  test("with tools, a server that may not take both gets the schema only for the correction", async () => {
    const model = await cannedModel(says("One."), says('{"n":1}'));
    await answer(await agentOn(model, { tools: [tool("look", () => "")] }), "go", { outputSchema });
    expect(model.requests.map((request) => request.response_format?.type)).toEqual([undefined, "json_schema"]);
  });

  test("a server without structured output finds the schema in the system prompt", async () => {
    const model = await cannedModel(refuses(400, "response_format is not supported"), says('{"n":1}'));
    expect((await answer(await agentOn(model), "go", { outputSchema })).value).toEqual({ n: 1 });
    expect(model.requests[1].response_format).toBeUndefined();
    expect(linesOf(model.requests[1])[0]).toContain(JSON.stringify(outputSchema));
  });
});

describe("files", () => {
  test.each(["openai", "openai-responses", "anthropic", "google"])("reach the %s API, also from tools", async (api) => {
    const model = await cannedModel(says("", ["shoot"]));
    const shot = { content: [{ type: "image", mimeType: "image/png", data: "c2hvdA==" }] };
    const agent = await agentOn(model, { api, tools: [tool("shoot", () => shot)] });
    const attachments = [
      { name: "a.png", data: PNG },
      { name: "b.json", mediaType: "application/json", data: "some notes" },
    ];
    expect(await answer(agent, "go", { attachments })).toMatchObject({ status: "succeeded" });
    const [first, second] = model.requests.map((request) => JSON.stringify(request));
    expect(first).toContain(PNG.toString("base64"));
    expect(first).toContain("some notes");
    expect(second).toMatch(/(base64,|"data":")c2hvdA==/);
  });

  test("that the API can't take fail the turn, and the prompt is not sent alone", async () => {
    const model = await cannedModel();
    const outcome = await answer(await agentOn(model), "go", {
      attachments: [{ name: "a.bin", data: Buffer.of(0, 255) }],
    });
    expect([outcome.status, model.requests]).toEqual(["failed", []]);
  });
});

describe("a resumed turn", () => {
  async function resumed(model, tools, isCutOff, between = () => {}) {
    const stateDir = scratch();
    const open = async () => testHost({ stateDir, agents: { it: await definitionOn(model, { tools }) } });
    const first = await open();
    const agent = await first.spawn("it", { id: "a" });
    await agent.send("go", { commandId: "c" });
    await until(agent, isCutOff);
    await first.close();
    between(stateDir);
    const next = await (await open()).get("a");
    return { agent: next, outcome: await next.turn("c").result };
  }

  test.each([
    ["with", () => {}],
    ["without", (stateDir) => rmSync(join(stateDir, "agents"), { recursive: true })],
  ])("repeats no finished call, %s the files of its first worker", async (_, between) => {
    let runs = 0;
    const model = await cannedModel(says("Counting.", ["count"]), holds("It was"), says("It is one."));
    const isCutOff = ({ text }) => text?.includes("It was");
    const { agent, outcome } = await resumed(model, [tool("count", () => ++runs)], isCutOff, between);
    expect(outcome).toMatchObject({ status: "succeeded", output: "Counting.\n\nIt is one.", summary: "It is one." });
    await answer(agent, "next");
    const history = ["user: go", "assistant: Counting.", "tool: 1", "assistant: It is one.", "user: next"];
    expect([runs, model.requests.length, linesOf(model.requests[3])]).toEqual([1, 4, history]);
  });

  test("tells the model of a tool call that was cut off, and doesn't run it again", async () => {
    let runs = 0;
    const model = await cannedModel(says("", ["pay"]));
    const pay = tool("pay", (_, { signal }) => ++runs && once(signal, "abort"));
    const { outcome } = await resumed(model, [pay], ({ message }) => message?.type === "tool.started");
    expect([outcome.status, runs]).toEqual(["succeeded", 1]);
    expect(linesOf(model.requests[1]).at(-1)).toMatch(/^tool: This call was interrupted/);
  });

  test("needs no worker while it asks a person", async () => {
    const model = await cannedModel(says("", ["ask_user_question", { question: "Which?" }]));
    const host = await testHost({ agents: { it: await definitionOn(model) }, limits: { suspendMs: 1 } });
    const agent = await host.spawn("it");
    const turn = await agent.send("go");
    await until(agent, { type: "process", state: "exited" });
    const [{ id }] = await host.approvals();
    await host.decide(id, { action: "answer_question", questionId: "question", text: "That one." });
    expect(await turn.result).toMatchObject({ status: "succeeded", output: "ok" });
    expect(linesOf(model.requests[1])).toEqual(["user: go", "assistant: ", expect.stringContaining("That one.")]);
  });
});
