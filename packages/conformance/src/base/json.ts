// Reads JSON from a subject or a user, in which any value may have any type.

/** This depth is above the limit for a message, which a record may wrap, and far below what overflows the stack. */
export const MAX_DEPTH = 512;

/** The JSON value that a text is, if it is one and nests no deeper than `MAX_DEPTH`. */
export function parseValue(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return text.length > 2 * MAX_DEPTH && nestsDeeper(value, MAX_DEPTH) ? undefined : value;
  } catch {
    return undefined;
  }
}

/** Does what `parseValue` does, for a text that must be an object. */
export function parseObject(text: string): Fields | undefined {
  return text.startsWith("{") ? (parseValue(text) as Fields | undefined) : undefined;
}

function nestsDeeper(value: unknown, room: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return room === 0 || Object.values(value).some((inner) => nestsDeeper(inner, room - 1));
}

/** A JSON object from a subject. Any field may be anything. */
export type Fields = Readonly<Record<string, unknown>>;

export function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Fields) : {};
}

export function textOf(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}
