import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import { formatScript } from "@turnwire/protocol";
import OpenAI from "openai";
import { afterAll, expect, test } from "vitest";
import { startLoopbackModel } from "../../src/index.js";

const model = await startLoopbackModel();
afterAll(() => model.close());

const openai = new OpenAI({ baseURL: model.url, apiKey: "none" });
const anthropic = new Anthropic({ baseURL: model.url, apiKey: "none" });
const httpOptions = { baseUrl: new URL(model.url).origin };
const google = new GoogleGenAI({ apiKey: "none", vertexai: false, httpOptions });

const object = (properties) => ({ type: "object", properties, required: Object.keys(properties) });
const schema = object({ city: { type: "string" } });
const messages = [{ role: "user", content: "Where?" }];
const chat = async (more) =>
  (await openai.chat.completions.create({ model: "m", messages, ...more })).choices[0].message;
const respond = (more) => openai.responses.create({ model: "m", input: "Where?", ...more });
const claude = (more) => anthropic.messages.stream({ model: "m", max_tokens: 9, messages, ...more }).finalMessage();
const gemini = (config) => google.models.generateContent({ model: "m", contents: "Where?", config });
const asJson = (schema) => ({ response_format: { type: "json_schema", json_schema: { name: "a", schema } } });
const functions = (...names) => names.map((name) => ({ type: "function", function: { name, parameters: schema } }));

test("each API answers with JSON when a request has a schema", async () => {
  const format = { type: "json_schema", name: "a", schema };
  const texts = [
    (await chat(asJson(schema))).content,
    (await respond({ text: { format } })).output_text,
    (await claude({ output_config: { format } })).content[0].text,
    (await gemini({ responseMimeType: "application/json", responseJsonSchema: schema })).text,
    (await gemini({ responseMimeType: "application/json", responseSchema: schema })).text,
  ];
  expect(texts).toEqual(Array(5).fill('{"city":"ok"}'));
});

test("each API calls a tool that the request forces", async () => {
  const named = { type: "function", function: { name: "place" } };
  const [call] = (await chat({ tools: functions("rm", "place"), tool_choice: named })).tool_calls;
  expect(call.function).toEqual({ name: "place", arguments: '{"city":"ok"}' });
  const tools = [{ type: "function", name: "place", parameters: schema }];
  expect((await respond({ tools, tool_choice: "required" })).output).toMatchObject([call.function]);
  const forced = { tools: [{ name: "place", input_schema: schema }], tool_choice: { type: "tool", name: "place" } };
  expect((await claude(forced)).content.at(-1)).toMatchObject({ name: "place", input: { city: "ok" } });
  const { functionCalls } = await gemini({
    tools: [{ functionDeclarations: [{ name: "place", parametersJsonSchema: schema }] }],
    toolConfig: { functionCallingConfig: { mode: "ANY" } },
  });
  expect(functionCalls).toMatchObject([{ name: "place", args: { city: "ok" } }]);
});

test("of several tools, it picks only one that is named as taking the answer", async () => {
  const answer = await chat({ tools: functions("rm", "final_result"), tool_choice: "required" });
  expect(answer.tool_calls[0].function.name).toBe("final_result");
  expect((await chat({ tools: functions("rm", "send"), tool_choice: "required" })).tool_calls).toBeUndefined();
});

test("a prompt that follows a forced call begins a new turn", async () => {
  const forced = { tools: functions("rm", "final_result"), tool_choice: "required" };
  const first = await chat(forced);
  const result = { role: "tool", tool_call_id: first.tool_calls[0].id, content: "Done." };
  const next = { role: "user", content: formatScript([{ fail: "on purpose" }]) };
  await expect(chat({ ...forced, messages: [...messages, first, result, next] })).rejects.toThrow("on purpose");
});

test("a script that says a JSON object is kept", async () => {
  const script = [{ role: "user", content: formatScript([{ say: '{"city":"Oslo"}' }]) }];
  expect((await chat({ ...asJson(schema), messages: script })).content).toBe('{"city":"Oslo"}');
});

test.each([
  [{ enum: ["a", "b"] }, "a"],
  [{ const: 0 }, 0],
  [{ type: "string", minLength: 4 }, "okkk"],
  [{ type: "string", maxLength: 1 }, "o"],
  [{ type: "string", format: "date" }, "2026-01-01"],
  [{ type: "string", pattern: "^[A-Z]{2}-\\d$" }, expect.stringMatching(/^[A-Z]{2}-\d$/)],
  [{ type: "integer", minimum: 1, maximum: 1 }, 1],
  [{ type: "integer", exclusiveMinimum: 0, multipleOf: 5 }, 5],
  [{ type: "integer", exclusiveMaximum: -3 }, -4],
  [{ type: "number", exclusiveMinimum: 0, exclusiveMaximum: 1 }, 0.5],
  [{ type: "array", items: { type: "boolean" }, minItems: 2 }, [false, false]],
  [{ type: "array", items: { $ref: "#" } }, []],
  [{ anyOf: [{ $ref: "#" }, { type: "null" }] }, null],
  [{ oneOf: [{ $ref: "#/$defs/place" }, { type: "string" }] }, { city: "ok" }],
  [{ allOf: [schema, object({ n: { type: "number" } })] }, { city: "ok", n: 0 }],
])("a field with the schema %j gets %j", async (field, value) => {
  const { content } = await chat(asJson({ ...object({ field }), $defs: { place: schema } }));
  expect(JSON.parse(content)).toEqual({ field: value });
});

test("a schema that no value can fit gets an error", async () => {
  const endless = object({ a: { $ref: "#" }, b: { $ref: "#" }, c: { $ref: "#" } });
  await expect(chat(asJson(endless))).rejects.toThrow("400 The loopback model can't make a value");
});
