import type { OsRecord } from "@turnwire/protocol/files";
import type { Line } from "../../../engine/evidence.js";
import type { Call, Conversation, WireFacts } from "../../acp/conversation.js";

/** What the rules for clients are told, beside the facts of the wire. */
export interface ClientFacts extends WireFacts {
  /** The client has closed the agent's input, signaled the agent or exited, whichever came first. */
  left: { line: Line };
}

/** What is known of the client's connection to one process of the agent. */
export class ClientState {
  readonly conversation: Conversation;
  readonly timeoutMs: number;
  /** The kit plays the agent. A recording doesn't show the client's process, or what its user did. */
  readonly live: boolean;
  /** The client has closed the agent's input, signaled the agent or exited. */
  left = false;
  /** The kit has sent SIGINT to the client. */
  interrupted = false;
  clientExited = false;
  agentExited = false;
  /** How many of the usual ways to stop it the kit's agent ignores. */
  ignoredStops = 0;
  /** The `session/cancel` of each session whose turn has been canceled and has not yet ended. */
  readonly cancels = new Map<unknown, Line>();
  /** The number of the line that has the latest of the agent's requests that the client has answered. */
  answeredUpTo = 0;

  constructor(conversation: Conversation, live: boolean) {
    this.conversation = conversation;
    this.timeoutMs = conversation.timeoutMs;
    this.live = live;
  }

  /** Whether both sides are still there. */
  get connected(): boolean {
    return !this.left && !this.agentExited;
  }

  /** The prompts that the agent has not yet answered. */
  get openPrompts(): Call[] {
    return this.conversation.open("client").filter(({ method }) => method === "session/prompt");
  }

  /** Updates the state with a fact, before any rule hears of it. */
  trackNotification({ from, method, params, line }: WireFacts["notification"]): void {
    if (from !== "client" || method !== "session/cancel" || this.cancels.has(params.sessionId)) return;
    if (this.openPrompts.some((prompt) => prompt.params.sessionId === params.sessionId))
      this.cancels.set(params.sessionId, line);
  }

  trackRequest({ call }: WireFacts["request"]): void {
    if (call.method === "session/prompt") this.cancels.delete(call.params.sessionId);
  }

  trackResponse({ call }: WireFacts["response"]): void {
    if (call?.from === "agent") this.answeredUpTo = Math.max(this.answeredUpTo, call.line.number);
    else if (call?.method === "session/prompt") this.cancels.delete(call.params.sessionId);
  }

  trackProcess(record: OsRecord): void {
    if (endsConnection(record)) this.left ||= !this.agentExited;
    if (record.event === "client-signal") this.interrupted = true;
    else if (record.event === "client-exit") this.clientExited = true;
    else if (record.event === "exit") this.agentExited = true;
    else if (record.event === "ignores-end-of-input" || record.event === "ignores-sigterm") this.ignoredStops++;
  }
}

/** Whether a record shows that the client is done with the agent. Only the client sends a signal to the agent. */
export function endsConnection({ event, signal }: OsRecord): boolean {
  return ["disconnect", "signal", "client-exit"].includes(event) || (event === "exit" && Boolean(signal));
}
