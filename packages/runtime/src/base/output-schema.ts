// Checks the JSON Schema that a turn's value must fit, and checks values against it.
import { createContext, runInContext } from "node:vm";
import { dereference, type SchemaDraft, Validator } from "@cfworker/json-schema";
import { messageOf, quote } from "./errors.js";
import { nestsTooDeep } from "./nesting.js";
import { isObject, keywordProblem, type Subschema, sameValueSchemas, subschemasOf } from "./schema-keywords.js";
import { type JsonSchema, parseValue, type StandardSchema } from "./standard-schema.js";

/** A schema travels with each turn.start, and a model reads it. */
const MAX_SCHEMA_BYTES = 64 * 1024;
const MAX_SCHEMA_DEPTH = 100;
/** A pattern or nested alternatives can take exponential time, so a validation is cut off after this long. */
const VALIDATION_MS = 2000;
const MAX_REPORTED_ERRORS = 5;
const MAX_ERROR_UNITS = 300;

const DRAFTS: [marker: string, draft: SchemaDraft][] = [
  ["draft-04", "4"],
  ["draft-06", "7"],
  ["draft-07", "7"],
  ["2019-09", "2019-09"],
  ["2020-12", "2020-12"],
];

let timedContext: { work?: () => unknown } | undefined;

/** Says why this can't be an output schema, as the end of a sentence about it. Undefined if it can. */
export function schemaProblem(given: unknown): string | undefined {
  if (!isObject(given)) return 'must be a JSON Schema object, such as {"type": "object"}';
  if (nestsTooDeep(given, MAX_SCHEMA_DEPTH)) return `may nest ${MAX_SCHEMA_DEPTH} deep, and must not contain itself`;
  try {
    const json = JSON.stringify(given);
    if (Buffer.byteLength(json) > MAX_SCHEMA_BYTES)
      return "may have 64 KiB as JSON. Leave out descriptions, or use $defs";
    const schema: JsonSchema = JSON.parse(json);
    if (draftOf(schema) === undefined)
      return `has the unknown $schema ${quote(String(schema.$schema))}. Leave that out`;
    return structureProblem(schema);
  } catch (error) {
    return `is not a valid JSON Schema: ${messageOf(error)}`;
  }
}

/** Says how a value fails to fit a schema that `schemaProblem` has accepted. Undefined if it fits. */
export function valueMismatch(schema: JsonSchema, value: unknown): string | undefined {
  const validator = new Validator(structuredClone(schema), draftOf(schema));
  // The library looks for properties with `in`, so an ordinary object would seem to have a `constructor`.
  const bare = JSON.parse(JSON.stringify(value), (_key, item) =>
    isObject(item) ? Object.setPrototypeOf(item, null) : item,
  );
  try {
    const { valid, errors } = withinTimeLimit(() => validator.validate(bare));
    if (valid) return undefined;
    // The library also reports each keyword on the way down to a fault.
    const faults = errors.filter(
      ({ keywordLocation }, at) => !errors[at + 1]?.keywordLocation.startsWith(`${keywordLocation}/`),
    );
    return faults
      .slice(0, MAX_REPORTED_ERRORS)
      .map(({ instanceLocation, error }) =>
        `${instanceLocation.replace("#", "value")}: ${error}`.slice(0, MAX_ERROR_UNITS),
      )
      .join(" ");
  } catch (error) {
    return uncheckedMessage(error);
  }
}

/** Says how a value fails a Standard Schema. Undefined if it fits. The time limit covers only the synchronous part. */
export function standardMismatch(
  schema: StandardSchema,
  value: unknown,
): string | undefined | Promise<string | undefined> {
  try {
    const parsed = withinTimeLimit(() => parseValue(schema, value));
    return parsed instanceof Promise ? parsed.then(({ mismatch }) => mismatch) : parsed.mismatch;
  } catch (error) {
    return uncheckedMessage(error);
  }
}

function uncheckedMessage(error: unknown): string {
  const isLate = (error as { code?: unknown }).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
  return isLate
    ? `Checking it took more than ${VALIDATION_MS / 1000} s. Simplify the schema's patterns and alternatives.`
    : `It could not be checked: ${messageOf(error)}`;
}

function draftOf({ $schema: uri }: JsonSchema): SchemaDraft | undefined {
  return uri === undefined ? "2020-12" : DRAFTS.find(([marker]) => String(uri).includes(marker))?.[1];
}

function structureProblem(root: JsonSchema): string | undefined {
  const lookup = dereference(root);
  const targetOf = (schema: JsonSchema): unknown => lookup[String(schema.__absolute_ref__)];
  const open: Subschema[] = [{ schema: root, path: "#" }];
  const checked = new Set<JsonSchema>();
  for (const { schema, path } of open) {
    if (typeof schema === "boolean" || checked.has(schema as JsonSchema)) continue;
    if (!isObject(schema)) return `is not valid: ${path} must be an object or a boolean`;
    checked.add(schema);
    const problem = keywordProblem(schema, draftOf(root) === "4");
    if (problem !== undefined) return `is not valid: ${path}/${problem}`;
    open.push(...subschemasOf(schema, path));
    const { $ref: reference } = schema;
    if (typeof reference !== "string") continue;
    if (!reference.startsWith("#"))
      return `refers to ${quote(reference)}, and nothing is fetched. Copy that schema into $defs`;
    if (targetOf(schema) === undefined) return `refers to ${quote(reference)}, which it doesn't have`;
    open.push({ schema: targetOf(schema), path: reference });
  }
  const next = (schema: JsonSchema): unknown[] => [targetOf(schema), ...sameValueSchemas(schema)];
  return hasCycle(checked, next)
    ? "has a $ref that leads back to itself without a property or an item in between"
    : undefined;
}

function hasCycle(schemas: Set<JsonSchema>, next: (schema: JsonSchema) => unknown[]): boolean {
  const states = new Map<unknown, "open" | "done">();
  const leadsBack = (schema: unknown): boolean => {
    if (!isObject(schema) || states.has(schema)) return states.get(schema) === "open";
    states.set(schema, "open");
    const found = next(schema).some(leadsBack);
    states.set(schema, "done");
    return found;
  };
  return [...schemas].some(leadsBack);
}

/** Only a script's timeout can interrupt synchronous code, such as a regular expression. */
function withinTimeLimit<Value>(work: () => Value): Value {
  timedContext ??= createContext({});
  timedContext.work = work;
  try {
    return runInContext("work()", timedContext, { timeout: VALIDATION_MS });
  } finally {
    timedContext.work = undefined;
  }
}
