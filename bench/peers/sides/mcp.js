import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ProgressNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { nodeArguments } from "./work.js";

/** @returns {Promise<import("./work.js").Side>} */
export async function open() {
  const client = new Client({ name: "bench", version: "1.0.0" });
  let streamed = "";
  // The `onprogress` option would lose the notifications that are read together with the response.
  client.setNotificationHandler(ProgressNotificationSchema, ({ params }) => {
    streamed += params.message;
  });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: nodeArguments("mcp-worker.js") }));
  return {
    async ask(prompt) {
      const { content } = await client.callTool({ name: "turn", arguments: { prompt } });
      return /** @type {{ text: string }[]} */ (content)[0]?.text;
    },
    async listen(prompt) {
      streamed = "";
      const call = { name: "turn", arguments: { prompt }, _meta: { progressToken: 1 } };
      await client.callTool(call, undefined, { timeout: 600_000 });
      return streamed;
    },
    close: () => client.close(),
  };
}
