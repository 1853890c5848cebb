// Lets callers give a schema of their own library, such as zod's, where the wire has a JSON Schema.
// The interface is that of https://standardschema.dev.
import { messageOf } from "./errors.js";
import { loosen, ZOD_OPTIONS } from "./loosen-schema.js";
import type { JsonSchema } from "./schema-keywords.js";

export type { JsonSchema };

const MAX_REPORTED_ISSUES = 5;
const MAX_ISSUE_UNITS = 300;

/** What a Standard Schema makes of a value. */
export type StandardResult<Value> =
  { readonly value: Value; readonly issues?: undefined } | { readonly issues: readonly { readonly message: string }[] };

/** A schema of a library that implements Standard Schema and Standard JSON Schema, such as zod 4.2 or ArkType. */
export interface StandardSchema<Value = unknown> {
  readonly "~standard": {
    readonly types?: { readonly output: Value } | undefined;
    readonly validate: (value: unknown) => StandardResult<Value> | Promise<StandardResult<Value>>;
    readonly jsonSchema: { readonly input: (options: { readonly target: "draft-2020-12" }) => JsonSchema };
  };
}

/** The shape that a turn's value must have. With a Standard Schema, the type of the value is inferred. */
export type OutputSchema<Value = unknown> = StandardSchema<Value> | (JsonSchema & { "~standard"?: undefined });

/** The value that a Standard Schema has made, or how the given one fails it. */
export type Parsed = { value: unknown; mismatch?: undefined } | { mismatch: string };

/**
 * Returns a JSON Schema that accepts all that a Standard Schema does, and anything else as it is. It throws if there is
 * none.
 */
export function toJsonSchema(schema: unknown): unknown {
  if (!isStandard(schema)) return schema;
  const { jsonSchema, vendor } = schema["~standard"] as StandardSchema["~standard"] & { vendor?: string };
  if (typeof jsonSchema?.input !== "function") {
    throw new TypeError("its library gives no JSON Schema. Upgrade that, or pass a JSON Schema");
  }
  const isZod = vendor === "zod";
  const options = { target: "draft-2020-12", ...(isZod && { libraryOptions: ZOD_OPTIONS }) } as const;
  // The worker's value is what the schema takes in. zod marks its result as a Standard Schema, which a copy is not.
  const json: unknown = JSON.parse(JSON.stringify(jsonSchema.input(options)));
  loosen(json, isZod);
  return json;
}

/** Runs a Standard Schema on a copy of a value. It never throws, and is asynchronous only if the schema is. */
export function parseValue(schema: StandardSchema, value: unknown): Parsed | Promise<Parsed> {
  const read = (result: StandardResult<unknown>): Parsed =>
    result.issues === undefined ? { value: result.value } : { mismatch: describeIssues(result.issues) };
  const unchecked = (error: unknown): Parsed => ({ mismatch: `It could not be checked: ${messageOf(error)}` });
  try {
    const result = schema["~standard"].validate(structuredClone(value));
    return "then" in result ? Promise.resolve(result).then(read).catch(unchecked) : read(result);
  } catch (error) {
    return unchecked(error);
  }
}

/**
 * Runs a Standard Schema on the value of a success. That applies its defaults and transforms, and the checks that a
 * host in another process doesn't know. A value that fails them makes the outcome a failure.
 */
export function withParsedValue<Result extends { status: string; value?: unknown }>(
  outcome: Result,
  schema: unknown,
): Result | Promise<Result> {
  if (outcome.status !== "succeeded" || !isStandard(schema)) return outcome;
  const apply = (parsed: Parsed): Result => {
    if (parsed.mismatch === undefined) return { ...outcome, value: parsed.value };
    const error = { code: "invalid_value", message: misfitMessage(parsed.mismatch) };
    return { ...outcome, status: "failed", value: undefined, error };
  };
  const parsed = parseValue(schema, outcome.value);
  return parsed instanceof Promise ? parsed.then(apply) : apply(parsed);
}

export function misfitMessage(mismatch: string): string {
  return `The turn's value doesn't fit its schema. ${mismatch}`;
}

/** For the JSON Schema of each definition, the Standard Schema that it was made from. */
const sources = new WeakMap<JsonSchema, StandardSchema>();

/** Keeps the Standard Schema of a definition, for `sourceOf`. */
export function rememberSource(schema: JsonSchema | undefined, source: unknown): void {
  if (schema !== undefined && isStandard(source)) sources.set(schema, source);
}

/** Returns the Standard Schema behind a definition's own JSON Schema object, if there is one. */
export function sourceOf(schema: JsonSchema): StandardSchema | undefined {
  return sources.get(schema);
}

export function isStandard(schema: unknown): schema is StandardSchema {
  return Object(schema)["~standard"] !== undefined;
}

function describeIssues(issues: readonly { readonly message: string; readonly path?: readonly unknown[] }[]): string {
  const described = issues.slice(0, MAX_REPORTED_ISSUES).map(({ message, path = [] }) => {
    const keys = Array.from(path, (segment) => String(Object(segment).key ?? segment));
    return `${["value", ...keys].join("/")}: ${message}`.slice(0, MAX_ISSUE_UNITS);
  });
  return described.join(" ");
}
