import type { TranscriptRecord } from "@turnwire/protocol/files";
import { fieldsOf, parseValue } from "../../base/json.js";
import { mask } from "../wire/mask.js";

/**
 * Masks what a client hands to the agent for its MCP servers: the values of their variables and headers, which are
 * often keys. No rule reads them, so they are masked whether or not the user has asked for redaction.
 */
export function withoutCredentials(record: TranscriptRecord): TranscriptRecord {
  if (record.from !== "client" || !record.line.includes('"mcpServers"')) return record;
  const value = parseValue(record.line);
  const settings = [value]
    .flat()
    .flatMap((message) => fieldsOf(fieldsOf(message).params).mcpServers)
    .flatMap((server) => [fieldsOf(server).env, fieldsOf(server).headers]);
  let masked = false;
  for (const setting of settings.flat().map(fieldsOf)) {
    // A client may wrongly send a map, in place of a list of names and values.
    for (const key of "value" in setting ? ["value"] : Object.keys(setting)) {
      if (typeof setting[key] !== "string") continue;
      Object.assign(setting, { [key]: mask(setting[key]) });
      masked = true;
    }
  }
  if (!masked) return record;
  return { ...record, line: JSON.stringify(value), bytes: record.bytes ?? Buffer.byteLength(record.line) };
}
