import { expect, test } from "vitest";
import { breakingChanges, withoutProse } from "../../scripts/release/compare-schemas.js";
import { currentSchemas, renewed } from "../../scripts/release/released-schemas.js";

const { schemas: today } = currentSchemas();

function changed(change) {
  const schemas = structuredClone(today);
  change(schemas);
  return schemas;
}

const result = (schemas) => schemas["turn.result"];
const field = (schemas, name) => result(schemas).properties[name];
const when = (tag, value, then) => ({ if: { required: [tag], properties: { [tag]: { const: value } } }, then });
const branch = (schema, value) => schema.allOf.find((part) => JSON.stringify(part.if).includes(`"${value}"`));
const set = (object, fields) => Object.assign(object, fields);

test.each([
  ["turn.result: the schema is gone", (s) => delete s["turn.result"]],
  ["turn.result.summary: the field is gone", (s) => delete result(s).properties.summary],
  ["turn.result.output: it is now required", (s) => result(s).required.push("output")],
  ["turn.result.status: it is no longer required", (s) => set(result(s), { required: ["turn_id"] })],
  ['turn.result.output: the type "string" is no longer', (s) => set(field(s, "output"), { type: "array" })],
  ['turn.result.output: the type "null" is new', (s) => set(field(s, "output"), { type: ["string", "null"] })],
  ["turn.result.output: any type", (s) => delete field(s, "output").type],
  ['turn.result.status: the value "canceled" is no longer', (s) => field(s, "status").enum.shift()],
  ['turn.result.status: the value "paused" is new', (s) => field(s, "status").enum.push("paused")],
  ["turn.result.output: the value must now be", (s) => set(field(s, "output"), { enum: ["a"] })],
  ["turn.result.output: maxLength was none", (s) => set(field(s, "output"), { maxLength: 9 })],
  ["turn.result.turn_id: minLength was 1", (s) => delete field(s, "turn_id").minLength],
  ["turn.result.turn_id: pattern was none", (s) => set(field(s, "turn_id"), { pattern: "^t" })],
  ['input_tokens: the type "number" is new', (s) => set(field(s, "usage").properties.input_tokens, { type: "number" })],
  ["turn.result: unknown fields are now refused", (s) => set(result(s), { additionalProperties: false })],
  ["turn.result.*: the type must now be", (s) => set(result(s), { additionalProperties: { type: "string" } })],
  ['turn.result.error: the type "null" is no longer', (s) => field(s, "error").anyOf.pop()],
  ['turn.result.error: the type "string" is new', (s) => field(s, "error").anyOf.push({ type: "string" })],
  ["turn.result.error.code: it is now required", (s) => field(s, "error").anyOf[0].required.push("code")],
  ["turn.result.output: it is now required", (s) => set(result(s), { allOf: [{ required: ["output"] }] })],
  ["turn.result: dependencies was none", (s) => set(result(s), { dependencies: { error: ["cause"] } })],
  [
    "turn.result(status=failed).error: it is now required",
    (s) => set(result(s), { allOf: [when("status", "failed", { required: ["error"] })] }),
  ],
  ["driver-answer.turns[].output: it is now", (s) => s["driver-answer"].properties.turns.items.required.push("output")],
  ["envelope.version: the value", (s) => set(s.envelope.properties.version, { const: 2 })],
  [
    "command(type=turn.start): the variant is gone",
    (s) => s.command.allOf.splice(s.command.allOf.indexOf(branch(s.command, "turn.start")), 1),
  ],
  [
    "command(type=turn.start).payload.new_run: it is now",
    (s) => branch(s.command, "turn.start").then.properties.payload.required.push("new_run"),
  ],
  ["script[].sleep: it is no longer required", (s) => s.script.items.anyOf.push({ type: "object" })],
  ["script[].", (s) => s.script.items.anyOf.push({ type: "object", required: ["times"] })],
  ["config.stateDir: the field is gone", (s) => delete s.config.properties.stateDir],
  ["replay.transport: the value", (s) => s.replay.properties.transport.enum.pop()],
])("it is a break that %s", (line, change) => {
  expect(breakingChanges(today, changed(change))).toContainEqual(expect.stringContaining(line));
});

test.each([
  ["nothing", () => {}],
  ["a new schema", (s) => set(s, { "turn.paused": { type: "object" } })],
  ["an optional field", (s) => set(result(s).properties, { cost: { type: "number" } })],
  ["an optional field in one alternative", (s) => set(field(s, "error").anyOf[0].properties, { retry: {} })],
  ["a new event", (s) => s.event.allOf.unshift(when("type", "turn.paused", { required: ["payload"] }))],
  [
    "a new kind of request",
    ({ "driver-request": request }) => {
      request.properties.op.enum.push("pause");
      request.allOf.push(when("op", "pause", { required: ["agent"] }));
    },
  ],
  ["a new kind of script step", (s) => s.script.items.anyOf.push({ type: "object", required: ["dance"] })],
  ["other words", (s) => set(field(s, "status"), { description: "How it went." })],
  ["another order", (s) => [field(s, "error").anyOf, result(s).required, s.event.allOf].map((list) => list.reverse())],
  ["a new key in the config", (s) => set(s.config.properties, { colour: { type: "boolean" } })],
  ["a replay file that allows more", (s) => s.replay.properties.transport.enum.push("tcp")],
])("%s is no break", (_name, change) => {
  expect(breakingChanges(today, changed(change))).toEqual([]);
});

test("a field that is named like prose is still compared", () => {
  const schema = { description: "A step.", properties: { description: { title: "Text", type: "string" } } };
  expect(withoutProse(schema)).toEqual({ properties: { description: { type: "string" } } });
});

test("the snapshot follows the work until the first release, and then only a release that breaks nothing", () => {
  const at = (release, schemas) => ({ version: 1, release, schemas });
  const broken = changed((s) => delete s.launch);
  const grown = changed((s) => set(s, { more: {} }));
  expect(() => renewed(at("0.0.0", today), at("0.0.0", broken))).toThrow("launch: the schema is gone");
  expect(renewed(at("0.0.0", today), at("0.0.0", grown))).toEqual(at("0.0.0", today));
  expect(renewed(at("0.1.0", today), at("0.1.0", grown))).toEqual(at("0.1.0", today));
  expect(renewed(at("0.1.0", today), at("0.2.0", grown))).toEqual(at("0.2.0", grown));
  expect(() => renewed(at("0.1.0", today), at("0.2.0", broken))).toThrow("launch: the schema is gone");
});
