import { createRequire } from "node:module";
import { type Fields, fieldsOf, textOf } from "../../base/json.js";

/** The names of the fields that ACP defines, each with the fixed strings that it may hold. */
export type Vocabulary = ReadonlyMap<string, ReadonlySet<unknown>>;

let vocabulary: Vocabulary | undefined;

/** Collects the vocabulary from the official schemas of both versions, at first use. */
export function acpVocabulary(): Vocabulary {
  if (vocabulary !== undefined) return vocabulary;
  const fields = new Map<string, Set<unknown>>([["jsonrpc", new Set(["2.0"])]]);
  for (const version of [1, 2]) {
    const schema = createRequire(import.meta.url)(`@agentclientprotocol/sdk/schema/v${version}/schema.unstable.json`);
    for (const [name, field] of propertiesIn(schema))
      fields.set(name, new Set([...(fields.get(name) ?? []), ...constantsOf(field, schema.$defs)]));
  }
  vocabulary = fields;
  return fields;
}

function propertiesIn(schema: unknown): [string, unknown][] {
  if (typeof schema !== "object" || schema === null) return [];
  const { properties, ...others } = schema as Fields;
  const own = Object.entries(fieldsOf(properties));
  return [...own, ...[...own.map(([, field]) => field), ...Object.values(others)].flatMap(propertiesIn)];
}

function constantsOf(schema: unknown, definitions: Fields): unknown[] {
  if (schema === undefined) return [];
  const { const: constant, enum: listed = [], $ref, items, oneOf, anyOf, allOf } = fieldsOf(schema);
  const referred = definitions[textOf($ref)?.split("/").at(-1) ?? ""];
  const parts = [referred, items, oneOf, anyOf, allOf].flat();
  return [constant ?? [], listed].flat().concat(parts.flatMap((part) => constantsOf(part, definitions)));
}
