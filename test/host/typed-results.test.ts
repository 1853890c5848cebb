import { createRequire } from "node:module";
import { connectHost } from "@turnwire/runtime";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "../support/turnwire.js";
import { answer, lone, scratch, testHost } from "./support.js";

const { z } = createRequire(`${ROOT}packages/runtime/package.json`)("zod");
const REVIEW = { type: "object", properties: { is_fine: { type: "boolean" } }, required: ["is_fine"] };
/** Returns its prompt as a value. */
const parsing = { handler: (turn) => JSON.parse(turn.prompt) };
const invalid = (message) => ({
  status: "failed",
  error: { code: "invalid_value", message: expect.stringMatching(message) },
});

test.each([
  ["that fits", '{"is_fine":true}', REVIEW, { status: "succeeded", value: { is_fine: true } }],
  ["that doesn't fit", '{"is_fine":1}', REVIEW, invalid(/value\/is_fine: .*"boolean"/)],
  ["that is missing", '"Fine."', REVIEW, invalid(/gave no value/)],
  ["in the text", JSON.stringify('```json\n{"is_fine":false}\n```'), REVIEW, { value: { is_fine: false } }],
  ["that is a string", '"12"', { type: "string" }, { status: "succeeded", value: "12" }],
  ["that is null", "null", { type: ["null", "object"] }, { status: "succeeded", value: null }],
  ["that is a string or null", '"12"', { anyOf: [{ type: "string" }, { type: "null" }] }, { value: "12" }],
  ["that is a listed string", '"yes"', { enum: ["yes", "no"] }, { value: "yes" }],
  ["that JSON has no number for", "[1e999]", {}, invalid(/It holds Infinity/)],
  ["that only inherits a property", "{}", { required: ["constructor"] }, invalid(/constructor/)],
  [
    "that a pattern never finishes with",
    `["${"a".repeat(60)}!"]`,
    { items: { pattern: "^(a+)+$" } },
    invalid(/took more/),
  ],
])("a value %s", async (_, prompt, outputSchema, expected) => {
  const outcome = await answer(await lone(parsing), prompt, { outputSchema });
  expect(outcome).toMatchObject(expected);
  if (outcome.status === "failed") expect(outcome.value).toBeUndefined();
});

test("a schema that can't be used is refused at the send", async () => {
  const agent = await lone(parsing);
  const refused = [
    [[], /must be a JSON Schema object/],
    [{ properties: { a: { type: "text" } } }, /#\/properties\/a\/type must be one of/],
    [{ required: "a" }, /required must be a list/],
    [{ pattern: "(" }, /regular expression/],
    [{ items: { $ref: "https://example.com/a.json" } }, /nothing is fetched/],
    [{ $ref: "#/$defs/none" }, /which it doesn't have/],
    [{ anyOf: [{ $ref: "#" }] }, /leads back to itself/],
    [{ description: "x".repeat(70_000) }, /64 KiB/],
    [z.date(), /Date/],
  ];
  for (const [outputSchema, message] of refused) {
    await expect(agent.send("1", { outputSchema })).rejects.toMatchObject({
      code: "invalid_argument",
      message: expect.stringMatching(message),
    });
  }
  const tree = { type: "array", items: { $ref: "#" } };
  expect(await answer(agent, "[[],[[]]]", { outputSchema: tree })).toMatchObject({ status: "succeeded" });
  expect((await agent.info()).lifetimeTurns).toBe(1);
});

test("a zod schema crosses the control socket, and its defaults and refinements apply", async () => {
  const stateDir = scratch();
  await testHost({ stateDir, agents: { it: parsing } });
  const client = await connectHost({ stateDir });
  onTestFinished(() => client.close());
  const agent = await client.spawn("it");
  const outputSchema = z.object({
    n: z.number().refine((n) => n !== 13, "Unlucky."),
    tags: z.array(z.string()).default([]),
  });
  expect((await answer(agent, '{"n":1}', { outputSchema })).value).toEqual({ n: 1, tags: [] });
  expect(await answer(agent, '{"n":"1"}', { outputSchema })).toMatchObject(invalid(/value\/n/));
  expect(await answer(agent, '{"n":13}', { outputSchema })).toMatchObject(invalid(/Unlucky/));
});

test("the refinements of a definition's zod schema bind its turns, also asynchronous ones", async () => {
  const refined = (check) => ({ ...parsing, outputSchema: z.object({ n: z.number() }).refine(check, "Unlucky.") });
  const agents = { it: refined(({ n }) => n !== 13), later: refined(async ({ n }) => n !== 13) };
  const host = await testHost({ stateDir: scratch(), agents });
  const agent = await host.spawn("it");
  expect((await answer(agent, '{"n":1}')).value).toEqual({ n: 1 });
  expect(await answer(agent, '{"n":13}')).toMatchObject(invalid(/Unlucky/));
  expect((await answer(agent, '{"n":13}', { outputSchema: { type: "object" } })).value).toEqual({ n: 13 });
  const later = await host.spawn("later");
  expect((await answer(later, '{"n":1}')).value).toEqual({ n: 1 });
  expect(await answer(later, '{"n":13}')).toMatchObject(invalid(/Unlucky/));
});

test("a definition, a spawn and create_task each give a schema", async () => {
  const lead = async (turn) => {
    const createTask = turn.tools().find(({ name }) => name === "create_task");
    const { task_id: id } = await createTask.run({ agent: "free", prompt: "{}", output_schema: REVIEW });
    const tasks = [
      turn.task(id),
      await turn.spawn("free", '{"is_fine":true}', { outputSchema: REVIEW }),
      await turn.spawn("free", '{"someName":1}', { outputSchema: z.object({ someName: z.number() }) }),
      await turn.spawn("bound", "{}"),
    ];
    const outcomes = await Promise.all(tasks.map((task) => task.wait()));
    const refusal = await turn.spawn("free", "1", { outputSchema: { type: 1 } }).catch((error) => error.code);
    return [...outcomes.map(({ value, error }) => error?.code ?? value), refusal];
  };
  const agents = {
    lead: { handler: lead, delegates: ["free", "bound"] },
    free: parsing,
    bound: { ...parsing, outputSchema: REVIEW },
  };
  const { value } = await answer(await (await testHost({ agents })).spawn("lead"), "go");
  expect(value).toEqual(["invalid_value", { is_fine: true }, { someName: 1 }, "invalid_value", "invalid_request"]);
});

test("a number in the text is kept exactly, or fails the turn", async () => {
  const agent = await lone({ handler: (turn) => turn.prompt });
  const read = (text) => answer(agent, `{"a":"\\\\","id":${text}}`, { outputSchema: { type: "object" } });
  const changed = ["1790000000000000123", "-9007199254740993", "9007199254740993.0", "1152921504606846976", "1e999"];
  for (const text of changed) expect(await read(text)).toMatchObject(invalid(`${text} .* Make it a string`));
  const kept = ["9007199254740992", "10000000000000000000000", "6.02e23", "0.1", '"\\"1790000000000000123"'];
  for (const text of kept) expect((await read(text)).value.id).toBe(JSON.parse(text));
});
