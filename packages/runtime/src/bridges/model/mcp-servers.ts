import { HostError, quote } from "../../api/errors.js";
import { loadPeers } from "../peer.js";
import type { Secrets } from "../secrets.js";
import type { Connection } from "./mcp-connection.js";
import type { McpServer } from "./options.js";
import type { OwnTool } from "./toolbox.js";

/** The MCP servers of one handler. */
export interface McpServers {
  /** Starts those that are not running in this directory, and lists the tools of all. */
  tools(cwd: string): Promise<OwnTool[]>;
  close(): Promise<void>;
}

/** Loads the client if there is a server. It starts none. */
export async function openMcpServers(given: Record<string, McpServer>, secrets: Secrets): Promise<McpServers> {
  const servers = Object.entries(given).map(([name, server]) => ({
    name,
    server: withVariables(name, server, secrets),
  }));
  if (servers.length === 0) return { tools: async () => [], close: async () => {} };
  const { connect } = await loadPeers(
    "An MCP server",
    { "@modelcontextprotocol/sdk": "1" },
    () => import("./mcp-connection.js"),
  );
  const connections = new Map<string, Promise<Connection>>();
  const toolsOf = async (name: string, server: McpServer, cwd: string): Promise<OwnTool[]> => {
    const key = JSON.stringify([name, server.url ?? cwd]);
    // One that has failed or died is started again for the next turn.
    const forget = (): void => void (connections.get(key) === connection && connections.delete(key));
    const connection: Promise<Connection> = connections.get(key) ?? connect(name, server, cwd, secrets, forget);
    connections.set(key, connection);
    try {
      return await (await connection).tools();
    } catch (error) {
      forget();
      throw error;
    }
  };
  return {
    tools: async (cwd) => (await Promise.all(servers.map(({ name, server }) => toolsOf(name, server, cwd)))).flat(),
    async close() {
      await Promise.allSettled([...connections.values()].map(async (connection) => (await connection).close()));
    },
  };
}

/** A header is where a key goes, so the variables in one are secrets whatever their names. */
function withVariables(name: string, server: McpServer, secrets: Secrets): McpServer {
  const fill = (text: string, isSecret = false): string =>
    text.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (_, variable: string, fallback?: string) => {
      const value = process.env[variable] || fallback;
      if (value === undefined) {
        const message = `The MCP server ${quote(name)} needs ${variable}, which is not set in the worker's environment. Give it with passEnv in the config, or --pass-env ${variable}.`;
        throw new HostError("invalid_argument", message);
      }
      if (isSecret) secrets.add(value);
      return value;
    });
  const fillAll = (texts: Record<string, string> = {}, areSecret = false): Record<string, string> =>
    Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, fill(text, areSecret)]));
  const { command, args = [], env, url, headers, prefix } = server;
  return {
    command: command && fill(command),
    args: args.map((text) => fill(text)),
    env: fillAll(env),
    url: url && fill(url),
    headers: fillAll(headers, true),
    prefix,
  };
}
