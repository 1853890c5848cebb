import { randomUUID } from "node:crypto";
import { type LineRecord, lineRecord, type OsRecord, type TranscriptRecord } from "@turnwire/protocol/files";
import { type Fields, fieldsOf } from "../../../base/json.js";
import { FactDispatcher } from "../../../engine/dispatcher.js";
import { MARKER_VARIABLE, ProcessTree } from "../../../process/process-tree.js";
import { ScenarioClock } from "../../../process/scenario-clock.js";
import { Subject } from "../../../process/subject.js";
import { type Call, Conversation, type WireFacts } from "../../acp/conversation.js";
import { ERROR_CODES, failure, notification, request, result } from "../../acp/messages.js";
import { advertises } from "../tracking/state.js";
import { DISMISSED, initializeParams, WIDE_CHARACTER } from "./client-messages.js";

const MAX_OPENING_RECORDS = 200;
const SPLIT_LINE_BYTES = 1024 * 1024;
/** This gap between two writes makes it likely that the agent reads them separately. */
const SPLIT_GAP_MS = 40;

/** How to start the agent. */
export interface Launch {
  readonly argv: readonly string[];
  readonly env: NodeJS.ProcessEnv;
  readonly cwd: string | undefined;
  readonly authMethod: string | undefined;
  readonly timeoutMs: number;
}

/** The scenario that is using a process. */
export interface User {
  record(record: TranscriptRecord): void;
  /** The agent has asked for a permission. The scenario answers when it sees fit. */
  onPermission(call: Call): void;
}

/**
 * One process of the agent, and the client's end of its connection. It judges nothing. Scenarios use it one after
 * another, and each of them sees the handshake and its own sessions alone.
 */
export class AgentProcess {
  /** The records from the start to the end of the handshake, with which each scenario's transcript begins. */
  readonly opening: TranscriptRecord[] = [];
  readonly conversation: Conversation;
  readonly tree = new ProcessTree(randomUUID());
  readonly clock = new ScenarioClock(this.tree);
  /** The login, if the user has asked for one. */
  login: Call | undefined;
  uses = 0;
  #subject: Subject | undefined;
  #user: User | undefined;
  #lastId = 0;
  #inputClosed = false;
  /** The lines that wait for the second half of a split line. */
  #queued: string[] | undefined;
  /** The sessions of earlier scenarios. */
  readonly #retired = new Set<unknown>();
  #current: { isRetired: boolean; requests: Call[] } = { isRetired: false, requests: [] };

  constructor() {
    const facts = new FactDispatcher<WireFacts>();
    this.conversation = new Conversation(0, facts.emit);
    facts.add({
      request: ({ from, call }) => {
        if (from === "client") return;
        this.#current.requests.push(call);
        this.#current.isRetired ||= this.#retired.has(call.params.sessionId);
      },
      notification: ({ params }) => {
        this.#current.isRetired ||= this.#retired.has(params.sessionId);
      },
      response: ({ call, message }) => {
        if (call?.method === "session/new") this.#retired.delete(fieldsOf(message.result).sessionId);
        this.#current.isRetired ||= this.#retired.has(call?.params.sessionId);
      },
    });
  }

