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
import type { HostContext } from "./context.js";
import { driverMistake, readAnswer, readGreeting } from "./driver-lines.js";

import type { Timeline, UntimedRecord } from "./timeline.js";

/** After the driver's exit, a worker may still hold its output open. */
const LAST_OUTPUT_MS = 200;
const STDERR_LINES = 3;
/** One line is all that is ever awaited. */
const MAX_UNREAD = 2;

/** How to put one request. */
export interface RequestOptions {
  /** The kit's name for the agent that it is about. */
  agent?: string | undefined;
  limitMs: number;
  /** Ids that the answer must not give out again. */
  taken?: readonly (string | undefined)[];
  /** Decides whether a request and its answer are worth recording. Without it, the request is recorded at once. */
  worthRecording?(answer: DriverAnswer): boolean;
}

/** What a driver needs of its scenario. */
interface Surroundings {
  tmpDir: string | undefined;
  /** Resolves once all that the host has written to its puppets is on record. */
  catchUp(): Promise<void>;
}

/** One life of the driver. It tells the driver's mistakes, which end the check, from the host's faults. */
export class LiveDriver {
  readonly #context: HostContext;
  readonly #timeline: Timeline;
  readonly #subject: Subject;
  readonly #unread: Frame[];
  readonly #catchUp: Surroundings["catchUp"];
  #requests = 0;

  static async start(
    context: HostContext,
    timeline: Timeline,
    tree: ProcessTree,
    { tmpDir, catchUp }: Surroundings,
  ): Promise<LiveDriver> {
    const { command, cwd, env, passEnv } = context.driver;
    const unread: Frame[] = [];
    // A host that is killed can't remove its temporary files.
    const fullEnv = {
      ...withoutSecrets(passEnv),
      ...(tmpDir && { TMPDIR: tmpDir }),
      ...env,
      TURNWIRE_LAUNCH: undefined,
      [MARKER_VARIABLE]: tree.marker,
    };
    const subject = await Subject.start({ argv: command, env: fullEnv, cwd }, tree, {
      lines(frames) {
        for (const frame of frames) if (unread.length < MAX_UNREAD && frame.text.trim() !== "") unread.push(frame);
      },
      changed: timeline.changed,
    });
    timeline.record({ from: "os", event: "driver-spawn" });
    return new LiveDriver(context, timeline, subject, unread, catchUp);
  }

  private constructor(
    context: HostContext,
    timeline: Timeline,
    subject: Subject,
    unread: Frame[],
    catchUp: Surroundings["catchUp"],
  ) {
    this.#context = context;
    this.#timeline = timeline;
    this.#subject = subject;
    this.#unread = unread;
    this.#catchUp = catchUp;
  }

  get stderr(): string {
    return this.#subject.stderr;
  }

  /** Resolves to undefined if the scenario has ended meanwhile, as does `ask`. */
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
      timeline
        .owed()
        .some((obligation) => !obligation.obligation.needsStatus && obligation.waitedMs >= obligation.limitMs);
    const heard = (): boolean => this.#unread.length > 0;
    // A driver may wait for its host, and then what the host owes a worker says more than the driver's silence.
    await timeline.until(() => heard() || subject.exit !== undefined || overdue(), limitMs);
    if (subject.exit !== undefined) await timeline.until(() => heard() || subject.drained, LAST_OUTPUT_MS);
    if (subject.exit !== undefined && !heard()) await this.#catchUp();
    if (heard() || !timeline.active) return timeline.active ? this.#unread.shift() : undefined;
    recordLate();
    const { exit } = subject;
    if (exit === undefined && request !== undefined) timeline.record({ from: "os", event: "waited" });
    timeline.record({ from: "os", event: exit === undefined ? "driver-timeout" : "driver-exit", ...exit });
    if (timeline.active) throw this.#unexplained(limitMs, request);
    return undefined;
  }

  /** The driver failed while no rule was being put to the test. */
  #unexplained(limitMs: number, request: DriverRequest | undefined): InputError {
    const { exit, stderr } = this.#subject;
    const tail = this.#context.redact
      ? ""
      : stderr
          .trim()
          .split(/\s*\n\s*/)
          .slice(-STDERR_LINES)
          .join(" | ");
    const evidence = tail === "" ? "" : ` The end of its standard error: ${tail}`;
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
