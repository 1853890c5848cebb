import { closest, distance } from "fastest-levenshtein";
import * as z from "zod";
import { toDotPath } from "zod/v4/core";
import { HostError } from "./errors.js";

/** Makes an object schema that refuses unknown keys, and suggests the closest known key. */
export function strict<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape);
  return z.strictObject(shape, {
    error(issue) {
      if (issue.code !== "unrecognized_keys") return undefined;
      const key = String(issue.keys[0]).slice(0, 100);
      const nearest = closest(key, known);
      const fix =
        distance(key, nearest) <= Math.max(2, key.length / 2)
          ? `Did you mean "${nearest}"?`
          : `The keys are: ${known.join(", ")}.`;
      return `there is no key ${JSON.stringify(key)}. ${fix}`;
    },
  }) as z.ZodObject<Shape, z.core.$strict>;
}

/**
 * Returns the parsed value, or throws an error that names the first wrong field. `what` names the value in that error.
 */
export function parse<Value>(schema: z.ZodType<Value>, value: unknown, what: string): Value {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const path = toDotPath(issue?.path ?? []);
  const problem = issue?.code === "invalid_key" ? issue.issues[0]?.message : issue?.message;
  const text = `${what}: ${path === "" ? "" : `${path}: `}${problem?.replace(/^Invalid (input|option): /, "")}`;
  throw new HostError("invalid_argument", /[.?]$/.test(text) ? text : `${text}.`);
}
