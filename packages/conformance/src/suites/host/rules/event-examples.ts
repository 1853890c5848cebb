// Examples of every event, made from the published schema, so that a new type or field is covered without a change here.
import { createRequire } from "node:module";
import type { Fields } from "../../../base/json.js";

/** The parts of JSON Schema that the schema of events uses. */
interface Schema {
  type?: string;
  const?: unknown;
  enum?: unknown[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
  allOf?: Schema[];
  if?: Schema;
  then?: Schema;
}

/** A valid payload with all the fields that its type can have. */
export interface EventExample {
  readonly type: string;
  readonly payload: Fields;
  readonly required: readonly string[];
}

/** The text of every string in an example. */
export const STRAY_TEXT = "stray";

/** A puppet fills these in when it writes the event. */
const FILLED_IN = ["turn_id", "command_id", "lifetime_turns", "current_run_turns"];

const EVENT_SCHEMA: Schema = createRequire(import.meta.url)("@turnwire/protocol/schemas/v1/event.json");

/** One example for each form of each event type, such as each status of a result and each reason of a refusal. */
export const EVENT_EXAMPLES: readonly EventExample[] = (EVENT_SCHEMA.allOf ?? []).flatMap((branch) => {
  const type = branch.if?.properties?.type?.const;
  const payload = branch.then?.properties?.payload;
  if (typeof type !== "string" || payload === undefined) return [];
  return formsOf(payload)
    .flatMap(withEachChoice)
    .map((form) => ({ type, payload: objectOf(form), required: form.required ?? [] }));
});

/** The alternatives of a schema: its `anyOf`, or else itself and what each of its conditions makes of it. */
function formsOf(schema: Schema): Schema[] {
  if (schema.anyOf !== undefined) return schema.anyOf;
  const conditions = [schema, ...(schema.allOf ?? [])].filter((part) => part.if !== undefined);
  const forms = conditions.map((condition) => ({
    properties: { ...schema.properties, ...condition.if?.properties, ...condition.then?.properties },
    required: [...(schema.required ?? []), ...(condition.then?.required ?? [])],
  }));
  // The conditions in an `allOf` cover every value of a field, so the bare schema is then no form of its own.
  return schema.allOf === undefined ? [...forms, schema] : forms;
}

/**
 * Returns one schema for each value of the first required field that is an enum. The values are reversed, so that a
 * success comes first and a failure last.
 */
function withEachChoice(schema: Schema): Schema[] {
  const { properties = {}, required = [] } = schema;
  const name = required.find((field) => properties[field]?.enum !== undefined) ?? "";
  const choices = properties[name]?.enum?.toReversed();
  return choices?.map((value) => ({ ...schema, properties: { ...properties, [name]: { const: value } } })) ?? [schema];
}

function objectOf({ properties = {} }: Schema): Fields {
  return Object.fromEntries(
    Object.entries(properties).map(([name, schema]) => [
      name,
      FILLED_IN.includes(name) ? `{${name}}` : exampleOf(schema),
    ]),
  );
}

function exampleOf(schema: Schema): unknown {
  if (schema.const !== undefined) return schema.const;
  if (schema.enum !== undefined) return schema.enum[0];
  if (schema.anyOf?.[0] !== undefined) return exampleOf(schema.anyOf[0]);
  if (schema.type === "object") return objectOf(schema);
  if (schema.type === "array") return [exampleOf(schema.items ?? {})];
  if (schema.type === "boolean") return false;
  return schema.type === "integer" || schema.type === "number" ? 1 : STRAY_TEXT;
}
