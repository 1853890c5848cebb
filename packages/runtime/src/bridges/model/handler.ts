import { abortable } from "../../base/abortable.js";
import { messageOf, quote } from "../../base/errors.js";
import { Secrets } from "../../base/secrets.js";
import type { Turn } from "../../worker/turn.js";
import { Conversation } from "./conversation.js";
import { storeOf } from "./conversation-store.js";
import { openEndpoint } from "./endpoint.js";
import { runLoop } from "./loop.js";
import { openMcpServers } from "./mcp-servers.js";
import { type ModelOptions, settingsOf } from "./options.js";
import { type OwnTool, offerOf, ownTools, requireDistinctNames } from "./toolbox.js";

/** A handler that any number of agents can share. Each has a conversation of its own. */
export interface ModelHandler {
  (turn: Turn): Promise<unknown>;
  /** Its turns go on after a crash or a restart, and it passes attachments to the model. */
  readonly resumable: true;
  readonly attachments: true;
  /** Stops the MCP servers. */
  close(): Promise<void>;
}

/** The agent loop, for `serve` or a definition's `handler`. It rejects if an option is wrong or a library is missing. */
export async function modelHandler(options: ModelOptions): Promise<ModelHandler> {
  const settings = settingsOf(options);
  const secrets = Secrets.fromEnvironment();
  const endpoint = await openEndpoint(settings, secrets);
  const users = await ownTools(settings.tools);
  requireDistinctNames(users);
  const servers = await openMcpServers(settings.mcpServers ?? {}, secrets);

  const work = async (turn: Turn): Promise<unknown> => {
    secrets.addAll(turn.secrets);
    if (endpoint.fault !== undefined) throw new Error(endpoint.fault);
    const listTools = async (): Promise<OwnTool[]> => [
      ...users,
      ...(await abortable(servers.tools(turn.cwd), turn.signal)),
    ];
    const own = await listTools();
    // With a misspelt name, the tool that was meant would run unasked.
    const unknown = settings.review?.find((name) => name !== "*" && !own.some((tool) => tool.name === name));
    if (unknown !== undefined) {
      const names = own.map(({ name }) => name).join(", ") || "none";
      throw new Error(`There is no tool ${quote(unknown)} to review. The tools: ${names}.`);
    }
    const store = storeOf(turn);
    try {
      const context = { turn, settings, endpoint, secrets, conversation: new Conversation(store, secrets, turn) };
      return await runLoop(context, offerOf(context, own), async () => offerOf(context, await listTools()));
    } finally {
      store.close();
    }
  };
  const handler = (turn: Turn): Promise<unknown> =>
    work(turn).catch((error) => Promise.reject(new Error(secrets.mask(messageOf(error)))));
  return Object.assign(handler, { close: servers.close, resumable: true, attachments: true } as const);
}
