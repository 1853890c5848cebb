// An MCP server on version 1 of the official SDK. With the argument "http" it prints its URL.
import { createServer } from "node:http";
import { createRequire } from "node:module";

const require = createRequire(new URL("../../package.json", import.meta.url));
const { McpServer } = require("@modelcontextprotocol/sdk/server/mcp.js");
const { StdioServerTransport } = require("@modelcontextprotocol/sdk/server/stdio.js");
const { StreamableHTTPServerTransport } = require("@modelcontextprotocol/sdk/server/streamableHttp.js");
const { z } = createRequire(new URL("../../packages/runtime/package.json", import.meta.url))("zod");

const text = (value) => ({ content: [{ type: "text", text: String(value) }] });

function create() {
  const server = new McpServer({ name: "test", version: "1" });
  server.registerTool("math.add", { inputSchema: { a: z.number(), b: z.number() } }, ({ a, b }) => text(a + b));
  server.registerTool("whoami", {}, ({ requestInfo }) =>
    text([process.pid, process.env.GIVEN, process.env.OPENAI_API_KEY, requestInfo?.headers.authorization]),
  );
  server.registerTool("broken", {}, () => ({ ...text("It broke."), isError: true }));
  server.registerTool("die", {}, () => process.exit(1));
  return server;
}

if (process.argv[2] === "http") {
  const http = createServer(async (request, response) => {
    const transport = new StreamableHTTPServerTransport({});
    await create().connect(transport);
    await transport.handleRequest(request, response);
  }).listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${http.address().port}/mcp`));
} else {
  await create().connect(new StdioServerTransport());
}
