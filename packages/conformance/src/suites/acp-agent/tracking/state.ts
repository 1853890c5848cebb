import type { ModelCall } from "@turnwire/protocol/files";
import { type Fields, fieldsOf } from "../../../base/json.js";
import type { Line } from "../../../engine/evidence.js";
import type { Call, Conversation, WireFacts } from "../../acp/conversation.js";
import type { MessagesText } from "./messages-text.js";

/** What a turn was doing when the client canceled it. */
export type Moment = "early" | "before-answer" | "mid-stream" | "during-tool" | "permission-pending";

export interface ModelRequest extends ModelCall {
  readonly line: Line;
  /** The model has left the request open, and the agent has not closed it. */
  open: boolean;
}

/** One run of the kit's shell command. */
export interface Command {
  readonly line: Line;
  running: boolean;
  /** The kit has let it finish. Until then, only the agent can end it. */
  released: boolean;
}

/** A prompt and the work on it. It ends with the response in version 1, and with the state `idle` in version 2. */
export interface Turn {
  readonly call: Call;
  readonly session: Session;
  /** Only the kit's own prompts have a tag. Much less is known about any other turn. */
  readonly tag: string | undefined;
  readonly text: MessagesText;
  readonly modelRequests: ModelRequest[];
  readonly permissions: Call[];
  /** The latest status of each tool call, by its id. */
  readonly toolCalls: Map<unknown, unknown>;
  /** When the turn last got what it was waiting for: an answer from its model, a permission or a command's end. */
  unblockedAt: number;
  spoke: boolean;
  /** In version 2: the agent has reported a state other than `idle`. */
  reportedWork: boolean;
  command?: Command;
  cancel?: Cancel;
  end?: TurnEnd;
}

export interface Cancel {
  readonly line: Line;
  readonly moment: Moment;
  /** The client sent session/close, and not session/cancel. */
  readonly byClose: boolean;
  /** The turn was waiting for something that the kit held back, so it can't have been about to end. */
  readonly heldUp: boolean;
}

export interface TurnEnd {
  readonly line: Line;
  /** It is `error` for an error response too, and undefined if the agent gave none. */
  readonly stopReason: string | undefined;
  /** In version 2: the agent has said that work goes on in the background. */
  readonly background: boolean;
}

export interface Session {
  readonly id: unknown;
  /** The turns that have not ended, the oldest first. The kit has one at most. */
  open: Turn[];
  /** The turn that ended last. */
  last: Turn | undefined;
  /** The kit's turns that ended with `end_turn`, which the conversation must hold from then on. */
  readonly history: Turn[];
  /** Why the session is not active on this connection, if it isn't. */
  inactive: "closed" | "deleted" | "restarted" | "killed" | undefined;
  /** The session/load or session/resume that has no response yet. */
  restoring: Restore | undefined;
}

export interface Restore {
  readonly call: Call;
  readonly session: Session;
  /** The client has asked for the conversation to be replayed. */
  readonly replays: boolean;
  readonly inactive: Session["inactive"];
  readonly text: MessagesText;
}

/** All that the rules know of an agent. Sessions outlive a process, and the conversation doesn't. */
export interface AgentState {
  readonly timeoutMs: number;
  /** The agent calls the loopback model, and each such call is on record. */
  readonly seesModel: boolean;
  conversation: Conversation;
  readonly sessions: Map<unknown, Session>;
  readonly turnsByTag: Map<string, Turn>;
  /** The end of input or the signal with which the client has told this process to stop. */
  stop: Line | undefined;
  exit: Line | undefined;
}

export interface AgentFacts extends WireFacts {
  /** The client has made a request, or the agent has answered one. */
  asked: { call: Call };
  answered: { call: Call; line: Line; result: Fields; error: Fields | undefined };
  prompt: { turn: Turn };
  /** `turn` is undefined if the session was idle. A session/close cancels only if a turn is open. */
  cancel: { session: Session; turn: Turn | undefined; line: Line };
  turnEnd: { turn: Turn; end: TurnEnd };
  update: { session: Session | undefined; update: Fields; line: Line };
  /** The agent has answered a session/load or a session/resume. */
  restored: { restore: Restore; line: Line; error: Fields | undefined };
  modelRequest: { turn: Turn; request: ModelRequest };
  commandStart: { turn: Turn; command: Command };
  /** The kit has done nothing for a while, in which anything late would have shown. */
  watched: object;
}

/** The optional methods on sessions, by the last part of their names. */
export type SessionMethod = "load" | "resume" | "close" | "list" | "delete";

/** Whether the agent has advertised a method. Version 2 loads a session with session/resume. */
export function advertises({ version, agentOffer }: Conversation, method: SessionMethod): boolean {
  if (version === 2) {
    const { session } = fieldsOf(agentOffer.capabilities);
    return Boolean(method === "delete" ? fieldsOf(session).delete : session);
  }
  const { loadSession, sessionCapabilities } = fieldsOf(agentOffer.agentCapabilities);
  return Boolean(method === "load" ? loadSession : fieldsOf(sessionCapabilities)[method]);
}

/** How the client has answered a request for permission. It is undefined while the request is pending. */
export function decisionOn({ params, response }: Call): "allowed" | "rejected" | "cancelled" | undefined {
  if (response === undefined) return undefined;
  const { outcome, optionId } = fieldsOf(response.result.outcome);
  if (outcome !== "selected") return "cancelled";
  const options = [params.options].flat().map(fieldsOf);
  return String(options.find((option) => option.optionId === optionId)?.kind).startsWith("allow")
    ? "allowed"
    : "rejected";
}

/** Whether a turn is waiting for the model, for the client's permission, or for a command that the kit keeps running. */
export function isHeldUp({ modelRequests, permissions, command }: Turn): boolean {
  return (
    modelRequests.some(({ open }) => open) ||
    permissions.some(({ response }) => response === undefined) ||
    (command?.running === true && !command.released)
  );
}
