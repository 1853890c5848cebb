import type { OsRecord } from "@turnwire/protocol/files";
import { type Fields, fieldsOf, textOf } from "../../../base/json.js";
import type { FactDispatcher, Handlers } from "../../../engine/dispatcher.js";
import type { Line } from "../../../engine/evidence.js";
import { type Call, Conversation, type WireFacts } from "../../acp/conversation.js";
import { ERROR_CODES } from "../../acp/messages.js";
import { isMessage, MessagesText, textIn } from "./messages-text.js";
import { type AgentFacts, type AgentState, isHeldUp, type Moment, type Session, type Turn } from "./state.js";
import { tagsIn } from "./tags.js";

/** Follows an agent's sessions and turns, and turns the facts of the wire into facts about them. */
export class Tracker {
  readonly state: AgentState;
  readonly #emit: FactDispatcher<AgentFacts>["emit"];

  constructor(timeoutMs: number, seesModel: boolean, emit: FactDispatcher<AgentFacts>["emit"]) {
    this.#emit = emit;
    this.state = {
      timeoutMs,
      seesModel,
      conversation: this.#newConversation(timeoutMs),
      sessions: new Map(),
      turnsByTag: new Map(),
      stop: undefined,
      exit: undefined,
    };
  }

  readonly handlers: Handlers<WireFacts> = {
    request: ({ from, call }) => (from === "client" ? this.#onClientRequest(call) : this.#onAgentRequest(call)),
    response: ({ from, call, line }) => {
      if (call === undefined) return;
      if (from === "agent") return this.#onAgentResponse(call);
      for (const turn of this.#sessionOf(call.params)?.open ?? []) turn.unblockedAt = line.record.at;
    },
    notification: ({ from, method, params, line }) => {
      const session = this.#sessionOf(params);
      if (from === "agent" && method === "session/update") this.#onUpdate(session, fieldsOf(params.update), line);
      else if (from === "client" && method === "session/cancel" && session) this.#cancel(session, line, false);
    },
    os: ({ line, record }) => this.#onOs(line, record),
  };

  #newConversation(timeoutMs: number): Conversation {
    return new Conversation(timeoutMs, this.#emit as FactDispatcher<WireFacts>["emit"]);
  }

  #sessionOf({ sessionId }: Fields): Session | undefined {
    return this.state.sessions.get(sessionId);
  }

  #addSession(id: unknown): Session {
    const session: Session = { id, open: [], last: undefined, history: [], inactive: undefined, restoring: undefined };
    this.state.sessions.set(id, session);
    return session;
  }

