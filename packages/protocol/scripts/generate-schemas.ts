// Turns the TypeScript types into one self-contained JSON Schema for each name.
import { fileURLToPath } from "node:url";
import { buildGenerator, getProgramFromFiles } from "typescript-json-schema";

interface Schema {
  [keyword: string]: unknown;
  properties?: Record<string, Schema>;
  anyOf?: Schema[];
}

const SOURCES = ["validation", "files"].map((folder) =>
  fileURLToPath(new URL(`../src/${folder}/schema-types.ts`, import.meta.url)),
);

const NEEDS_TURN_ID: Schema = { required: ["turn_id"] };
const IS_NESTED: Schema = { required: ["nested_turn"], properties: { nested_turn: { const: true } } };

/** The events whose envelope must name their turn. A nested turn.started is progress, so it need not. */
const TURN_ID_DEMANDS: Record<string, Schema> = {
  "turn.started": { anyOf: [NEEDS_TURN_ID, { properties: { payload: IS_NESTED } }] },
  "turn.result": NEEDS_TURN_ID,
  "turn.failed": NEEDS_TURN_ID,
  "agent.idle": NEEDS_TURN_ID,
};

/** The text of every schema file, by file name. */
export function generateSchemas(): Map<string, string> {
  const options = { strict: true, target: "es2022", module: "nodenext", types: [], skipLibCheck: true };
  const settings = { required: true, strictNullChecks: true, validationKeywords: ["if", "then"] };
  const generator = buildGenerator(getProgramFromFiles(SOURCES, options), settings);
  if (generator === null) throw new Error("The protocol's types don't compile.");
  const members = (name: string): Record<string, Schema> => {
    const { definitions = {}, properties } = generator.getSchemaForSymbol(name) as Schema;
    return tidy(properties, definitions as Record<string, Schema>) as Record<string, Schema>;
  };

  const named = { ...members("WireTypes"), ...members("FileTypes"), ...members("ResultTypes") };
  const whole = (description: string, payloads: Record<string, Schema>): Schema => ({
    ...named.envelope,
    description,
    allOf: Object.entries(payloads).map(([type, payload]) =>
      when("type", { const: type }, { properties: { payload }, ...TURN_ID_DEMANDS[type] }),
    ),
  });
  const schemas: Record<string, Schema> = {
    ...named,
    command: whole("A whole message from a host. An unknown type may have any payload.", members("CommandPayloads")),
    event: whole("A whole message from a worker. An unknown type may have any payload.", members("EventPayloads")),
  };
  return new Map(
    Object.entries(schemas).map(([title, schema]) => [
      `${title}.json`,
      `${JSON.stringify({ $schema: "http://json-schema.org/draft-07/schema#", title, ...schema }, null, 2)}\n`,
    ]),
  );
}

/** Inlines references, whose siblings draft 7 would ignore, and rewrites tagged unions. */
function tidy(node: unknown, definitions: Record<string, Schema>): unknown {
  if (Array.isArray(node)) return node.map((item) => tidy(item, definitions));
  if (typeof node !== "object" || node === null) return node;
  const { $ref, ...rest } = node as Schema;
  if (typeof $ref === "string") {
    return tidy({ ...definitions[decodeURIComponent($ref.replace("#/definitions/", ""))], ...rest }, definitions);
  }
  const schema: Schema = Object.fromEntries(
    Object.entries(rest).map(([key, value]) => [key, tidy(value, definitions)]),
  );
  if (schema.additionalProperties === true) delete schema.additionalProperties;
  return byTag(schema);
}

/** With `anyOf`, a validator complains about every branch. With `if`, it complains about the one that was meant. */
function byTag(schema: Schema): Schema {
  const { anyOf: branches, ...rest } = schema;
  const tagOf = (branch: Schema, key: string): Schema | undefined =>
    ((branch.allOf as Schema[] | undefined) ?? [branch]).map((part) => part.properties?.[key]).find(Boolean);
  const key = ["from", "do", "op", "kind", "action"].find((tag) =>
    branches?.every((branch) => tagOf(branch, tag) !== undefined),
  );
  if (branches === undefined || key === undefined) return schema;
  const values = (branch: Schema): unknown[] => [tagOf(branch, key)?.enum ?? tagOf(branch, key)?.const].flat();
  return {
    ...rest,
    type: "object",
    required: [key],
    properties: { [key]: { enum: branches.flatMap(values) } },
    allOf: branches.map((branch) => when(key, { enum: values(branch) }, branch)),
  };
}

function when(key: string, tag: Schema, then: Schema): Schema {
  return { if: { required: [key], properties: { [key]: tag } }, then };
}
