import { type Fields, fieldsOf } from "./facts.js";

/** Above the limit for a line, which a record may wrap, and far below what would overflow the stack. */
export const MAX_DEPTH = 512;

/** The JSON object that a text is, if it is one and nests no deeper than `MAX_DEPTH`. */
export function parseObject(text: string): Fields | undefined {
  try {
    const value = text.startsWith("{") ? fieldsOf(JSON.parse(text)) : undefined;
    return text.length > 2 * MAX_DEPTH && nestsDeeper(value, MAX_DEPTH) ? undefined : value;
  } catch {
    return undefined;
  }
}

function nestsDeeper(value: unknown, room: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return room === 0 || Object.values(value).some((inner) => nestsDeeper(inner, room - 1));
}
