import { closest, distance } from "fastest-levenshtein";
import * as z from "zod";
import { HostError } from "./errors.js";

/** An object whose unknown keys are refused, with the nearest known one. */
export function strict<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape);
  return z.strictObject(shape, {
    error(issue) {
      if (issue.code !== "unrecognized_keys") return undefined;
      const key = String(issue.keys[0]).slice(0, 100);
      const nearest = closest(key, known);
      const mend =
        distance(key, nearest) <= Math.max(2, key.length / 2)
          ? `Did you mean "${nearest}"?`
          : `The keys are: ${known.join(", ")}.`;
      return `there is no key ${JSON.stringify(key)}. ${mend}`;
    },
  }) as z.ZodObject<Shape, z.core.$strict>;
}

/** The value, or an error that names the first field at fault. `what` is what the message calls the value. */
export function parse<Value>(schema: z.ZodType<Value>, value: unknown, what: string): Value {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const path = z.core.toDotPath(issue?.path ?? []);
  const complaint = issue?.code === "invalid_key" ? issue.issues[0]?.message : issue?.message;
  const text = `${what}: ${path === "" ? "" : `${path}: `}${complaint?.replace(/^Invalid (input|option): /, "")}`;
  throw new HostError("invalid_argument", /[.?]$/.test(text) ? text : `${text}.`);
}
