import { loadPeers } from "../../base/optional-peers.js";
import type { McpOptions } from "./options.js";

export type { McpOptions };

/** Serves the coordinator tools on standard input and output, and resolves when the client has gone. */
export async function serveMcp(options: McpOptions): Promise<void> {
  const { serveTools } = await loadPeers(
    "turnwire mcp",
    { "@modelcontextprotocol/server": "2" },
    () => import("./server.js"),
  );
  await serveTools(options);
}
