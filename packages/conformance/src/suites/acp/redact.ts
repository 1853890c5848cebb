import type { TranscriptRecord } from "@turnwire/protocol/files";
import { fieldsOf, parseValue } from "../../base/json.js";
import { mask } from "../wire/mask.js";

/** The fields whose strings are the protocol's own words or ids. Every other string may be the user's. */
const KEPT = new Set(
  "jsonrpc id method sessionUpdate type kind status state stopReason outcome priority role audience mode category".split(
    " ",
  ),
);
/** The fields whose keys and values are free, so that nothing in them is the protocol's. */
const FREE = new Set(["_meta", "rawInput", "rawOutput", "data"]);

/** Masks prompts, output, paths and the contents of tools in a line, and keeps its shape, its ids and its size. */
export function redact(record: TranscriptRecord): TranscriptRecord {
  if (record.from === "os") return record;
  const value = parseValue(record.line);
  const line = value === undefined ? mask(record.line) : JSON.stringify(masked(value, "", false));
  return { ...record, line, bytes: record.bytes ?? Buffer.byteLength(record.line) };
}

function masked(value: unknown, key: string, free: boolean): unknown {
  if (typeof value === "string") {
    if (!free && (KEPT.has(key) || key.endsWith("Id"))) return value;
    // A rule may ask whether a path is absolute.
    const [root = ""] = /^(?:[A-Za-z]:)?[\\/]/.exec(value) ?? [];
    return root + mask(value.slice(root.length));
  }
  if (Array.isArray(value)) return value.map((item) => masked(item, key, free));
  if (fieldsOf(value) !== value) return value;
  return Object.fromEntries(
    Object.entries(fieldsOf(value)).map(([name, inner]) => [
      free ? mask(name) : name,
      masked(inner, name, free || FREE.has(name)),
    ]),
  );
}
