// The keywords of JSON Schema, and what each may hold. The validator would ignore a malformed one, and so let any
// value pass.

/** A JSON Schema, as an object. */
export type JsonSchema = Record<string, unknown>;

/** A part of a schema that must be a schema itself, and where it is. */
export interface Subschema {
  schema: unknown;
  path: string;
}

const TYPES: unknown[] = ["null", "boolean", "object", "array", "number", "integer", "string"];
const ONE_SCHEMA = ["not", "if", "then", "else", "items", "contains", "additionalItems", "unevaluatedItems"].concat([
  "additionalProperties",
  "unevaluatedProperties",
  "propertyNames",
]);
const SCHEMA_LISTS = ["allOf", "anyOf", "oneOf", "prefixItems"];
const SCHEMA_MAPS = ["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"];
/** These apply their schemas to the value itself, and not to a part of it. */
const ON_SAME_VALUE = ["not", "if", "then", "else", "allOf", "anyOf", "oneOf"];
const COUNTS = ["Length", "Items", "Properties", "Contains"].flatMap((what) => [`min${what}`, `max${what}`]);

const isNumber = (value: unknown): value is number => typeof value === "number";
const isNames = (value: unknown): boolean => Array.isArray(value) && value.every((name) => typeof name === "string");

const SHAPES: [keywords: string[], fits: (value: unknown) => boolean, demand: string][] = [
  [["type"], (type) => [type].flat().every((each) => TYPES.includes(each)), `must be one of ${TYPES.join(", ")}`],
  [["required"], isNames, "must be a list of names"],
  [["enum"], Array.isArray, "must be a list"],
  [SCHEMA_LISTS, (list) => Array.isArray(list) && list.length > 0, "must be a list of schemas"],
  [[...SCHEMA_MAPS, "dependencies"], isObject, "must be an object"],
  [["dependentRequired"], (map) => isObject(map) && Object.values(map).every(isNames), "must hold lists of names"],
  [COUNTS, (count) => isNumber(count) && Number.isInteger(count) && count >= 0, "must be a whole number"],
  [["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"], isNumber, "must be a number"],
  [["multipleOf"], (factor) => isNumber(factor) && factor > 0, "must be a number above 0"],
  [["uniqueItems"], (flag) => typeof flag === "boolean", "must be true or false"],
  [["$ref", "format"], (text) => typeof text === "string", "must be a string"],
  [["pattern"], isPattern, "must be a regular expression"],
  [["patternProperties"], (map) => Object.keys(Object(map)).every(isPattern), "must have regular expressions as keys"],
  [["$dynamicRef", "$recursiveRef"], () => false, "is not supported. Use $ref"],
];

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Names the first keyword that is malformed, and says what it must be. It doesn't look into subschemas. */
export function keywordProblem(schema: JsonSchema, isDraft4: boolean): string | undefined {
  for (const [keywords, fits, demand] of SHAPES) {
    const isWrong = (keyword: string): boolean => {
      const value = schema[keyword];
      const isDraft4Flag = isDraft4 && keyword.startsWith("exclusive") && typeof value === "boolean";
      return value !== undefined && !isDraft4Flag && !fits(value);
    };
    const wrong = keywords.find(isWrong);
    if (wrong !== undefined) return `${wrong} ${demand}`;
  }
  return undefined;
}

/** The schemas directly inside one whose keywords are well formed. */
export function subschemasOf(parent: JsonSchema, path: string): Subschema[] {
  return Object.entries(parent).flatMap(([keyword, value]) => {
    const members = (): Subschema[] =>
      Object.entries(value as object).map(([key, schema]) => ({ schema, path: `${path}/${keyword}/${key}` }));
    if (keyword === "dependencies") return members().filter(({ schema }) => !isNames(schema));
    const isTuple = keyword === "items" && Array.isArray(value);
    if (isTuple || SCHEMA_LISTS.includes(keyword) || SCHEMA_MAPS.includes(keyword)) return members();
    return ONE_SCHEMA.includes(keyword) ? { schema: value, path: `${path}/${keyword}` } : [];
  });
}

export function sameValueSchemas(schema: JsonSchema): unknown[] {
  return ON_SAME_VALUE.flatMap((keyword) => schema[keyword] ?? []);
}

export function isPattern(source: unknown): boolean {
  try {
    return typeof source === "string" && new RegExp(source, "u").unicode;
  } catch {
    return false;
  }
}