  get subject(): Subject {
    if (this.#subject === undefined) throw new Error("The agent has not been started.");
    return this.#subject;
  }

  get exited(): boolean {
    return this.subject.exit !== undefined;
  }

  /** Whether it runs, and has agreed on a version that the kit knows. */
  get ready(): boolean {
    const loggedIn = this.login === undefined || (this.login.response && !this.login.response.error);
    return (
      !this.exited && Boolean(loggedIn) && this.conversation.agentOffer.protocolVersion === this.conversation.version
    );
  }

  /** Starts the agent, and asks for a version. */
  async start({ authMethod, timeoutMs, ...command }: Launch, version: number, signal: AbortSignal): Promise<void> {
    const env = { ...command.env, [MARKER_VARIABLE]: this.tree.marker };
    this.#subject = await Subject.start({ ...command, env }, this.tree, {
      lines: (frames) => {
        const at = this.clock.now();
        for (const frame of frames) this.#record(lineRecord("agent", at, frame));
      },
      changed: this.clock.changed,
    });
    this.recordOs({ event: "spawn" });
    const ask = async (method: string, params: object): Promise<Call> => {
      const call = this.call(method, params);
      const over = (): boolean => call.response !== undefined || this.exited || signal.aborted;
      if (!(await this.clock.until(over, 2 * timeoutMs))) this.recordOs({ event: "waited" });
      return call;
    };
    await ask("initialize", initializeParams(version));
    if (authMethod !== undefined && this.ready)
      this.login = await ask(this.conversation.version === 1 ? "authenticate" : "auth/login", { methodId: authMethod });
  }

  attach(user: User): void {
    this.uses++;
    this.#user = user;
    for (const record of this.opening) user.record(record);
  }

  /** Ends a scenario's sessions, off the record. Resolves to whether the process is fit for another scenario. */
  async retire(
    sessions: readonly { id: unknown; open: boolean; active: boolean }[],
    limitMs: number,
  ): Promise<boolean> {
    this.#user = undefined;
    this.clock.beginStep();
    for (const { id: sessionId, open, active } of sessions) {
      this.#retired.add(sessionId);
      if (open) this.send(notification("session/cancel", { sessionId }));
      if (active && advertises(this.conversation, "close")) this.call("session/close", { sessionId });
    }
    for (const { id } of this.conversation.open("agent")) this.send(result(id, DISMISSED));
    const isQuiet = (): boolean => this.conversation.open("client").length === 0;
    return (await this.clock.until(() => this.exited || isQuiet(), limitMs)) && this.ready;
  }

  /** Sends a request. The lines in `after` go in the same write. */
  call(method: string, params: object, ...after: string[]): Call {
    const id = ++this.#lastId;
    this.send(request(id, method, params), ...after);
    return this.#openCall(id);
  }

  /** Sends a request as a long line in two writes, of which the first ends inside a character. */
  async callInPieces(method: string, params: Fields): Promise<void> {
    const line = request(++this.#lastId, method, params);
    const bytes = Buffer.from(`${line.slice(0, -1).padEnd(SPLIT_LINE_BYTES)}}\n`);
    const cut = bytes.indexOf(WIDE_CHARACTER) + 1;
    const queued: string[] = [];
    this.#queued = queued;
    this.subject.write(bytes.subarray(0, cut));
    await this.clock.until(() => false, SPLIT_GAP_MS);
    this.#record({ from: "client", at: this.clock.now(), line, bytes: bytes.length - 1, split: true });
    this.subject.write(bytes.subarray(cut));
    this.#queued = undefined;
    for (const waiting of queued) this.send(waiting);
  }

  /** Sends lines in one write. */
  send(...lines: string[]): void {
    if (this.#inputClosed) return;
    if (this.#queued !== undefined) return void this.#queued.push(...lines);
    for (const line of lines)
      this.#record({ from: "client", at: this.clock.now(), line, ...(lines.length > 1 && { joined: true }) });
    this.subject.write(Buffer.from(`${lines.join("\n")}\n`));
  }

  closeInput(): void {
    this.#inputClosed = true;
    this.recordOs({ event: "disconnect" });
    this.subject.closeCommands();
  }

  signal(signal: NodeJS.Signals): void {
    this.recordOs({ event: "signal", signal });
    if (signal === "SIGKILL") this.tree.kill();
    else this.tree.signal(signal);
  }

  recordOs(fields: Omit<OsRecord, "from" | "at">): void {
    this.#keep({ from: "os", at: this.clock.now(), ...fields });
    this.clock.changed();
  }

  /** Kills what is left, and lets go of everything. */
  dispose(): void {
    this.#user = undefined;
    this.#subject?.dispose();
    this.clock.stop();
  }

  #openCall(id: number): Call {
    const call = this.conversation.open("client").find((open) => open.id === id);
    if (call === undefined) throw new Error("A request was made after the agent's input had been closed.");
    return call;
  }

  #record(record: LineRecord): void {
    const current = { isRetired: false, requests: [] as Call[] };
    const wasOpen = this.conversation.open("client").length;
    this.#current = current;
    this.conversation.push({ number: 0, record }, record);
    if (!current.isRetired) this.#keep(record, this.conversation.open("client").length < wasOpen);
    for (const call of current.requests) {
      if (call.method !== "session/request_permission")
        this.send(failure(call.id, ERROR_CODES.methodNotFound, "Method not found"));
      else if (current.isRetired || this.#user === undefined) this.send(result(call.id, DISMISSED));
      else this.#user.onPermission(call);
    }
  }

  #keep(record: TranscriptRecord, isResponse = false): void {
    if (this.uses > 0) this.#user?.record(record);
    else if (isResponse || record.from === "os" || this.opening.length < MAX_OPENING_RECORDS) this.opening.push(record);
  }
}
