import { encode, type Frame } from "@turnwire/protocol";
import {
  type DriverAnswer,
  type DriverGreeting,
  type DriverOperation,
  type DriverRequest,
  lineRecord,
} from "@turnwire/protocol/files";
import { InputError } from "../../../base/input-error.js";
import { seconds } from "../../../base/wording.js";
import { withoutSecrets } from "../../../process/environment.js";
import { MARKER_VARIABLE, type ProcessTree } from "../../../process/process-tree.js";
import { Subject } from "../../../process/subject.js";
import { driverMistake, readAnswer, readGreeting } from "./driver-lines.js";
import type { HostContext } from "./options.js";

import type { PuppetServer } from "./puppet/server.js";
import type { Timeline, UntimedRecord } from "./timeline.js";

/** How long to read a driver's output after its exit. A worker may hold the pipe open for longer. */
const LAST_OUTPUT_MS = 200;
const STDERR_LINES = 3;
/** The kit awaits one line at a time, so it keeps no more than this of a driver that floods its output. */
const MAX_UNREAD = 2;

/** How to send one request to a driver. */
export interface RequestOptions {
  /** The kit's name for the agent that the request is about. */
  agent?: string | undefined;
  limitMs: number;
  /** Ids that the answer must not give out again. */
  taken?: readonly (string | undefined)[];
  /** Decides whether a request and its answer are worth recording. Without it, the request is recorded at once. */
  worthRecording?(answer: DriverAnswer): boolean;
}

/** One process of the driver. It tells the driver's mistakes, which end the check, from the host's faults. */
export class LiveDriver {
  readonly #context: HostContext;
  readonly #timeline: Timeline;
  readonly #unread: Frame[] = [];
  readonly #server: PuppetServer;
  #subject!: Subject;
  #requests = 0;

  constructor(context: HostContext, timeline: Timeline, server: PuppetServer) {
    this.#context = context;
    this.#timeline = timeline;
    this.#server = server;
  }

