import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";
import { ANSWER, deltaAt, deltasOf } from "./work.js";

const server = new McpServer({ name: "bench", version: "1.0.0" });
server.registerTool("turn", { inputSchema: { prompt: z.string() } }, async ({ prompt }, extra) => {
  const progressToken = extra._meta?.progressToken ?? 0;
  const deltas = deltasOf(prompt);
  for (let progress = 0; progress < deltas; progress++) {
    const params = { progressToken, progress, message: deltaAt(progress) };
    await extra.sendNotification({ method: "notifications/progress", params });
  }
  return { content: deltas === 0 ? [{ type: "text", text: ANSWER }] : [] };
});
await server.connect(new StdioServerTransport());
