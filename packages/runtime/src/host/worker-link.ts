import { encode, type Frame } from "@turnwire/protocol";
import type { ReadFrame } from "../base/decoded-frame.js";
import { messageOf } from "../base/errors.js";
import type { Secrets } from "../base/secrets.js";
import type { Command } from "../core/agent/effects.js";
import type { Observation } from "../core/agent/machine.js";
import { readEvents } from "../core/agent/read-event.js";
import type { Exit, LaunchHandle, Link, Standing } from "../core/launcher.js";
import type { FleetListener } from "../launchers/fleet.js";
import { timestamp } from "../worker/timestamp.js";
import { StderrTail } from "./stderr-tail.js";
import type { Transcript } from "./transcript.js";
import { WorkerMasking } from "./worker-masking.js";

/** What one launch needs of the host. */
export interface WorkerLinkDependencies {
  agentId: string;
  /** The prefix of the ids of this host's messages to this worker. */
  idPrefix: string;
  transcript: Transcript | undefined;
  tell(input: Observation): void;
  stored(): Promise<void>;
  standing(agentId: string): Standing;
}

/**
 * The host's side of one launch. It encodes commands as lines, and turns the launcher's callbacks into inputs for the
 * agent.
 */
export class WorkerLink implements FleetListener {
  readonly #dependencies: WorkerLinkDependencies;
  #link: Link | undefined;
  readonly #stderr = new StderrTail();
  /** Present only if the worker has secrets. */
  #masking: WorkerMasking | undefined;
  #messages = 0;
  #killed = false;
  #over = false;

  constructor(dependencies: WorkerLinkDependencies) {
    this.#dependencies = dependencies;
  }

  get transcript(): Transcript | undefined {
    return this.#dependencies.transcript;
  }

  /** Whether the launch was given up while it was being prepared. */
  get isOver(): boolean {
    return this.#over;
  }

  /** Keeps the link once the launcher has made it. If the launcher fails, the launch ends with that error. */
  hold(link: Promise<Link | undefined>): void {
    link.then(
      (held) => {
        this.#link = held;
        if (this.#killed) held?.kill();
      },
      (error: unknown) => this.gone({ error: messageOf(error) }),
    );
  }

  maskSecrets(secrets: Secrets): void {
    if (secrets.isEmpty) return;
    this.#masking = new WorkerMasking(secrets, {
      lines: (frames) => this.#takeLines(frames),
      stderr: (text) => this.#takeStderr(text),
    });
  }

  mask(text: string): string {
    return this.#masking?.mask(text) ?? text;
  }

  /** Adds a warning to the agent's log as standard error. It is left out of the tail that explains a crash. */
  warn(text: string): void {
    this.#tell({ type: "stderr", text: `turnwire: ${text}\n` });
  }

  connect(): void {
    if (this.#link?.connect()) this.transcript?.os({ event: "connect" });
  }

  write({ type, payload, id, turnId }: Command): void {
    const { agentId, idPrefix } = this.#dependencies;
    const message_id = id ?? `${idPrefix}-${++this.#messages}`;
    const turn_id = turnId || undefined;
    const line = encode({ version: 1, type, message_id, agent_id: agentId, timestamp: timestamp(), turn_id, payload });
    this.transcript?.lines("host", [{ text: line.slice(0, -1) }]);
    this.#masking?.noteCommand(line);
    this.#link?.write(line, type === "turn.start" ? message_id : undefined);
  }

  kill(): void {
    this.#killed = true;
    this.transcript?.os({ event: "signal", signal: "SIGKILL" });
    // Without a link, the launch is waiting for its secrets or its factory, and no process has been started.
    if (this.#link === undefined) setImmediate(() => this.#link ?? this.gone({ signal: "SIGKILL" }));
    else this.#link.kill();
  }

  release(): void {
    this.#over = true;
    this.#link?.release();
  }

  started(handle: LaunchHandle | undefined): void {
    this.#tell({ type: "started", handle });
  }

  placed(handle: LaunchHandle): Promise<void> {
    this.#tell({ type: "started", handle, sync: true });
    return this.#dependencies.stored();
  }

  delayed(): void {
    this.#tell({ type: "delayed" });
  }

  retire(): void {
    this.#tell({ type: "retire" });
  }

  standing(): Standing {
    return this.#dependencies.standing(this.#dependencies.agentId);
  }

  lines(frames: Frame[]): void {
    if (frames.length === 0 || this.#over) return;
    if (this.#masking === undefined) this.#takeLines(frames);
    else this.#masking.lines(frames);
  }

  stderr(piece: string): void {
    if (this.#masking === undefined) this.#takeStderr(piece);
    else this.#masking.stderr(piece);
  }

  reconnected(): void {
    this.transcript?.os({ event: "connect" });
    this.#tell({ type: "reconnected" });
  }

  unreachable(): void {
    this.#tell({ type: "unreachable" });
  }

  gone(exit: Exit): void {
    if (this.#over) return;
    this.#masking?.end();
    const error = exit.error && this.mask(exit.error);
    const { code, signal, lost } = exit;
    if (code !== undefined || signal !== undefined) this.transcript?.os({ event: "exit", code, signal });
    this.#tell({ type: "gone", exit: { code, signal, lost, error, stderr: this.#stderr.tail } });
    this.#over = true;
  }

  #takeLines(frames: ReadFrame[]): void {
    if (this.#over) return;
    this.transcript?.lines("worker", frames);
    this.#tell({ type: "events", events: readEvents(frames) });
  }

  #takeStderr(text: string): void {
    if (text !== "") this.#tell({ type: "stderr", text: this.#stderr.add(text) });
  }

  #tell(input: Observation): void {
    if (!this.#over) this.#dependencies.tell(input);
  }
}
