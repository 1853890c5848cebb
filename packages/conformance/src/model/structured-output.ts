// An agent may accept only JSON, or only a call of a tool, as its answer. Plain text would then fail each of its turns.
import fc from "fast-check";
import { type Fields, fieldsOf, parseObject, textOf } from "../base/json.js";
import type { AnswerPlan } from "./answer-plan.js";
import type { Query } from "./apis/api.js";

/** Agents name the tool that takes their answer like this. The model picks no other, since a tool may have effects. */
const ANSWER_TOOL = /^(final|submit|finish|respond|done)|answer$/i;
/** This limit ends the work on a schema that requires itself, or that asks for a huge value. */
const MAX_PARTS = 1000;
const TOO_LARGE = "The loopback model can't make a value for this schema: it would have more than 1,000 parts.";
const FORMATS = new Map([
  ["date-time", "2026-01-01T00:00:00Z"],
  ["date", "2026-01-01"],
  ["time", "00:00:00Z"],
  ["duration", "PT1S"],
  ["email", "ok@example.com"],
  ["uri", "http://127.0.0.1/"],
  ["uuid", "00000000-0000-4000-8000-000000000000"],
]);

/** Changes a plan so that it ends in the form that the request demands. A script that says a JSON object is kept. */
export function inDemandedForm(plan: AnswerPlan, { format, mustCall, tools }: Query): AnswerPlan {
  if (plan.calls !== undefined || plan.finish !== "complete") return plan;
  const steps = plan.steps.filter((step) => !("say" in step));
  const allowed = tools.filter(({ name }) => mustCall === "any" || mustCall?.includes(name));
  const tool = allowed.length === 1 ? allowed[0] : allowed.find(({ name }) => ANSWER_TOOL.test(name));
  const said = plan.steps.map((step) => ("say" in step ? step.say : "")).join("");
  const schema = tool?.schema ?? (parseObject(said) === undefined ? format : undefined);
  if (schema === undefined) return plan;
  const work = { root: schema, parts: 0 };
  const value = smallestValue(schema, work);
  if (work.parts > MAX_PARTS) return { ...plan, steps: [{ fail: TOO_LARGE }] };
  if (tool === undefined) return { ...plan, steps: [...steps, { say: JSON.stringify(value) }] };
  return { ...plan, steps, calls: { name: tool.name, args: fieldsOf(value), times: 1, endsTurn: true } };
}

/** A value that fits a JSON Schema, with only what is required. Google's types are in capitals. */
function smallestValue(given: unknown, work: { root: Fields; parts: number }): unknown {
  const { $ref, allOf, anyOf, oneOf, ...schema } = fieldsOf(given);
  const inner = (part: unknown): unknown => smallestValue(part, work);
  const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
  const bound = (name: string, fallback: number): number => Number(schema[name] ?? fallback);
  const types = [schema.type].flat().map((type) => textOf(type)?.toLowerCase());
  const choices = list(anyOf ?? oneOf).map(fieldsOf);
  if ("const" in schema || list(schema.enum).length > 0) return schema.const ?? list(schema.enum)[0] ?? null;
  if (++work.parts > MAX_PARTS || schema.nullable || [...types, ...choices.map(({ type }) => type)].includes("null"))
    return null;
  const path = textOf($ref)?.split("/").slice(1);
  const parts = [path?.reduce((parent, key) => fieldsOf(parent[key]), work.root), choices[0], ...list(allOf)];
  if (parts.some(Boolean)) return inner(parts.map(fieldsOf).reduce(merged, schema));
  switch (types[0]) {
    case "string": {
      const pattern = textOf(schema.pattern);
      const plain = "ok".padEnd(Math.min(bound("minLength", 0), MAX_PARTS), "k").slice(0, bound("maxLength", Infinity));
      return FORMATS.get(String(schema.format)) ?? (pattern === undefined ? plain : (matching(pattern) ?? plain));
    }
    case "integer":
    case "number": {
      const [above, below] = [bound("exclusiveMinimum", -Infinity), bound("exclusiveMaximum", Infinity)];
      const [min, max, step] = [bound("minimum", above), bound("maximum", below), bound("multipleOf", 1)];
      const candidates = [0, (Math.floor(min / step) + 1) * step, (Math.ceil(max / step) - 1) * step, min, max];
      return candidates.find((one) => one >= min && one <= max && one > above && one < below) ?? (min + max) / 2;
    }
    case "boolean":
      return false;
    case "array": {
      const length = Math.min(bound("minItems", list(schema.prefixItems).length), MAX_PARTS);
      return Array.from({ length }, (_, index) => inner(list(schema.prefixItems)[index] ?? schema.items));
    }
    default:
      return Object.fromEntries(
        list(schema.required).map((key) => [key, inner(fieldsOf(schema.properties)[`${key}`])]),
      );
  }
}

function merged(one: Fields, other: Fields): Fields {
  const properties = { ...fieldsOf(one.properties), ...fieldsOf(other.properties) };
  return { ...one, ...other, properties, required: [one.required ?? [], other.required ?? []].flat() };
}

/** Returns undefined for a pattern that fast-check can't generate a text for. */
function matching(pattern: string): string | undefined {
  try {
    return fc.sample(fc.stringMatching(new RegExp(pattern)), { seed: 1, numRuns: 1 })[0];
  } catch {
    return undefined;
  }
}
