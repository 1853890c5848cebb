// Validates messages against ACP's official JSON Schemas, which come with its SDK. The schemas and ajv are loaded at
// first use, so that a check of another protocol doesn't wait for them.

import { createRequire } from "node:module";
import type { Ajv2020, ErrorObject } from "ajv/dist/2020.js";
import { type Fields, fieldsOf } from "../../base/json.js";
import type { Sender, Version } from "./messages.js";

const require = createRequire(import.meta.url);

/** What the schema says about a method. */
export interface Method {
  /** The side that handles it. Both sides handle those that begin with `$/`. */
  readonly receiver: Sender | "both";
  readonly kind: "request" | "notification";
  /** It is false for a method that is only in the schema of unstable features. */
  readonly stable: boolean;
}

type Part = "params" | "result";

/** One of the official schema files. */
class SchemaFile {
  readonly #definitions: Readonly<Record<string, Fields>>;
  readonly #names = new Map<string, string>();
  #ajv: Ajv2020 | undefined;

  constructor(path: string) {
    this.#definitions = require(`@agentclientprotocol/sdk/schema/${path}`).$defs;
    for (const [name, { "x-method": method }] of Object.entries(this.#definitions))
      if (method !== undefined) this.#names.set(`${name.endsWith("Response") ? "result" : "params"} ${method}`, name);
  }

  method(method: string): Omit<Method, "stable"> | undefined {
    const name = this.#names.get(`params ${method}`);
    if (name === undefined) return undefined;
    const side = this.#definitions[name]?.["x-side"];
    return {
      receiver: side === "agent" || side === "client" ? side : "both",
      kind: this.#names.has(`result ${method}`) ? "request" : "notification",
    };
  }

  /** The errors in a value, or undefined if this file doesn't describe that part of the method. */
  errors(method: string, part: Part, value: unknown): readonly ErrorObject[] | undefined {
    const name = this.#names.get(`${part} ${method}`);
    if (name === undefined) return undefined;
    this.#ajv ??= this.#load();
    const validate = this.#ajv.getSchema(`acp#/$defs/${name}`);
    return validate?.(value) ? [] : (validate?.errors ?? []);
  }

  #load(): Ajv2020 {
    const Ajv: typeof Ajv2020 = require("ajv/dist/2020.js").Ajv2020;
    const options = { strict: false, validateFormats: false, validateSchema: false, meta: false, inlineRefs: false };
    const $defs = JSON.parse(JSON.stringify(this.#definitions), (key, value) =>
      (key === "oneOf" || key === "anyOf") && Array.isArray(value) ? value.map(tagFirst) : value,
    );
    return new Ajv({ ...options, code: { optimize: false } }).addSchema({ $defs }, "acp");
  }
}

/** Makes a branch of a union test its tag first, so that only the branch that was meant complains about its fields. */
function tagFirst(branch: Fields): Fields {
  const tags = Object.entries(fieldsOf(branch.properties)).filter(([, schema]) => "const" in fieldsOf(schema));
  if (tags.length === 0) return branch;
  const properties = Object.fromEntries(tags.map(([name, schema]) => [name, { const: fieldsOf(schema).const }]));
  return { allOf: [{ properties }, branch] };
}

const files = new Map<string, SchemaFile>();

function schemaFile(version: Version, stable: boolean): SchemaFile {
  const path = `v${version}/schema${stable ? "" : ".unstable"}.json`;
  const file = files.get(path) ?? new SchemaFile(path);
  files.set(path, file);
  return file;
}

export function methodOf(version: Version, method: string): Method | undefined {
  const stable = schemaFile(version, true).method(method);
  const found = stable ?? schemaFile(version, false).method(method);
  return found && { ...found, stable: stable !== undefined };
}

/**
 * Says what is wrong with the params or the result of a method, as in "params.cwd is missing". A value may fit either
 * the stable schema or the one with unstable features. Nothing is wrong with a method that neither of them has.
 */
export function schemaFault(version: Version, method: string, part: Part, value: unknown): string | undefined {
  // The pages of version 1 show null where its schema has an object with no required field.
  const given = value === undefined || (value === null && version === 1) ? {} : value;
  const stable = schemaFile(version, true).errors(method, part, given);
  if (stable?.length === 0) return undefined;
  const errors = schemaFile(version, false).errors(method, part, given) ?? stable ?? [];
  return errors.length === 0 ? undefined : explain(errors, part);
}

/** A union reports an error for each of its branches. The deepest one that is about no tag is the most telling. */
function explain(errors: readonly ErrorObject[], part: Part): string {
  const depth = ({ instancePath }: ErrorObject): number => instancePath.split("/").length;
  const aboutUnion = ({ keyword, params }: ErrorObject): boolean =>
    ["const", "anyOf", "oneOf", "not"].includes(keyword) || params.type === "null";
  const specific = errors.filter((error) => !aboutUnion(error));
  const error = (specific.length > 0 ? specific : errors).reduce((a, b) => (depth(b) > depth(a) ? b : a));
  const path = part + error.instancePath.replaceAll("/", ".");
  if (error.keyword === "required") return `${path}.${error.params.missingProperty} is missing`;
  return `${path} ${aboutUnion(error) ? "is none of the values that it may be" : error.message}`;
}
