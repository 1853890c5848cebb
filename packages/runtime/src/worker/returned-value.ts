// The value that a turn hands back beside its text.

import { MAX_DEPTH, nestsTooDeep } from "../base/nesting.js";
import { isObject } from "../base/schema-keywords.js";
import type { JsonSchema } from "../base/standard-schema.js";
import { describe } from "./describe.js";
import { TurnFailure } from "./turn-failure.js";

export const MAX_VALUE_BYTES = 1024 * 1024;

/** Why this JSON can't be a turn's value, if it can't. */
export function valueProblem(value: unknown): string | undefined {
  if (nestsTooDeep(value)) return `The turn's value nests more than ${MAX_DEPTH} deep. Make it flatter.`;
  if (Buffer.byteLength(JSON.stringify(value)) <= MAX_VALUE_BYTES) return undefined;
  return "The turn's value has more than 1 MiB as JSON. Put the bulk in a file, and return its path.";
}

/** A copy of what a handler returned, as JSON has it. Throws if that would lose its content. */
export function valueOfAnswer(answer: unknown, schema: JsonSchema | undefined): unknown {
  // Without a schema that asks for them, a string is only text, and null is no value.
  if (schema !== undefined && answer === null) return null;
  const isText = typeof answer === "string" && !asksForString(schema, answer);
  if (answer === undefined || answer === null || isText) return undefined;
  let value: unknown;
  try {
    value = JSON.parse(JSON.stringify(answer, refuseLosses) ?? "null") ?? undefined;
  } catch (error) {
    throw new TurnFailure("invalid_value", `The handler returned something that is not JSON: ${describe(error)}`);
  }
  const problem = value === undefined ? undefined : valueProblem(value);
  if (problem !== undefined) throw new TurnFailure("invalid_value", problem);
  return value;
}

/** Whether a schema, or one of its alternatives, names the type string or this very text. */
function asksForString(root: JsonSchema | undefined, text: string): boolean {
  if (root === undefined) return false;
  const choices = new Set<unknown>([root]);
  for (const schema of choices) {
    if (!isObject(schema)) continue;
    if ([schema.type].flat().includes("string") || [schema.enum, schema.const].flat().includes(text)) return true;
    const defined = Object(root.$defs)[String(schema.$ref).replace("#/$defs/", "")];
    for (const choice of [schema.anyOf, schema.oneOf, schema.allOf, defined].flat()) choices.add(choice);
  }
  return false;
}

/** JSON would write a collection as an empty object, and a number that is not finite as null. */
function refuseLosses(_key: string, item: unknown): unknown {
  if (item instanceof Map || item instanceof Set || item instanceof Promise) {
    throw new TypeError(`It holds a ${item.constructor.name}. Use plain objects and arrays.`);
  }
  if (typeof item === "bigint") throw new TypeError(`It holds the BigInt ${item}. Make it a string.`);
  if (typeof item === "number" && !Number.isFinite(item))
    throw new TypeError(`It holds ${item}. Use null or a string.`);
  return item;
}
