import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type ClientConnection,
  type ClientContext,
  client,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
  type SessionNotification,
} from "@agentclientprotocol/sdk";
import spawn from "cross-spawn";
import { messageOf, quote } from "../../base/errors.js";
import type { Secrets } from "../../base/secrets.js";
import { StderrTail } from "../../host/stderr-tail.js";
import { whyNotStarted } from "../../launchers/start-failure.js";
import { type Mark, markVariable } from "../../processes/marks.js";
import { GRACE_MS, ProcessTree } from "../../processes/process-tree.js";
import { allPids } from "../../processes/table.js";
import { TurnFailure } from "../../worker/turn-failure.js";
import { messageStream } from "./message-stream.js";

/** How long an exit and the end of the output wait for each other. A grandchild may hold the pipes. */
const LAST_OUTPUT_MS = 500;

/** Receives the notifications and requests that the agent sends. */
export interface AgentListener {
  update(notification: SessionNotification): void;
  permission(request: RequestPermissionRequest, signal: AbortSignal): Promise<RequestPermissionResponse>;
  /** Settles when it can take more. */
  ready(): Promise<void> | undefined;
}

/** One launch of the agent, and the connection to it. */
export class AgentProcess {
  /** While there is no listener, updates are dropped and no permission is given. */
  listener: AgentListener | undefined;
  /** How many updates have come. */
  updates = 0;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #connection: ClientConnection;
  readonly #said = new StderrTail();
  readonly #processTree: ProcessTree;
  readonly #ended: Promise<void>;
  /** How the process ended, as the rest of a sentence. */
  #end: string | undefined;
  #stopped: Promise<void> | undefined;

  constructor([file = "", ...args]: readonly string[], cwd: string, secrets: Secrets) {
    const mark: Mark = { kind: "command", id: randomUUID() };
    const env = { ...process.env, ...markVariable(mark) };
    const child = spawn(file, args, { cwd, env, windowsHide: true }) as ChildProcessWithoutNullStreams;
    this.#processTree = ProcessTree.ofChild(child, mark);
    const masked = secrets.stream();
    const log = (text: string): void => void process.stderr.write(this.#said.add(masked.add(text)));
    child.stderr.setEncoding("utf8").on("data", log);
    child.on("error", (error) => {
      this.#end ??= `${quote(file)} could not be started: ${whyNotStarted(error, cwd)}`;
    });
    child.on("exit", (code, signal) => {
      this.#end ??= signal === null ? `exited with status ${code}` : `was ended by ${signal}`;
      void this.#closeOnceRead();
    });
    this.#child = child;
    this.#ended = new Promise((resolve) => child.on("close", () => resolve()));
    this.#connection = client({ name: "turnwire" })
      .onNotification("session/update", ({ params }) => {
        this.updates++;
        this.listener?.update(params);
      })
      .onRequest(
        "session/request_permission",
        ({ params, signal }) => this.listener?.permission(params, signal) ?? { outcome: { outcome: "cancelled" } },
      )
      .connect(
        messageStream(child.stdin, child.stdout, {
          ready: () => this.listener?.ready(),
          secrets,
          stray: (text) => log(`${text}\n`),
        }),
      );
  }

  get agent(): ClientContext {
    return this.#connection.agent;
  }

  get usable(): boolean {
    return !this.#connection.signal.aborted && this.#end === undefined;
  }

  /** The end of the agent's standard error and stray output, as a sentence to append to an error message. */
  get stderrNote(): string {
    const text = this.#said.tail.trim();
    return text === "" ? "" : ` It last wrote:\n${text}`;
  }

  /** Why the connection has closed, if it has. */
  async loss(): Promise<TurnFailure | undefined> {
    const { aborted, reason } = this.#connection.signal;
    if (!aborted) return undefined;
    if (reason instanceof TurnFailure) return reason;
    if (reason instanceof RangeError) return new TurnFailure("agent_error", reason.message);
    await Promise.race([this.#ended, sleep(LAST_OUTPUT_MS)]);
    return new TurnFailure("agent_exited", `The agent ${this.#end ?? "closed its output"}.${this.stderrNote}`);
  }

  /** Returns a function that ends every process which the agent starts from now on. */
  checkpoint(): () => Promise<void> {
    // Windows shows no environments, so a process tree can only be ended whole there.
    if (process.platform === "win32") return async () => {};
    const warn = (error: unknown): void =>
      console.error(`The canceled turn's commands could not be looked for: ${messageOf(error)}`);
    try {
      // This runs before every prompt, so the costly search for the agent's processes is left until a cancel.
      const earlier = allPids();
      const endNewer = async (): Promise<void> => {
        const except = this.#processTree.members().filter(({ pid }) => earlier.has(pid));
        await this.#processTree.end({ except, giveUpMs: 2 * GRACE_MS });
      };
      return () => endNewer().catch(warn);
    } catch (error) {
      return async () => warn(error);
    }
  }

  /** Fails the open requests with `reason`, and resolves once the agent and its children have gone. */
  stop(reason?: TurnFailure): Promise<void> {
    this.#connection.close(reason);
    this.#stopped ??= this.#processTree.end({ giveUpMs: 2 * GRACE_MS }).then(() => {
      for (const pipe of [this.#child.stdin, this.#child.stdout, this.#child.stderr]) pipe.destroy();
    });
    return this.#stopped;
  }

  /** Closes the connection once the agent's last output has been read, which a slow host may delay. */
  async #closeOnceRead(): Promise<void> {
    for (let seen = -1; seen !== this.updates && !this.#connection.signal.aborted; await sleep(LAST_OUTPUT_MS)) {
      seen = this.updates;
      await this.listener?.ready();
    }
    this.#connection.close();
  }
}
