import type {
  ContentBlock,
  RequestPermissionRequest,
  RequestPermissionResponse,
  SessionNotification,
} from "@agentclientprotocol/sdk";
import type { MaskedStream } from "../../base/secrets.js";
import type { Turn } from "../../worker/turn.js";
import type { Listener } from "./agent-process.js";
import type { AcpOptions } from "./options.js";
import { answerPermission } from "./permission.js";
import { nameOf, ToolReports } from "./tool-reports.js";

/** Thoughts come a token at a time, and the host needs only to know that work goes on. */
const SAME_ACTIVITY_MS = 1000;

/** Passes on to a turn what the agent says and asks while it answers that turn's prompt. */
export class TurnListener implements Listener {
  readonly #turn: Turn;
  readonly #sessionId: string;
  readonly #permissions: AcpOptions["permissions"];
  readonly #tools: ToolReports;
  readonly #output: MaskedStream;
  #written: Promise<void> | undefined;
  #activity = { text: "", at: 0 };
  /** Whether the output ends inside a line, and whether a tool has been called since. */
  #line: "ended" | "open" | "interrupted" = "ended";

  constructor(turn: Turn, sessionId: string, permissions: AcpOptions["permissions"], output: MaskedStream) {
    this.#output = output;
    this.#turn = turn;
    this.#sessionId = sessionId;
    this.#permissions = permissions;
    this.#tools = new ToolReports(turn);
  }

  ready(): Promise<void> | undefined {
    return this.#written;
  }

  update({ sessionId, update }: SessionNotification): void {
    if (sessionId !== this.#sessionId) {
      this.#progress("Working in another session");
    } else if (update.sessionUpdate === "agent_message_chunk") {
      this.#say(update.content);
    } else if (update.sessionUpdate === "agent_thought_chunk") {
      this.#progress("Thinking");
    } else if (update.sessionUpdate === "tool_call" || update.sessionUpdate === "tool_call_update") {
      if (update.sessionUpdate === "tool_call") {
        this.#tools.begin(update.toolCallId);
        if (this.#line === "open") this.#line = "interrupted";
      }
      if (update.status !== "completed" && update.status !== "failed")
        this.#progress(nameOf(this.#tools.merge(update)));
      this.#tools.report(update);
    } else if (update.sessionUpdate === "plan") {
      const done = update.entries.filter(({ status }) => status === "completed").length;
      const current = update.entries.find(({ status }) => status === "in_progress");
      this.#progress(`Plan: ${done} of ${update.entries.length} done${current ? `. ${current.content}` : ""}`);
    }
  }

  permission({ toolCall, options }: RequestPermissionRequest, signal: AbortSignal): Promise<RequestPermissionResponse> {
    // Some agents ask without having announced the call.
    if (this.#line === "open") this.#line = "interrupted";
    return this.#tools.reviewing(toolCall, (call) =>
      answerPermission(this.#turn, this.#permissions, call, options, signal),
    );
  }

  /** Resolves once the host has been told everything. */
  close(): Promise<void> {
    void this.#turn.say(this.#output.end());
    return this.#tools.close();
  }

  #say(content: ContentBlock): void {
    const text = textOf(content);
    if (text === undefined) this.#progress(`Left out of the output: ${content.type}`);
    if (!text) return;
    // What is said before and after a tool call are two messages, which would otherwise run into each other.
    const gap = this.#line === "interrupted" && !text.startsWith("\n") ? "\n\n" : "";
    this.#written = this.#turn.say(this.#output.add(gap + text));
    this.#line = text.endsWith("\n") ? "ended" : "open";
  }

  #progress(text: string): void {
    const at = performance.now();
    if (text === this.#activity.text && at - this.#activity.at < SAME_ACTIVITY_MS) return;
    this.#activity = { text, at };
    this.#written = this.#turn.progress(text);
  }
}

function textOf(content: ContentBlock): string | undefined {
  if (content.type === "text") return content.text;
  if (content.type === "resource_link") return `[${content.name}](${content.uri})`;
  return content.type === "resource" && "text" in content.resource ? content.resource.text : undefined;
}
