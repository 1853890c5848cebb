// Converts between values on the wire, which have snake_case keys, and the same values in the API, which have camelCase
// keys.

/** What a tool is called with, what a handler returns and its schema are the user's own, and keep their keys. */
const OPAQUE = new Set(["input", "value", "outputSchema", "output_schema"]);

export function toWire<Value>(value: unknown): Value {
  return rename(value, (key) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)) as Value;
}

export function fromWire<Value>(value: unknown): Value {
  return rename(value, (key) => key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase())) as Value;
}

function rename(value: unknown, name: (key: string) => string): unknown {
  if (Array.isArray(value)) return value.map((item) => rename(item, name));
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(entries.map(([key, item]) => [name(key), OPAQUE.has(key) ? item : rename(item, name)]));
}
