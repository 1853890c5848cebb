// Turns the TypeScript types into one self-contained JSON Schema for each name, and into the bundle.
import { fileURLToPath } from "node:url";
import { buildGenerator, getProgramFromFiles } from "typescript-json-schema";
import { bundleSchemas } from "./bundle-schemas.js";

export interface Schema {
  [keyword: string]: unknown;
  properties?: Record<string, Schema>;
  required?: string[];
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

const DRAFT_7 = "http://json-schema.org/draft-07/schema#";

/** The text of every schema file, by its path in the folder `schemas`. */
export function generateSchemas(): Map<string, string> {
  const options = { strict: true, target: "es2022", module: "nodenext", types: [], skipLibCheck: true };
  const settings = { required: true, strictNullChecks: true, validationKeywords: ["if", "then"] };
  const generator = buildGenerator(getProgramFromFiles(SOURCES, options), settings);
  if (generator === null) throw new Error("The protocol's types don't compile.");
  const members = (name: string): Record<string, Schema> => {
    const { definitions = {}, properties } = generator.getSchemaForSymbol(name) as Schema;
    return inline(properties, definitions as Record<string, Schema>) as Record<string, Schema>;
  };
  const variants = (name: string): Record<string, Schema> =>
    Object.fromEntries(
      Object.entries(members(name)).map(([type, payload]) => [
        type,
        { properties: { payload }, ...TURN_ID_DEMANDS[type] },
      ]),
    );

  const [wire, files, results] = [members("WireTypes"), members("FileTypes"), members("ResultTypes")];
  const messages = { command: variants("CommandPayloads"), event: variants("EventPayloads") };
  const whole = (sender: string, types: Record<string, Schema>): Schema => ({
    ...wire.envelope,
    description: `A whole message from a ${sender}. An unknown type may have any payload.`,
    allOf: Object.entries(types).map(([type, variant]) => when("type", { const: type }, variant)),
  });
  const schemas = {
    ...wire,
    ...files,
    ...results,
    command: whole("host", messages.command),
    event: whole("worker", messages.event),
  };
  const driver = Object.entries(files).filter(([name]) => name.startsWith("driver-"));
  // A shared enum is named after its first use, and the best name for a status is that of a turn's result.
  const named = { "turn.result": {}, ...wire, ...results, ...Object.fromEntries(driver) };
  const bundle = bundleSchemas({ named, messages });
  const description = "What workers, hosts and drivers send, for code generators. Each property is one schema.";
  const text = (id: string, title: string, schema: Schema): string =>
    `${JSON.stringify({ $schema: DRAFT_7, $id: `urn:turnwire:v1:${id}`, title, ...schema }, null, 2)}\n`;
  return new Map([
    ...Object.entries(schemas).map(([name, schema]): [string, string] => [
      `v1/${name}.json`,
      text(name, name, forValidators(schema) as Schema),
    ]),
    ["v1.bundle.json", text("bundle", "Turnwire", { description, ...bundle })],
  ]);
}

/** Inlines references, whose siblings draft 7 would ignore. The name of each becomes a `title`. */
function inline(node: unknown, definitions: Record<string, Schema>): unknown {
  if (Array.isArray(node)) return node.map((item) => inline(item, definitions));
  if (typeof node !== "object" || node === null) return node;
  const { $ref, ...rest } = node as Schema;
  if (typeof $ref === "string") {
    const key = decodeURIComponent($ref.replace("#/definitions/", ""));
    // The key of an imported type starts with the path of its file. In the bundle, an event is a whole message.
    const title = key.replace(/^import\(.*\)\./, "").replace(/Event$/, "Payload");
    return inline({ ...definitions[key], title, ...rest }, definitions);
  }
  if (rest.additionalProperties === true) delete rest.additionalProperties;
  return Object.fromEntries(Object.entries(rest).map(([key, value]) => [key, inline(value, definitions)]));
}

/** Drops the names of types, and rewrites tagged unions. */
function forValidators(node: unknown): unknown {
  if (Array.isArray(node)) return node.map(forValidators);
  if (typeof node !== "object" || node === null) return node;
  const kept = Object.entries(node).filter(([key, value]) => key !== "title" || typeof value !== "string");
  return byTag(Object.fromEntries(kept.map(([key, value]) => [key, forValidators(value)])));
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
