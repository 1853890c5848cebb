// Gets an answer that fits the turn's output schema out of a model.
import type { LanguageModelV3CallOptions } from "@ai-sdk/provider";
import { jsonIn } from "../../base/json-text.js";
import { keepPreferred } from "../../base/loosen-schema.js";
import { valueMismatch } from "../../base/output-schema.js";
import { isObject, subschemasOf } from "../../base/schema-keywords.js";
import type { JsonSchema } from "../../base/standard-schema.js";

export function schemaInstruction(schema: JsonSchema): string {
  return `Your final answer must be nothing but JSON that fits this JSON Schema:\n${JSON.stringify(schema)}`;
}

/** What to tell a model whose answer doesn't fit the schema. Undefined if it fits. */
export function correctionOf(schema: JsonSchema, answer: string): string | undefined {
  const read = jsonIn(answer);
  const problem = read === undefined ? "It is not JSON." : (read.problem ?? valueMismatch(schema, read.value));
  return problem && `[Your answer doesn't fit the JSON Schema. ${problem} Answer again, with nothing but that JSON.]`;
}

/** Asks the provider for structured output. The APIs have that only for an object. */
export function withResponseFormat(options: LanguageModelV3CallOptions, given: JsonSchema): LanguageModelV3CallOptions {
  const { $schema: _draft, ...original } = structuredClone(given);
  keepPreferred(original);
  if (original.type !== "object") return options;
  const closed = structuredClone(original);
  const isStrict = closeObjects(closed);
  const openai = { strictJsonSchema: isStrict, ...options.providerOptions?.openai };
  return {
    ...options,
    responseFormat: { type: "json", schema: isStrict ? closed : original },
    providerOptions: { ...options.providerOptions, openai },
  };
}

/**
 * OpenAI enforces a schema only if each object requires all of its properties and forbids others. This forbids the
 * others, and returns whether the schema is then of that kind.
 */
function closeObjects(schema: unknown): boolean {
  if (!isObject(schema) || ["allOf", "oneOf", "not", "if", "patternProperties"].some((key) => key in schema))
    return false;
  if ([schema.type].flat().includes("object")) {
    const names = Object.keys(schema.properties ?? {});
    const required = (schema.required ?? []) as string[];
    const isExact =
      names.length > 0 && names.length === required.length && names.every((name) => required.includes(name));
    if (!isExact || schema.additionalProperties) return false;
    schema.additionalProperties = false;
  }
  return subschemasOf(schema, "").every(
    (inner) => inner.path === "/additionalProperties" || closeObjects(inner.schema),
  );
}
