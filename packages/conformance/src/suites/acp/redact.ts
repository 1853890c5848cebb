import type { TranscriptRecord } from "@turnwire/protocol/files";
import { fieldsOf, parseValue } from "../../base/json.js";
import { hide, mask } from "../wire/mask.js";
import { acpVocabulary } from "./vocabulary.js";

/** The fields whose keys and values are free, so that nothing in them is the protocol's. */
const FREE = new Set(["_meta", "rawInput", "rawOutput", "data"]);

/**
 * Masks everything in a line but ACP's own field names and fixed words, its ids, numbers and booleans. So prompts,
 * output, paths and the contents of tools are hidden, and so is each field that ACP doesn't define.
 */
export function redact(record: TranscriptRecord): TranscriptRecord {
  if (record.from === "os") return record;
  const value = parseValue(record.line);
  const masked = Array.isArray(value) ? value.map(maskMessage) : maskMessage(value);
  const line = value === undefined ? mask(record.line) : JSON.stringify(masked);
  return { ...record, line, bytes: record.bytes ?? Buffer.byteLength(record.line) };
}

function maskMessage(message: unknown): unknown {
  const { id, method, params } = fieldsOf(message);
  if (fieldsOf(message) !== message) return hide(message);
  const kept = Object.entries({ id, method }).filter(([, value]) => typeof value === "string");
  const isCustom = typeof method === "string" && method.startsWith("_");
  return {
    ...fieldsOf(maskField("", message)),
    ...Object.fromEntries(kept),
    ...(isCustom && { params: hide(params) }),
  };
}

function maskField(name: string, value: unknown): unknown {
  if (typeof value === "string") {
    if (name.endsWith("Id") || acpVocabulary().get(name)?.has(value)) return value;
    // A rule may ask whether a path is absolute, and a schema whether a word is a custom one.
    const [start = ""] = /^(?:(?:[A-Za-z]:)?[\\/]|_)/.exec(value) ?? [];
    return start + mask(value.slice(start.length));
  }
  if (Array.isArray(value)) return value.map((item) => maskField(name, item));
  if (fieldsOf(value) !== value) return value;
  // The `content` beside an `action` is what the user has entered in a form.
  const isForm = "action" in fieldsOf(value);
  return Object.fromEntries(
    Object.entries(fieldsOf(value)).map(([key, inner], index) => {
      if (!acpVocabulary().has(key)) return [`x${index}`, hide(inner)];
      return [key, FREE.has(key) || (isForm && key === "content") ? hide(inner) : maskField(key, inner)];
    }),
  );
}
