import { messageOf, quote } from "../../api/errors.js";
import { Secrets } from "../../base/secrets.js";
import type { Turn } from "../../worker/turn.js";
import { archiveOf } from "./archive.js";
import { Conversation } from "./conversation.js";
import { openEndpoint } from "./endpoint.js";
import { runLoop } from "./loop.js";
import { openMcpServers } from "./mcp-servers.js";
import { type ModelOptions, settingsOf } from "./options.js";
import { gather, ownTools } from "./toolbox.js";
import { untilAborted } from "./until-aborted.js";

/** A handler that any number of agents can share. Each has a conversation of its own. */
export interface ModelHandler {
  (turn: Turn): Promise<void>;
  /** Stops the MCP servers. */
  close(): Promise<void>;
}

/** The agent loop, for `serve` or a definition's `handler`. It rejects if an option is wrong or a library is missing. */
export async function modelHandler(options: ModelOptions): Promise<ModelHandler> {
  const settings = settingsOf(options);
  const secrets = Secrets.fromEnvironment();
  const endpoint = await openEndpoint(settings, secrets);
  const users = await ownTools(settings.tools);
  gather(users, secrets);
  const servers = await openMcpServers(settings.mcpServers ?? {}, secrets);

  const work = async (turn: Turn): Promise<void> => {
    if (endpoint.fault !== undefined) throw new Error(endpoint.fault);
    const own = gather([...users, ...(await untilAborted(servers.tools(turn.cwd), turn.signal))], secrets);
    const isOwn = (name: string): boolean => own.some((tool) => tool.name === name);
    const tools = turn.tools(own).filter(({ name }) => settings.coordinatorTools || isOwn(name));
    // With a misspelt name, the tool that was meant would run unasked.
    const stray = settings.review?.find((name) => name !== "*" && !isOwn(name));
    if (stray !== undefined) {
      const names = own.map(({ name }) => name).join(", ") || "none";
      throw new Error(`There is no tool ${quote(stray)} to review. The tools: ${names}.`);
    }
    const archive = archiveOf(turn);
    try {
      const conversation = new Conversation(archive, secrets, turn.prompt, settings.maxHistory);
      await runLoop({ turn, settings, endpoint, secrets, conversation, tools }, own);
    } finally {
      archive.close();
    }
  };
  const handler = (turn: Turn): Promise<void> =>
    work(turn).catch((error) => Promise.reject(new Error(secrets.mask(messageOf(error)))));
  return Object.assign(handler, { close: servers.close });
}