  #onClientRequest(call: Call): void {
    const { method, params, line } = call;
    const session = this.#sessionOf(params);
    if (method === "session/prompt" && session !== undefined) this.#begin(call, session);
    else if (method === "session/close" && session?.open[0] !== undefined) this.#cancel(session, line, true);
    else if (method === "session/load" || method === "session/resume") {
      const restored = session ?? this.#addSession(params.sessionId);
      const replays = method === "session/load" || Boolean(params.replayFrom);
      restored.restoring = { call, session: restored, replays, inactive: restored.inactive, text: new MessagesText() };
    }
    this.#emit("asked", { call });
  }

  #onAgentRequest(call: Call): void {
    if (call.method !== "session/request_permission") return;
    const session = this.#sessionOf(call.params);
    (session?.open[0] ?? session?.last)?.permissions.push(call);
  }

  #begin(call: Call, session: Session): void {
    const [tag] = tagsIn("prompt", textIn(call.params.prompt));
    const turn: Turn = {
      call,
      session,
      tag,
      text: new MessagesText(),
      modelRequests: [],
      permissions: [],
      toolCalls: new Map(),
      unblockedAt: call.line.record.at,
      spoke: false,
      reportedWork: session.open.some(({ reportedWork }) => reportedWork),
    };
    session.open.push(turn);
    if (tag !== undefined) this.state.turnsByTag.set(tag, turn);
    this.#emit("prompt", { turn });
  }

  #cancel(session: Session, line: Line, byClose: boolean): void {
    const [turn] = session.open;
    if (turn?.cancel !== undefined) return;
    if (turn !== undefined) {
      // An agent may leave a command in the background, and go on to its model's next answer.
      const wentOn = turn.modelRequests.some(({ act }) => act === "answer");
      turn.cancel = { line, moment: this.#momentOf(turn), byClose, heldUp: isHeldUp(turn) && !wentOn };
    }
    this.#emit("cancel", { session, turn, line });
  }

  #momentOf({ permissions, command, toolCalls, modelRequests, spoke }: Turn): Moment {
    if (permissions.some(({ response }) => response === undefined)) return "permission-pending";
    const toolIsOpen = [...toolCalls.values()].some((status) => status !== "completed" && status !== "failed");
    const act = modelRequests.at(-1)?.act;
    if (command?.running || toolIsOpen || act?.endsWith("command")) return "during-tool";
    if (this.state.seesModel && act === undefined) return "early";
    if (this.state.seesModel) return act === "hold" ? "before-answer" : "mid-stream";
    return spoke ? "mid-stream" : "early";
  }

  #onAgentResponse(call: Call): void {
    if (call.response === undefined) return;
    const { line, result, error } = call.response;
    const session = this.#sessionOf(call.params);
    this.#emit("answered", { call, line, result, error });
    const turn = session?.open.find((open) => open.call === call);
    const restore = session?.restoring?.call === call ? session.restoring : undefined;
    if (turn !== undefined) this.#onPromptResponse(turn, line, result, error);
    else if (restore !== undefined) {
      restore.session.restoring = undefined;
      if (error === undefined) restore.session.inactive = undefined;
      this.#emit("restored", { restore, line, error });
    } else if (error !== undefined) return;
    else if (call.method === "session/new") this.#addSession(result.sessionId);
    else if (session !== undefined && call.method === "session/close") session.inactive = "closed";
    else if (session !== undefined && call.method === "session/delete") session.inactive = "deleted";
  }

  #onPromptResponse(turn: Turn, line: Line, result: Fields, error: Fields | undefined): void {
    const { version } = this.state.conversation;
    // In version 2, this error is how an agent cancels a prompt that it has not yet added to the conversation.
    if (version === 2 && error?.code === ERROR_CODES.requestCancelled) this.#end(turn, line, "cancelled");
    else if (error !== undefined) this.#end(turn, line, "error");
    else if (version === 1) this.#end(turn, line, textOf(result.stopReason));
  }

  #end(turn: Turn, line: Line, stopReason: string | undefined, background = false): void {
    const { session } = turn;
    turn.end = { line, stopReason, background };
    session.open = session.open.filter((open) => open !== turn);
    session.last = turn;
    if (turn.tag !== undefined && stopReason === "end_turn" && turn.cancel === undefined) {
      const asked = turn.modelRequests.at(-1)?.act;
      if (asked === "answer" || !this.state.seesModel) session.history.push(turn);
    }
    this.#emit("turnEnd", { turn, end: turn.end });
  }

  #onUpdate(session: Session | undefined, update: Fields, line: Line): void {
    const turn = session?.open[0];
    const kind = textOf(update.sessionUpdate) ?? "";
    if (session?.restoring !== undefined) {
      if (isMessage(update)) session.restoring.text.push(update);
    } else if (turn !== undefined && kind.startsWith("agent_message")) {
      turn.spoke = true;
      if (turn.tag !== undefined) turn.text.push(update);
    } else if (turn !== undefined && (kind === "tool_call" || kind === "tool_call_update")) {
      const isLate = session?.last?.toolCalls.has(update.toolCallId) && !turn.toolCalls.has(update.toolCallId);
      if (kind === "tool_call" || !isLate)
        turn.toolCalls.set(update.toolCallId, update.status ?? turn.toolCalls.get(update.toolCallId));
    }
    this.#emit("update", { session, update, line });
    if (kind === "state_update" && session !== undefined && this.state.conversation.version === 2)
      this.#onState(session, update, line);
  }

  #onState(session: Session, { state, stopReason, background }: Fields, line: Line): void {
    for (const turn of session.open) {
      if (state !== "idle") turn.reportedWork = true;
      // An agent may repeat `idle`, so it ends only a turn that has begun.
      else if (turn.reportedWork || (turn.call.response !== undefined && textOf(stopReason) !== undefined))
        this.#end(turn, line, textOf(stopReason), Array.isArray(background) && background.length > 0);
    }
  }

  #onOs(line: Line, record: OsRecord): void {
    const { state } = this;
    const turn = state.turnsByTag.get(record.tag ?? "");
    if (turn !== undefined) this.#onTurnEvent(turn, line, record);
    else if (record.event === "spawn") {
      state.conversation = this.#newConversation(state.timeoutMs);
      state.stop = undefined;
      state.exit = undefined;
    } else if (record.event === "signal" || record.event === "disconnect") this.#onStop(line);
    else if (record.event === "watched") this.#emit("watched", {});
    else if (record.event === "exit") {
      state.exit = line;
      for (const session of state.sessions.values()) {
        Object.assign(session, { open: [], last: undefined, restoring: undefined });
        session.inactive ??= record.signal ? "killed" : "restarted";
      }
    }
  }

  /** An agent that has been told to stop may end its open turns in any way, so they are no longer followed. */
  #onStop(line: Line): void {
    this.state.stop ??= line;
    for (const session of this.state.sessions.values()) {
      for (const { tag = "" } of session.open) this.state.turnsByTag.delete(tag);
      if (session.open.length > 0) Object.assign(session, { open: [], last: undefined });
    }
  }

  #onTurnEvent(turn: Turn, line: Line, { event, model, at }: OsRecord): void {
    turn.unblockedAt = at;
    if (event === "model-request" && model !== undefined) {
      const request = { ...model, line, open: model.held ?? false };
      turn.modelRequests.push(request);
      this.#emit("modelRequest", { turn, request });
    } else if (event === "model-close") {
      for (const request of turn.modelRequests) if (request.request === model?.request) request.open = false;
    } else if (event === "command-start") {
      turn.command = { line, running: true, released: turn.modelRequests[0]?.act !== "long-command" };
      this.#emit("commandStart", { turn, command: turn.command });
    } else if (event === "command-release" && turn.command) turn.command.released = true;
    else if (event === "command-end" && turn.command) turn.command.running = false;
  }
}
