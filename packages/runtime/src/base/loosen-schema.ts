// A library's JSON Schema can refuse values that its own schema accepts: a pattern loses its flags, each validator
// has its own idea of a format, and a conversion runs before the checks. This loosens those parts, so that a host that
// has only the JSON Schema refuses no valid value. A model is still told what they ask for.
import { isObject, isPattern, type JsonSchema, subschemasOf } from "./schema-keywords.js";

/** The part of zod's interface for library authors (https://zod.dev/packages/core) that is read here. */
interface ZodNode {
  _zod: {
    optin?: string;
    pattern?: RegExp;
    def: {
      type?: string;
      check?: string;
      checks?: ZodNode[];
      coerce?: boolean;
      format?: string;
      pattern?: RegExp;
      in?: ZodNode;
      items?: ZodNode[];
      shape?: Record<string, ZodNode>;
    };
  };
}

/** What is known of one part of a JSON Schema. It is kept under the key `NOTE` until the schema is loosened. */
interface Note {
  /** The library converts or replaces the value first, so any value may be valid. */
  takesAnything?: boolean;
  /** No check of this string is exact, mostly because the library changes the string before it checks it. */
  isInexactString?: boolean;
  /** For each pattern that the library applies in another way than JSON Schema does, how to show it. */
  patterns?: Record<string, string>;
}

const NOTE = "x-turnwire-note";
/** zod checks these formats with code, which accepts more than their patterns do. */
const FORMATS_IN_CODE = ["ipv6", "cidrv6", "base64", "base64url"];
/** What means something else under the flag `u`, which JSON Schema implies: mostly a count of arbitrary characters. */
const DEPENDS_ON_UNICODE = /(?:(?<!\\)\.|\\[SWD]|\[\^[^\]]*\])(?![*+])|\\[pPu]|[\ud800-\udfff]/;

/** The options with which zod notes, in its JSON Schema, what only its own schema knows. */
export const ZOD_OPTIONS = {
  override({ zodSchema, jsonSchema }: { zodSchema: ZodNode; jsonSchema: JsonSchema }): void {
    const { def } = zodSchema._zod;
    const checks = [def, ...(def.checks ?? []).map((check) => check._zod.def)];
    if (def.type === "template_literal") checks.push({ pattern: zodSchema._zod.pattern });
    const note: Note = { ...(jsonSchema[NOTE] as Note) };
    const overwrites = checks.some(({ check, format }) => check === "overwrite" || format === "url");
    if (overwrites && def.type === "string") note.isInexactString = true;
    else if (overwrites || def.coerce || def.type === "catch" || def.in?._zod.def.type === "transform") {
      note.takesAnything = true;
    }
    for (const { pattern, format = "" } of checks) {
      if (pattern === undefined) continue;
      if (FORMATS_IN_CODE.includes(format)) note.isInexactString = true;
      else if (/[imsv]/.test(pattern.flags) || (!pattern.unicode && DEPENDS_ON_UNICODE.test(pattern.source))) {
        note.patterns = { ...note.patterns, [pattern.source]: String(pattern) };
      }
    }
    if (Object.keys(note).length > 0) jsonSchema[NOTE] = note;
    // A property or an item that has a fallback may be missing.
    if (def.items?.at(-1)?._zod.optin !== undefined) {
      jsonSchema.minItems = def.items.findLastIndex((item) => item._zod.optin === undefined) + 1;
    }
    if (def.shape !== undefined && Array.isArray(jsonSchema.required)) {
      jsonSchema.required = jsonSchema.required.filter((name) => def.shape?.[name]?._zod.optin === undefined);
    }
  },
};

/** Changes a library's JSON Schema in place. Without zod's notes, no check of a string is known to be exact. */
export function loosen(schema: unknown, hasNotes: boolean, inherited: Note = {}): void {
  if (!isObject(schema)) return;
  const note: Note = hasNotes ? { ...inherited, ...(schema[NOTE] as Note) } : { isInexactString: true };
  delete schema[NOTE];
  for (const inner of subschemasOf(schema, "")) {
    // A string with several patterns has them under allOf.
    loosen(inner.schema, hasNotes, inner.path.startsWith("/allOf/") ? { ...note, takesAnything: false } : {});
  }
  const describe = (keyword: string, shown = String(schema[keyword])): void => {
    if (schema[keyword] === undefined) return;
    schema.description = [schema.description, `(${keyword}: ${shown})`].filter(Boolean).join(" ");
    delete schema[keyword];
  };
  const { pattern, patternProperties, multipleOf, oneOf } = schema;
  describe("format");
  if (typeof pattern === "string") {
    const shown = note.patterns && Object.hasOwn(note.patterns, pattern) ? note.patterns[pattern] : undefined;
    if (note.isInexactString || shown !== undefined || !isPattern(pattern)) describe("pattern", shown);
  }
  if (note.isInexactString) for (const keyword of ["minLength", "maxLength"]) describe(keyword);
  if (!Number.isInteger(multipleOf)) describe("multipleOf");
  if (isObject(patternProperties) && !Object.keys(patternProperties).every(isPattern)) {
    describe("patternProperties", JSON.stringify(patternProperties));
    delete schema.additionalProperties;
  }
  // Alternatives that have been loosened may overlap.
  if (oneOf !== undefined && schema.anyOf === undefined) {
    schema.anyOf = oneOf;
    delete schema.oneOf;
  }
  if (note.takesAnything) acceptAnything(schema);
}

/** Undoes the alternatives that accept anything, in place, for a provider that holds its model to the schema. */
export function keepPreferred(schema: unknown): void {
  if (!isObject(schema)) return;
  const [preferred, other, ...more] = Array.isArray(schema.anyOf) ? schema.anyOf : [];
  if (isObject(preferred) && isObject(other) && Object.keys(other).length + more.length === 0) {
    const rest = Object.keys(schema).filter((keyword) => keyword !== "anyOf");
    if (!rest.some((keyword) => keyword in preferred)) {
      delete schema.anyOf;
      Object.assign(schema, preferred);
    }
  }
  for (const inner of subschemasOf(schema, "")) keepPreferred(inner.schema);
}

/** Makes the schema the first of two alternatives, of which the second accepts anything. */
function acceptAnything(schema: JsonSchema): void {
  const preferred: JsonSchema = {};
  for (const keyword of Object.keys(schema)) {
    if (["$schema", "$defs", "$id", "description", "default"].includes(keyword)) continue;
    preferred[keyword] = schema[keyword];
    delete schema[keyword];
  }
  schema.anyOf = [preferred, {}];
}
