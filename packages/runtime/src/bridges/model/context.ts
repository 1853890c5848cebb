import type { Secrets } from "../../base/secrets.js";
import type { Turn } from "../../worker/turn.js";
import type { Conversation } from "./conversation.js";
import type { Endpoint } from "./endpoint.js";
import type { ModelSettings } from "./options.js";

/** What the model calls and the tool calls of one turn share. */
export interface TurnContext {
  turn: Turn;
  settings: ModelSettings;
  endpoint: Endpoint;
  secrets: Secrets;
  conversation: Conversation;
}