  /** Starts the driver's process. Call it before any other method. */
  async start(tree: ProcessTree, tmpDir: string | undefined): Promise<this> {
    const { command, cwd, env, passEnv } = this.#context.driver;
    const unread = this.#unread;
    // A host that is killed can't remove its temporary files.
    const fullEnv = {
      ...withoutSecrets(passEnv),
      ...(tmpDir && { TMPDIR: tmpDir }),
      ...env,
      TURNWIRE_LAUNCH: undefined,
      [MARKER_VARIABLE]: tree.marker,
    };
    this.#subject = await Subject.start({ argv: command, env: fullEnv, cwd }, tree, {
      lines(frames) {
        for (const frame of frames) if (unread.length < MAX_UNREAD && frame.text.trim() !== "") unread.push(frame);
      },
      changed: this.#timeline.changed,
    });
    this.#timeline.record({ from: "os", event: "driver-spawn" });
    return this;
  }

  get stderr(): string {
    return this.#subject.stderr;
  }

  /** Waits for the greeting. Like `ask`, it resolves to undefined if the scenario has ended meanwhile. */
  async greeting(): Promise<DriverGreeting | undefined> {
    const frame = await this.#nextLine(2 * this.#context.timeoutMs, undefined, () => {});
    if (frame === undefined) return undefined;
    const greeting = readGreeting(frame);
    this.#timeline.record(lineRecord("driver", 0, { text: frame.text.trim() }));
    return greeting;
  }

  async ask(operation: DriverOperation, options: RequestOptions): Promise<DriverAnswer | undefined> {
    const { record } = this.#timeline;
    if (!this.#timeline.active) return undefined;
    const { request, asked } = this.#compose(operation, options.agent);
    const recordLate = (): void => void (options.worthRecording && record(asked));
    if (options.worthRecording === undefined) record(asked);
    this.#subject.write(Buffer.from(encode(request)));
    const frame = await this.#nextLine(options.limitMs, request, recordLate);
    if (frame === undefined) return undefined;
    const answer = readAnswer(frame, request, options.taken ?? []);
    const failure = answer.error ?? (request.op === "open" ? answer.refused : undefined);
    if (failure !== undefined || (options.worthRecording?.(answer) ?? true)) {
      recordLate();
      record({ from: "driver", line: frame.text.trim(), agent: options.agent });
    }
    if (failure === undefined) return answer;
    if (!this.#timeline.active) return undefined;
    const why = this.#context.redact ? "" : `: ${JSON.stringify(failure.slice(0, 300))}`;
    throw driverMistake(
      `could not carry out ${request.op}${why}`,
      'Where it is the host that says no, answer with "refused".',
    );
  }

  /** Sends a request whose answer nobody will read. */
  tell(operation: DriverOperation, agent: string): void {
    const { request, asked } = this.#compose(operation, agent);
    this.#timeline.record(asked);
    this.#subject.write(Buffer.from(encode(request)));
  }

  /** Kills the driver's process group, and spares the workers that have their own. */
  async kill(): Promise<void> {
    this.#timeline.record({ from: "os", event: "driver-kill" });
    this.#subject.tree.signal("SIGKILL");
    const gone = (): boolean => this.#subject.exit !== undefined && this.#subject.tree.groupIsGone();
    await this.#timeline.until(gone, 2 * this.#context.timeoutMs);
  }

  endInput(): void {
    this.#subject.closeCommands();
  }

  dispose(): void {
    this.#subject.dispose();
  }

  #compose(operation: DriverOperation, agent: string | undefined): { request: DriverRequest; asked: UntimedRecord } {
    const request = { id: ++this.#requests, ...operation };
    return { request, asked: { from: "kit", line: JSON.stringify(request), agent } };
  }

  async #nextLine(
    limitMs: number,
    request: DriverRequest | undefined,
    recordLate: () => void,
  ): Promise<Frame | undefined> {
    const timeline = this.#timeline;
    const subject = this.#subject;
    const overdue = (): boolean =>
      timeline.owed().some(({ obligation, waitedMs, limitMs }) => !obligation.needsStatus && waitedMs >= limitMs);
    const heard = (): boolean => this.#unread.length > 0;
    // A driver may be waiting for its host. An overdue obligation then explains more than the driver's silence does.
    await timeline.until(() => heard() || subject.exit !== undefined || overdue(), limitMs);
    if (subject.exit !== undefined) await timeline.until(() => heard() || subject.drained, LAST_OUTPUT_MS);
    if (subject.exit !== undefined && !heard()) await this.#server.catchUp(this.#context.timeoutMs);
    if (heard() || !timeline.active) return timeline.active ? this.#unread.shift() : undefined;
    recordLate();
    const { exit } = subject;
    if (exit === undefined && request !== undefined) timeline.record({ from: "os", event: "waited" });
    timeline.record({ from: "os", event: exit === undefined ? "driver-timeout" : "driver-exit", ...exit });
    if (timeline.active) throw this.#unexplained(limitMs, request);
    return undefined;
  }

  /** The error for a driver that exited or hung while no rule was being tested. */
  #unexplained(limitMs: number, request: DriverRequest | undefined): InputError {
    const { exit, stderr } = this.#subject;
    const tail = stderr
      .trim()
      .split(/\s*\n\s*/)
      .slice(-STDERR_LINES);
    const evidence = this.#context.redact || !tail[0] ? "" : ` The end of its standard error: ${tail.join(" | ")}`;
    const awaited = request === undefined ? "greet" : `answer ${request.op}`;
    const what =
      exit === undefined
        ? `did not ${awaited} within ${seconds(limitMs)}`
        : `${exit.signal ? `died of ${exit.signal}` : `exited with code ${exit.code}`}, and did not ${awaited}`;
    const fix =
      exit === undefined ? " Flush each line, and wait for no turn's result. --timeout raises the limit." : "";
    const blame =
      request === undefined
        ? "It must write its greeting first, unasked."
        : "No worker had misbehaved, so look for a mistake in the driver first. The host was not judged.";
    return new InputError(`The driver ${what}. ${blame}${fix}${evidence}`);
  }
}
