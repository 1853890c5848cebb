// An MCP server that speaks only the revision 2026-07-28. It notes each of its starts in the file `starts`.
import { appendFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const text = (value) => ({ content: [{ type: "text", text: value }] });

appendFileSync("starts", "x");
serveStdio(
  () => {
    const server = new McpServer({ name: "test", version: "1" });
    server.registerTool("grow", {}, async ({ mcpReq }) => {
      const { progressToken } = mcpReq._meta;
      await mcpReq.notify({ method: "notifications/progress", params: { progressToken, progress: 1, total: 2 } });
      server.registerTool("grown", {}, () => text("It is here."));
      return text("Done.");
    });
    server.registerTool("die", {}, () => process.exit(1));
    return server;
  },
  { legacy: "reject" },
);
