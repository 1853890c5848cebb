// The file in which other MCP clients keep their servers. Each has a dialect of its own.
import { InputError, readJsonFile } from "@turnwire/conformance/internal";
import type { ModelOptions } from "@turnwire/runtime/model";

/**
 * What matters only to the client that wrote it. A key that holds tools back, such as `disabledTools`, is not among
 * them: to ignore it would offer those tools.
 */
const THEIRS = new Set(["disabled", "enabled", "autoApprove", "alwaysAllow", "trust", "timeout", "description"]);
const RENAMED = new Map([
  ["httpUrl", "url"],
  ["serverUrl", "url"],
  ["transportType", "type"],
]);

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Returns the servers that are enabled. The library validates each one, and the rest of the file is ignored. */
export function serversIn(file: string): ModelOptions["mcpServers"] {
  const { mcpServers, servers } = Object(readJsonFile(file, "config").value);
  const all: unknown = mcpServers ?? servers;
  if (!isObject(all)) throw new InputError(`${file} has no "mcpServers" object.`);
  const entries = Object.entries(all).flatMap(([name, server]) => {
    if (!isObject(server)) return [[name, server]];
    const { disabled = false, enabled = true } = server;
    if (typeof disabled !== "boolean" || typeof enabled !== "boolean") {
      throw new InputError(`${file}: "disabled" and "enabled" of ${JSON.stringify(name)} must be true or false.`);
    }
    return disabled || !enabled ? [] : [[name, inOurWords(server)]];
  });
  return Object.fromEntries(entries);
}

function inOurWords(server: Record<string, unknown>): Record<string, unknown> {
  const ours = Object.fromEntries(
    Object.entries(server)
      .filter(([key, value]) => !THEIRS.has(key) && !(key === "disabledTools" && `${value}` === ""))
      .map(([key, value]) => [RENAMED.get(key) ?? key, value]),
  );
  if (ours.type === "streamableHttp") ours.type = "http";
  if (isObject(ours.env)) {
    const asText = (value: unknown): unknown => (["number", "boolean"].includes(typeof value) ? `${value}` : value);
    ours.env = Object.fromEntries(Object.entries(ours.env).map(([name, value]) => [name, asText(value)]));
  }
  return ours;
}
