import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import type { AcpAgentScenario, AcpAgentStep, AcpPromptStep } from "@turnwire/protocol/files";
import type { Fields } from "../../../base/json.js";
import type { Call } from "../../acp/conversation.js";
import { notification, result } from "../../acp/messages.js";
import { UNKNOWN_NOTIFICATION, UNKNOWN_REQUEST, UNKNOWN_SESSION } from "../rules/requests.js";
import { PROMPT, PROMPTLY } from "../rules/rule.js";
import { advertises, isHeldUp, type Session } from "../tracking/state.js";
import type { AgentProcess } from "./agent-process.js";
import { DISMISSED, extraBlocks, permissionAnswer, promptText, settingRequests } from "./client-messages.js";
import type { AgentContext } from "./context.js";
import type { LiveAgent } from "./live-agent.js";
import { PlannedTurn } from "./planned-turn.js";

/** How long the kit watches for what should not happen. */
const WATCH_MS = 250;
/** How long an agent gets to store a turn, or to notice that a command which it had left running has ended. */
const CATCH_UP_MS = 1000;

/** A session that the scenario has created. */
interface Slot {
  readonly session: Session;
  readonly cwd: string;
  /** The result of session/new. */
  readonly created: Fields;
}

/** Performs the steps of one scenario as a correct client would. Any list of steps is legal. */
export class Performer {
  /** The latest session/new, which says why there is no session if it has failed. */
  lastCreation: Call | undefined;
  readonly #context: AgentContext;
  readonly #agent: LiveAgent;
  readonly #version: number;
  readonly #slots = new Map<number, Slot>();
  readonly #turns: PlannedTurn[] = [];
  /** The kit has sent something that the agent should ignore, and no turn has shown since then that it did. */
  #needsTurn = false;

  constructor(context: AgentContext, agent: LiveAgent, version: number) {
    this.#context = context;
    this.#agent = agent;
    this.#version = version;
  }

