import { type Fields, fieldsOf } from "./facts.js";

/** The JSON object that a text is, if it is one. */
export function parseObject(text: string): Fields | undefined {
  try {
    return text.startsWith("{") ? fieldsOf(JSON.parse(text)) : undefined;
  } catch {
    return undefined;
  }
}
