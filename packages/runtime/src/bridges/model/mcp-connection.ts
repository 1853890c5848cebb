import type { Readable } from "node:stream";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import {
  type CallToolResult,
  McpError,
  type Tool as McpTool,
  ToolListChangedNotificationSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { messageOf, quote } from "../../api/errors.js";
import type { Secrets } from "../../base/secrets.js";
import { whyNotStarted } from "../../launchers/start-failure.js";
import type { McpServer } from "./options.js";
import type { OwnTool } from "./toolbox.js";

/** The client gives up after a minute by default. The host's limits bound a call, and its cancel reaches the server. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;
const MAX_PAGES = 100;
const TAIL_UNITS = 1000;

/** One running MCP server. */
export interface Connection {
  tools(): Promise<OwnTool[]>;
  close(): Promise<void>;
}

/** `closed` is called when the server has gone. */
export async function connect(
  name: string,
  server: McpServer,
  cwd: string,
  secrets: Secrets,
  closed: () => void,
): Promise<Connection> {
  const source = `the MCP server ${quote(name)}`;
  const client = new Client({ name: "turnwire", version: "1" });
  const masked = secrets.stream();
  let tail = "";
  const printed = (text: string): void => {
    const safe = masked.add(text);
    process.stderr.write(safe);
    tail = (tail + safe).slice(-TAIL_UNITS);
  };
  const fail = async (error: unknown): Promise<never> => {
    await client.close();
    const why = error instanceof Error && "syscall" in error ? whyNotStarted(error, cwd) : messageOf(error);
    throw new Error(`Can't use ${source}: ${why}.${tail && ` The end of its standard error:\n${tail.trim()}`}`);
  };

  const call = async (tool: string, input: unknown, signal: AbortSignal | undefined): Promise<string> => {
    // The client never removes its listener, and would cancel every finished call when the turn ends.
    const own = new AbortController();
    const abort = (): void => own.abort();
    signal?.addEventListener("abort", abort);
    try {
      const params = { name: tool, arguments: input as Record<string, unknown> };
      const result = await client.callTool(params, undefined, { signal: own.signal, timeout: NO_TIMEOUT_MS });
      if (result.isError) throw new McpError(0, textOf(result as CallToolResult));
      return textOf(result as CallToolResult);
    } catch (error) {
      // An HTTP server that has gone or has forgotten the session closes nothing by itself.
      if (!(error instanceof McpError) && !own.signal.aborted) await client.close();
      throw new Error(messageOf(error).replace(/^MCP error 0: /, ""));
    } finally {
      signal?.removeEventListener("abort", abort);
    }
  };
  const toolOf = (tool: McpTool): OwnTool => ({
    // MCP allows more in a name than the model APIs do.
    name: `${server.prefix ?? ""}${tool.name}`.replace(/[^\w-]/g, "_").slice(0, 64),
    description: tool.description ?? "",
    inputSchema: tool.inputSchema,
    source,
    run: (input, options) => call(tool.name, input, options?.signal),
  });

  let listed: Promise<OwnTool[]> | undefined;
  client.onclose = closed;
  client.setNotificationHandler(ToolListChangedNotificationSchema, () => {
    listed = undefined;
  });
  await transportOf(server, cwd, printed)
    .then((transport) => client.connect(transport))
    .catch(fail);
  return {
    tools: () => (listed ??= listTools(client).then((tools) => tools.map(toolOf), fail)),
    close: () => client.close(),
  };
}

async function transportOf(server: McpServer, cwd: string, printed: (text: string) => void): Promise<Transport> {
  const { command = "", args, env, url, headers } = server;
  if (url !== undefined) {
    const { StreamableHTTPClientTransport } = await import("@modelcontextprotocol/sdk/client/streamableHttp.js");
    return new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });
  }
  const transport = new StdioClientTransport({ command, args, env, cwd, stderr: "pipe" });
  (transport.stderr as Readable).setEncoding("utf8").on("data", printed);
  return transport;
}

async function listTools(client: Client): Promise<McpTool[]> {
  if (client.getServerCapabilities()?.tools === undefined) return [];
  const tools: McpTool[] = [];
  let cursor: string | undefined;
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const page = await client.listTools({ cursor });
    tools.push(...page.tools);
    cursor = page.nextCursor;
    if (cursor === undefined) return tools;
  }
  throw new Error(`its list of tools has more than ${MAX_PAGES} pages`);
}

/** A chat completion can hold only text in a tool's result. */
function textOf({ content = [], structuredContent }: CallToolResult): string {
  const texts = content.map((part) => {
    if (part.type === "text") return part.text;
    if (part.type === "resource_link") return `[A link to ${part.uri}]`;
    if (part.type === "resource" && "text" in part.resource) return part.resource.text;
    return `[Content of the type ${part.type} is left out.]`;
  });
  return texts.length === 0 && structuredContent !== undefined ? JSON.stringify(structuredContent) : texts.join("\n");
}
