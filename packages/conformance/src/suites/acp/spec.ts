import type { Version } from "./messages.js";

/** The URL of a place in ACP's specification, such as `prompt-turn#cancellation`. */
export function specUrl(place: string, version: Version = 1): string {
  return `https://agentclientprotocol.com/protocol/v${version}/${place}`;
}

/** The URL of a section of JSON-RPC 2.0, on which ACP is built. */
export function jsonRpcUrl(section: string): string {
  return `https://www.jsonrpc.org/specification#${section}`;
}
