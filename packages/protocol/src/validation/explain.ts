/** The part of an ajv error that is used here; ajv itself is not needed at run time. */
export interface SchemaError {
  keyword: string;
  instancePath: string;
  params: {
    missingProperty?: string;
    additionalProperty?: string;
    allowedValues?: unknown[];
    allowedValue?: unknown;
    type?: string | string[];
    pattern?: string;
  };
  message?: string;
}

/** A validator that ajv compiled at build time. */
export interface Validator {
  (value: unknown): boolean;
  errors?: SchemaError[] | null;
}

/** A value of the right shape, or the field that is wrong and a sentence that names it. */
export type Validated<T> = { ok: true; value: T } | { ok: false; field: string; message: string };

/** Runs a validator. `root` is what the message calls the value as a whole. */
export function runValidator<T>(validator: Validator, value: unknown, root: string): Validated<T> {
  if (validator(value)) return { ok: true, value: value as T };
  // A union reports an error for each of its branches. The deepest error is most likely from the branch that was meant.
  const error = (validator.errors ?? []).reduce((best, next) => (depth(next) > depth(best) ? next : best));
  const path = error.instancePath.split("/").slice(1);
  if (error.params.missingProperty !== undefined) path.push(error.params.missingProperty);
  const field = path.join(".");
  return { ok: false, field, message: `${field === "" ? root : field} ${complaint(error)}` };
}

function depth(error: SchemaError): number {
  return error.instancePath.split("/").length;
}

function complaint({ keyword, params, message }: SchemaError): string {
  switch (keyword) {
    case "required":
      return "is missing";
    case "additionalProperties":
      return `can't have the key ${JSON.stringify(params.additionalProperty)}`;
    case "const":
      return `must be ${JSON.stringify(params.allowedValue)}`;
    case "enum":
      return `must be one of ${params.allowedValues?.map((value) => JSON.stringify(value)).join(", ")}`;
    case "type":
      return `must be of type ${[params.type].flat().join(" or ")}`;
    case "minLength":
    case "minItems":
      return "must not be empty";
    case "pattern":
      return params.pattern === "\\S" ? "must not be blank" : "must be an RFC 3339 time, such as 2026-01-01T00:00:00Z";
    default:
      return message ?? "is not valid";
  }
}
