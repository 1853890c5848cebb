import { join } from "node:path";
import type { Frame } from "@turnwire/protocol";
import type { CommandDefinition } from "../../base/definitions.js";
import { messageOf } from "../../base/errors.js";
import { resolveLimits } from "../../base/limits.js";
import { Secrets, tooShortWarning } from "../../base/secrets.js";
import { socketPath } from "../../base/socket-path.js";
import type { Exit, LaunchHandle, Link, Listener } from "../../core/launcher.js";
import { environmentOf } from "../../host/environment.js";
import { type MaskedOutput, WorkerMasking } from "../../host/worker-masking.js";
import type { ThreadDefinition } from "../../launchers/definitions.js";
import { subprocessLauncher } from "../../launchers/subprocess.js";
import { threadLauncher } from "../../launchers/thread.js";
import type { LaunchTelemetry, NodeTelemetry } from "../../telemetry/node-telemetry.js";
import { COPIED_STATE_VARIABLE } from "../../worker/durable-file.js";
import { JOURNAL_FILE } from "../../worker/journal.js";
import { parseLaunch } from "../../worker/launch.js";
import type { News, Order } from "../messages.js";
import { StateFiles } from "../state-files.js";
import type { Guard } from "./guard.js";
import type { KeptCopies } from "./kept-copies.js";
import { UnansweredRequests } from "./unanswered-requests.js";

type Start = Extract<Order, { do: "start" }>;
type NewsBody = News extends infer Each ? (Each extends News ? Omit<Each, "launch" | "at"> : never) : never;

/** What a launch needs of its node. */
export interface LaunchDependencies {
  folder: string;
  guard: Guard;
  copies: KeptCopies;
  telemetry: NodeTelemetry | undefined;
  /** `urgent` is false for news that can wait for the next. */
  report(news: News, urgent: boolean): void;
  waiting(): void;
  gone(launch: string): void;
}