  async run({ steps }: AcpAgentScenario): Promise<void> {
    await this.#process();
    for (const [index, step] of steps.entries()) {
      const next = steps[index + 1];
      // A step can race with the next one only if the session of that exists already.
      if ("race_ms" in step && next?.do === "prompt") await this.#activeSlot(next);
      if (this.#agent.active) await this.#perform(step);
    }
    if (this.#agent.process !== undefined) await this.#finish();
    if (this.#agent.process?.exited) await this.#reap();
  }

  dispose(): void {
    for (const turn of this.#turns.splice(0)) turn.dispose();
  }

  async #finish(): Promise<void> {
    await this.#agent.settle();
    if (this.#needsTurn) await this.#prompt(PROMPT);
    for (const { session } of this.#slots.values()) await this.#endTurn(session);
    // An agent that has left a command running may report it when it ends, which is too late.
    const leftRunning = this.#commandsRunning() > 0;
    for (const { command } of this.#turns) command?.release();
    if (this.#turns.length > 0) await this.#watch(leftRunning ? CATCH_UP_MS : WATCH_MS);
    await this.#agent.settle();
  }

  async #perform(step: AcpAgentStep): Promise<unknown> {
    switch (step.do) {
      case "prompt":
        return this.#prompt(step);
      case "cancel":
        return this.#cancelStep(await this.#activeSlot(step));
      case "close":
      case "load":
      case "resume":
      case "list":
      case "delete":
      case "configure":
        return this.#sessionStep(step.do, this.#slots.get(step.session ?? 0));
      case "unknown-request":
        return this.#call(UNKNOWN_REQUEST, {});
      case "unknown-session":
        return this.#call("session/prompt", { sessionId: UNKNOWN_SESSION, prompt: [{ type: "text", text: "Hello" }] });
      case "unknown-notification":
      case "garbage":
        this.#needsTurn = true;
        return (await this.#process())?.send(
          step.do === "garbage" ? '{"jsonrpc":' : notification(UNKNOWN_NOTIFICATION, {}),
        );
      case "pause":
        return this.#watch(WATCH_MS);
      case "hang-up":
      case "sigterm":
      case "sigkill":
        return this.#stop(step.do);
    }
  }

  /** The running process. One is started if there is none. It is undefined if the scenario can't go on. */
  async #process(): Promise<AgentProcess | undefined> {
    const agent = this.#agent;
    if (agent.process === undefined && agent.active) await agent.attach(this.#version, (call) => this.#decide(call));
    return agent.active ? agent.process : undefined;
  }

  /** Sends a request, and waits for its response. */
  async #call(method: string, params: object): Promise<Call | undefined> {
    const call = (await this.#process())?.call(method, params);
    const own = this.#agent.state.conversation.open("client").find(({ id }) => id === call?.id);
    await this.#agent.settle(({ from }) => from === own?.line);
    return call;
  }

  /** The step's session. A new one takes the place of one that is not active. */
  async #activeSlot({ session: number = 0 }: { session?: number }): Promise<Slot | undefined> {
    const known = this.#slots.get(number);
    if (known !== undefined && known.session.inactive === undefined) return known;
    const cwd = mkdtempSync(join(this.#context.folder, "project-"));
    this.lastCreation = await this.#call("session/new", { cwd, mcpServers: [] });
    const created = this.lastCreation?.response?.result ?? {};
    const session = created.sessionId === undefined ? undefined : this.#agent.state.sessions.get(created.sessionId);
    if (session === undefined) this.#agent.stuck = true;
    else this.#slots.set(number, { session, cwd, created });
    return session && this.#slots.get(number);
  }

  async #prompt(step: AcpPromptStep): Promise<void> {
    const slot = await this.#activeSlot(step);
    if (slot === undefined) return;
    await this.#endTurn(slot.session);
    const process = await this.#process();
    if (process === undefined) return;
    const { state } = this.#agent;
    const planned = new PlannedTurn(step, slot.cwd, this.#context.model, state, (fields) => process.recordOs(fields));
    this.#turns.push(planned);
    const sessionId = slot.session.id;
    const text = { type: "text", text: promptText(planned.tag) };
    const params = { sessionId, prompt: [text, ...extraBlocks(step.content, slot.cwd, state.conversation)] };
    if (step.cancel) process.call("session/prompt", params, notification("session/cancel", { sessionId }));
    else if (step.split) await process.callInPieces("session/prompt", params);
    else process.call("session/prompt", params);

    if (step.race_ms !== undefined) return void (await this.#agent.until(() => false, step.race_ms));
    await this.#agent.settle();
    const { turn } = planned;
    if (turn?.end?.stopReason === "end_turn") this.#needsTurn = false;
    else if (turn?.modelRequests.at(-1)?.act === "stream") await this.#awaitText(() => turn.spoke || Boolean(turn.end));
  }

  /** An agent need not stream, so the kit waits long for its first text only once. */
  async #awaitText(hasCome: () => boolean): Promise<void> {
    const { shortWaits, timeoutMs } = this.#context;
    const topic = ["streamed text"];
    if (!(await this.#agent.until(hasCome, shortWaits.limit(topic, timeoutMs * PROMPTLY)))) shortWaits.learn(topic);
  }

  async #cancelStep(slot: Slot | undefined): Promise<void> {
    if (slot === undefined) return;
    this.#needsTurn ||= slot.session.open.length === 0;
    this.#cancel(slot.session);
    await this.#agent.settle();
  }

  #cancel(session: Session): void {
    this.#agent.process?.send(notification("session/cancel", { sessionId: session.id }));
    this.#dismissPermissions(session);
  }

  #dismissPermissions(session: Session): void {
    for (const { id, params } of this.#agent.state.conversation.open("agent"))
      if (params.sessionId === session.id) this.#agent.process?.send(result(id, DISMISSED));
  }

  /** Lets a session's open turn end, and cancels it if it is held up. */
  async #endTurn(session: Session): Promise<void> {
    while (session.open.length > 0 && this.#agent.active) {
      await this.#agent.settle();
      const [turn] = session.open;
      if (turn === undefined || !this.#agent.active) return;
      if (turn.cancel === undefined && isHeldUp(turn)) this.#cancel(session);
      else this.#agent.stuck = true;
      await this.#agent.settle();
    }
  }

  /** Only the kit's own command is ever allowed. */
  #decide({ id, params }: Call): void {
    const { process, state } = this.#agent;
    const [turn] = state.sessions.get(params.sessionId)?.open ?? [];
    const planned = this.#turns.find(({ tag }) => tag === turn?.tag);
    const calledTool = turn?.modelRequests.some(({ act }) => act?.endsWith("command"));
    const decision = calledTool ? (planned?.step.permission ?? "allow") : "reject";
    if (turn === undefined || turn.cancel !== undefined) process?.send(result(id, DISMISSED));
    // Version 1 has the outcome `cancelled` only for a turn that is canceled.
    else if (decision === "dismiss" && state.conversation.version === 1) this.#cancel(turn.session);
    else if (decision === "dismiss") process?.send(result(id, DISMISSED));
    else if (decision !== "never") process?.send(result(id, permissionAnswer(params, `${decision}_once`)));
  }

  async #sessionStep(name: "close" | "load" | "resume" | "list" | "delete" | "configure", slot?: Slot): Promise<void> {
    const { state } = this.#agent;
    if (slot === undefined || (slot.session.inactive === "deleted" && name !== "list")) return;
    if (name !== "configure" && !advertises(state.conversation, name)) return;
    const { session, cwd, created } = slot;
    const sessionId = session.id;
    const { version } = state.conversation;
    if ((name === "close" || name === "configure") && session.inactive !== undefined) return;
    if (name === "close") {
      const call = this.#agent.process?.call("session/close", { sessionId });
      this.#dismissPermissions(session);
      await this.#agent.settle();
      // Nothing can be expected of a session that may be half closed.
      if (call?.response?.error !== undefined) this.#agent.stuck = true;
      return;
    }
    await this.#endTurn(session);
    if (name === "configure") {
      for (const [method, params] of settingRequests(created, version))
        await this.#call(method, { sessionId, ...params });
    } else if (name === "list") {
      await this.#watch(CATCH_UP_MS);
      await this.#call("session/list", { cwd });
    } else if (name === "delete") await this.#call("session/delete", { sessionId });
    else {
      const replay = name === "load" && version === 2 && { replayFrom: { type: "start" } };
      await this.#call(`session/${version === 2 ? "resume" : name}`, { sessionId, cwd, mcpServers: [], ...replay });
      await this.#watch(WATCH_MS);
    }
  }

  async #stop(how: "hang-up" | "sigterm" | "sigkill"): Promise<void> {
    if (how === "sigkill") await this.#watch(CATCH_UP_MS);
    const { process } = this.#agent;
    if (process === undefined || !this.#agent.active) return;
    if (how === "hang-up") process.closeInput();
    else if (how === "sigterm") process.signal("SIGTERM");
    if (how !== "sigkill") await this.#agent.settle();
    await this.#reap();
    this.#needsTurn = false;
  }

  async #reap(): Promise<void> {
    await this.#agent.reap(() => this.#commandsRunning());
    this.dispose();
  }

  #commandsRunning(): number {
    for (const { command } of this.#turns) command?.poll();
    return this.#turns.filter(({ command }) => command?.running).length;
  }

  async #watch(ms: number): Promise<void> {
    await this.#agent.until(() => false, ms);
    if (this.#agent.active) this.#agent.process?.recordOs({ event: "watched" });
  }
}
