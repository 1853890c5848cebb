// The SDK's low-level server, since the tools have JSON Schemas and its `McpServer` takes only zod's.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import {
  CallToolRequestSchema,
  type CallToolResult,
  CancelledNotificationSchema,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  type Tool as McpTool,
} from "@modelcontextprotocol/sdk/types.js";
import { messageOf, quote } from "../../api/errors.js";
import type { Tool } from "../../delegation/delegation.js";
import { Approvals } from "./approvals.js";
import { Calls } from "./calls.js";
import { Link } from "./link.js";
import type { McpOptions } from "./options.js";

const INSTRUCTIONS =
  "Gives tasks to other agents, which work in the background and go on if this connection closes. " +
  "agent_task_list finds the tasks of an earlier conversation.";
const READ_ONLY = ["wait_for_task", "agent_task_list"];

export async function serveTools(options: McpOptions): Promise<void> {
  const link = new Link(options);
  const { tools } = (await link.fresh()).coordinator;
  const server = new Server(
    { name: "turnwire", version: options.version },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  const calls = new Calls(link, new Approvals(server, link), options);

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: tools.map((tool) => listed(tool, options)) }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { requestId, signal, sendNotification }) => {
    const tool = tools.find(({ name }) => name === params.name);
    if (tool === undefined) throw new McpError(ErrorCode.InvalidParams, `There is no tool ${quote(params.name)}.`);
    const progressToken = params._meta?.progressToken;
    let reports = 0;
    const progress = (message: string): void => {
      if (progressToken === undefined) return;
      const report = { progressToken, progress: ++reports, message };
      sendNotification({ method: "notifications/progress", params: report }).catch(() => {});
    };
    return calls.run(tool, params.arguments ?? {}, { id: requestId, signal, progress }).then(resultOf, refusalOf);
  });

  const transport = new StdioServerTransport();
  // The SDK calls this beside its own listener, which ignores the cancel of a call that it has answered.
  transport.onmessage = (message) => {
    const id = CancelledNotificationSchema.safeParse(message).data?.params.requestId;
    if (id !== undefined) calls.waits.gaveUp(id);
  };
  server.onerror = (error) => console.error(`turnwire mcp: ${error.message}`);
  const closed = new Promise<void>((resolve) => {
    server.onclose = resolve;
  });
  // The SDK's transport doesn't notice the end of its input.
  process.stdin.once("end", () => void server.close());
  await server.connect(transport);
  await closed;
  await link.close();
}

function listed({ name, description, inputSchema }: Tool, { maxWaitMs }: McpOptions): McpTool {
  const note = ` It returns after ${maxWaitMs / 1000} s at most. With task_ids and without any, it also repeats outcomes that were handed over before.`;
  return {
    name,
    description: name === "wait_for_task" ? description + note : description,
    inputSchema: inputSchema as McpTool["inputSchema"],
    annotations: { readOnlyHint: READ_ONLY.includes(name) },
  };
}

function resultOf(value: object): CallToolResult {
  return { content: [{ type: "text", text: JSON.stringify(value) }], structuredContent: { ...value } };
}

/** A result and not an error of the protocol, so that the model reads it. */
function refusalOf(error: unknown): CallToolResult {
  const { code } = Object(error) as { code?: unknown };
  const text = typeof code === "string" ? `${code}: ${messageOf(error)}` : messageOf(error);
  return { content: [{ type: "text", text }], isError: true };
}