/** The node's end of one launch. It runs the worker with a local launcher, and passes on all that it hears. */
export class LocalLaunch implements Listener {
  readonly id: string;
  readonly orphanMs: number;
  readonly #dependencies: LaunchDependencies;
  readonly #unanswered = new UnansweredRequests();
  readonly #telemetry: LaunchTelemetry | undefined;
  #link: Link | undefined;
  readonly #masked: MaskedOutput = {
    lines: (frames) => this.#passOn(frames.map(({ text, fault }) => ({ text, fault }))),
    stderr: (text) => this.#tellStderr(text),
  };
  /** The host doesn't know this node's secrets, so they are masked here. */
  #masking = new WorkerMasking(new Secrets(), this.#masked);
  readonly #files: StateFiles | undefined;
  /** False until the files from the host are in place. Nothing is sent back before that. */
  #isUnpacked = false;
  #pid: number | undefined;
  #at = 0;
  #ready = false;
  #killed = false;
  #paused = false;

  /** `base` is the kept copy that the order names. */
  constructor(
    order: Start,
    definition: CommandDefinition | ThreadDefinition,
    dependencies: LaunchDependencies,
    base?: StateFiles,
  ) {
    this.id = order.launch;
    this.orphanMs = order.orphanMs;
    this.#dependencies = dependencies;
    this.#telemetry = dependencies.telemetry?.launch(order.agent);
    this.#files =
      order.files && (base ?? new StateFiles(join(dependencies.folder, this.id), "node", order.patches === true));
    this.#start(order, definition).then(
      (link) => {
        this.#link = link;
        link.pause?.(this.#paused);
        if (this.#killed) link.kill();
      },
      (error: unknown) => this.gone({ error: this.#masking.mask(messageOf(error)) }),
    );
  }

  /** A worker that waits for its tasks or for a person gives up its slot, so that its children can start. */
  get holdsSlot(): boolean {
    return !this.#unanswered.isWaiting;
  }

  write(line: string): void {
    this.#unanswered.note({ text: line.slice(0, -1) });
    this.#telemetry?.note({ text: line.slice(0, -1) });
    this.#masking.noteCommand(line);
    this.#link?.connect();
    this.#link?.write(line);
  }

  kill(): void {
    this.#killed = true;
    this.#link?.kill();
  }

  pause(paused: boolean): void {
    this.#paused = paused;
    this.#link?.pause?.(paused);
  }

  /** Tells a new host about this launch, and repeats the requests that the previous host didn't answer. */
  attach(): void {
    this.reconnected();
    const frames = this.#unanswered.again();
    if (frames.length > 0) this.#report({ is: "lines", frames });
  }

  claimed(commandId: string): void {
    this.#report({ is: "claimed", commandId }, false);
  }

  started(handle: LaunchHandle | undefined): void {
    this.#pid = handle?.pid;
    if (this.#pid !== undefined) this.#dependencies.guard.add(this.id, this.#pid);
    this.#report({ is: "started", pid: this.#pid }, false);
  }

  lines(frames: Frame[]): void {
    if (frames.length > 0) this.#masking.lines(frames);
  }

  #passOn(frames: Frame[]): void {
    // An inbox worker takes a long wait for its first connection to mean that it is an orphan.
    if (!this.#ready && frames.some(({ text }) => text.includes('"agent.ready"'))) {
      this.#ready = true;
      this.#link?.connect();
    }
    // The state is sent before the result, so the host has the state of every turn that has an outcome. The SDK's
    // journal is needed only after the worker has crashed, so it is sent when the worker ends.
    if (frames.filter((frame) => this.#unanswered.note(frame)).length > 0) this.#sendFiles(JOURNAL_FILE);
    this.#report({ is: "lines", frames });
    if (this.#telemetry !== undefined) for (const frame of frames) this.#telemetry.note(frame);
    if (!this.holdsSlot) this.#dependencies.waiting();
  }

  stderr(text: string): void {
    this.#masking.stderr(text);
  }

  reconnected(): void {
    this.#report({ is: "reconnected" });
  }

  unreachable(): void {
    this.#report({ is: "unreachable" });
  }

  gone(exit: Exit): void {
    this.#dependencies.guard.drop(this.id);
    this.#masking.end();
    this.#telemetry?.gone();
    const isSaved = this.#sendFiles();
    const kept = this.#files && this.#dependencies.copies.keep(this.id, this.#files, isSaved && this.#isUnpacked);
    this.#report({ is: "gone", exit, stale: !isSaved, kept });
    this.#dependencies.gone(this.id);
  }

  /** The command, its folder and its environment are the node's own. The host gives only the launch settings. */
  async #start(order: Start, definition: CommandDefinition | ThreadDefinition): Promise<Link> {
    const inbox = "command" in definition && definition.transport === "inbox";
    const settings = {
      ...parseLaunch(order.settings),
      transport: inbox ? ("inbox" as const) : ("stdio" as const),
      state_dir: this.#files?.folder,
      inbox: inbox ? socketPath(this.#dependencies.folder, this.id) : undefined,
      orphan_ms: inbox ? order.reconnectMs : undefined,
    };
    this.#files?.unpack(order.files ?? []);
    this.#isUnpacked = true;
    const env = environmentOf(definition, {}, settings, {});
    if (settings.state_dir !== undefined) env[COPIED_STATE_VARIABLE] = settings.state_dir;
    const secrets = Secrets.fromEnvironment(env);
    this.#masking = new WorkerMasking(secrets, this.#masked, "node");
    for (const name of secrets.tooShort) this.#tellStderr(`turnwire: ${tooShortWarning(name)}\n`);
    const cwd = ("command" in definition ? definition.cwd : undefined) ?? process.cwd();
    const limits = resolveLimits({ reconnectMs: order.reconnectMs });
    const launcher = "command" in definition ? subprocessLauncher : threadLauncher;
    this.#dependencies.guard.add(this.id, 0);
    return launcher.start({ token: this.id, definition, settings, cwd, env, limits }, this);
  }

  #sendFiles(except?: string): boolean {
    try {
      const files = (this.#isUnpacked && this.#files?.changes(except)) || [];
      if (files.length > 0) this.#report({ is: "files", files }, false);
      return true;
    } catch (error) {
      this.#tellStderr(`turnwire: The state_dir is not saved: ${messageOf(error)}.\n`);
      return false;
    }
  }

  #tellStderr(text: string): void {
    if (text !== "") this.#report({ is: "stderr", text });
  }

  #report(news: NewsBody, urgent = true): void {
    this.#dependencies.report({ launch: this.id, at: ++this.#at, ...news }, urgent);
  }
}
