import { randomBytes } from "node:crypto";
import type { HostOptions } from "../api/host.js";
import { environment } from "../api/schemas.js";
import { messageOf } from "../base/errors.js";
import type { Logger } from "../base/logger.js";
import { parse } from "../base/parse.js";
import { type SchemaSources, shareWithWorker } from "../base/schema-sources.js";
import { Secrets, tooShortWarning } from "../base/secrets.js";
import { socketPath } from "../base/socket-path.js";
import type { Command, Effect } from "../core/agent/effects.js";
import { infoOf } from "../core/agent/info.js";
import type { Observation } from "../core/agent/machine.js";
import { unitsOf } from "../core/agent/read-event.js";
import { standingOf } from "../core/agent/scheduling.js";
import type { AgentSpec, AgentState } from "../core/agent/state.js";
import type { Launcher, Link } from "../core/launcher.js";
import { locate, requirePortable, type Standing } from "../core/launcher.js";
import { commandOf } from "../core/supervisor/commands.js";
import type { FleetLauncher } from "../launchers/fleet.js";
import { inProcessLauncher } from "../launchers/in-process.js";
import type { LaunchPlan } from "../launchers/launcher.js";
import { subprocessLauncher } from "../launchers/subprocess.js";
import { threadLauncher } from "../launchers/thread.js";
import { traitsOf } from "../launchers/traits.js";
import { environmentOfProcess } from "../processes/table.js";
import { digest, type StateDirectory } from "../stores/state-directory.js";
import type { HostTelemetry } from "../telemetry/host-telemetry.js";
import { TEMPORARY_STATE_VARIABLE } from "../worker/durable-file.js";
import { ValueChecks } from "./check-value.js";
import type { Definitions } from "./definitions.js";
import { environmentOf, inherited } from "./environment.js";
import type { Loop } from "./loop.js";
import { patchGate } from "./patch-gate.js";
import { Transcript } from "./transcript.js";
import { WorkerLink } from "./worker-link.js";
import type { Workspaces } from "./workspaces.js";

/** The launchers, by the name under which the store knows each. */
const LAUNCHERS: Record<string, Launcher<LaunchPlan>> = {
  subprocess: subprocessLauncher,
  thread: threadLauncher,
  "in-process": inProcessLauncher,
};

/** What the workers need of the host. */
export interface WorkersDependencies extends Pick<HostOptions, "secrets" | "transcripts"> {
  loop: Loop;
  definitions: Definitions;
  directory: StateDirectory | undefined;
  workspaces: Workspaces;
  fleet: FleetLauncher | undefined;
  telemetry: HostTelemetry | undefined;
  logger: Logger;
  sources: SchemaSources;
}

/** Returns a launch's id. Every host on one state directory computes the same id, and no other launch has it. */
export function launchToken(home: string, spec: AgentSpec, epoch: number): string {
  return digest([home, spec.id, spec.createdAt, epoch]);
}

/** Performs the effects that concern workers. */
export class Workers {
  readonly #dependencies: WorkersDependencies;
  readonly #links = new Map<string, WorkerLink>();
  readonly #secretsOfLinks = new WeakMap<WorkerLink, Secrets>();
  /** The values that were last masked in a prompt. Most agents of a host have the same ones. */
  #passed = { key: "", secrets: new Secrets() };
  readonly #hostId = randomBytes(6).toString("hex");
  readonly #home: string;
  readonly #values: ValueChecks;
  readonly #stored = (): Promise<void> => this.#dependencies.loop.committed();
  readonly #standing = (id: string): Standing => {
    const state = this.#dependencies.loop.supervisor.view.inMemory().get(id);
    return state === undefined ? "leaving" : standingOf(state);
  };

  constructor(dependencies: WorkersDependencies) {
    this.#dependencies = dependencies;
    this.#values = new ValueChecks(dependencies.loop, dependencies.sources);
    this.#home = dependencies.directory?.identity ?? this.#hostId;
  }

  perform({ id }: AgentSpec, effect: Effect): void {
    const { view } = this.#dependencies.loop.supervisor;
    const state = view.inMemory().get(id);
    const link = this.#links.get(id);
    if (state === undefined) return;
    switch (effect.type) {
      case "launch": {
        const created = this.#create(state, effect.epoch);
        created.hold(this.#launch(state, effect, created));
        return;
      }
      case "adopt":
        this.#adopt(state, effect.attach, this.#create(state, effect.epoch));
        return;
      case "start": {
        if (link === undefined) return;
        const start = commandOf(view.store, effect) as Command & { type: "turn.start" };
        this.#dependencies.telemetry?.onStart(state.spec, effect.turn, start.payload, (text) => link.mask(text));
        link.write(start);
        return;
      }
      case "reply":
      case "offer":
        link?.write(commandOf(view.store, effect));
        return;
      case "stepReply":
        if (effect.epoch === state.record.epoch) link?.write(commandOf(view.store, effect));
        return;
      case "discard":
        this.#dependencies.workspaces.discard(state.spec).catch(() => {});
        return;
      case "ack":
        if (effect.epoch === state.record.epoch) link?.write({ type: "agent.ack", payload: { seq: effect.seq } });
        return;
      case "write":
        link?.write(effect.command);
        return;
      case "connect":
        link?.connect();
        return;
      case "kill":
        link?.kill();
        return;
      case "release":
        this.#links.delete(id);
        link?.release();
        return;
    }
  }

  /** Masks the secrets that the agent's worker has, and those that its next one will get from `passEnv`. */
  maskPrompt(spec: AgentSpec, prompt: string): string {
    const { definitions } = this.#dependencies;
    const link = this.#links.get(spec.id);
    const masked = (link && this.#secretsOfLinks.get(link))?.mask(prompt) ?? prompt;
    const names = definitions.of(spec)?.passEnv;
    if (!names?.length) return masked;
    const values = inherited(names, definitions.variablesOf(spec).passed);
    const key = JSON.stringify(values);
    if (key !== this.#passed.key) this.#passed = { key, secrets: new Secrets(values) };
    return this.#passed.secrets.mask(masked);
  }

  #create({ spec }: AgentState, epoch: number): WorkerLink {
    const { loop, definitions, logger, workspaces } = this.#dependencies;
    const transcripts = definitions.callers.of(spec).caller?.transcripts ?? this.#dependencies.transcripts;
    const tell = (input: Observation): void => {
      if (input.type === "gone") this.#links.delete(spec.id);
      const units = input.type === "events" ? unitsOf(input.events) : input.type === "stderr" ? input.text.length : 0;
      loop.input(() => this.#values.observe(spec.id, epoch, input), units);
    };
    const link = new WorkerLink({
      agentId: spec.id,
      idPrefix: `${this.#hostId}-${epoch}`,
      transcript: transcripts === undefined ? undefined : new Transcript(transcripts, spec, logger),
      stored: this.#stored,
      standing: this.#standing,
      tell: spec.worktree === undefined ? tell : patchGate(tell, () => workspaces.capture(spec)),
    });
    this.#links.set(spec.id, link);
    return link;
  }

  async #launch(state: AgentState, launch: Effect & { type: "launch" }, link: WorkerLink): Promise<Link | undefined> {
    const { spec, policy } = state;
    const { definitions, directory, workspaces, sources } = this.#dependencies;
    const definition = definitions.of(spec);
    const launcher = this.#launcher(policy.launcher);
    const { isRemote } = traitsOf(policy.launcher);
    // Check again that the agent can run on another machine, because a host without a fleet may have spawned it.
    if (isRemote) requirePortable(spec, spec.worktree ? undefined : workspaces.chosenFor(spec.id));
    if (spec.worktree !== undefined) await workspaces.prepare(spec);
    const secrets = await this.#secrets(state);
    if (link.isOver || definition === undefined || launcher === undefined) return undefined;
    if (isRemote && Object.keys(secrets).length > 0) {
      throw new Error(
        "The secrets callback gave secrets, and none is sent to a node. Use passEnv in the node's config.",
      );
    }
    // Without a state directory no later host can adopt a remote worker, so the worker should not wait for one.
    const limits = directory === undefined && isRemote ? { ...policy.limits, orphanMs: 0 } : policy.limits;
    const token = launchToken(this.#home, spec, launch.epoch);
    const inbox = "command" in definition && definition.transport === "inbox";
    const inMemory = directory === undefined && policy.launcher === "in-process";
    const settings: LaunchPlan["settings"] = {
      agent_id: spec.id,
      transport: inbox ? "inbox" : "stdio",
      state_dir: inMemory ? undefined : workspaces.files.makeDirectory(spec),
      workspace: workspaces.chosenFor(spec.id) ?? this.#workspaceOfThread(spec, policy.launcher),
      max_turns: limits.maxTurns,
      lifetime_turns: launch.lifetimeTurns,
      current_run_turns: launch.currentRunTurns,
      heartbeat_ms: limits.heartbeatMs,
      max_output_bytes: limits.maxOutputBytes,
      max_output_lines: limits.maxOutputLines,
      epoch: launch.epoch,
      config: structuredClone(spec.config),
      inbox: inbox ? socketPath(directory?.path, token) : undefined,
      // Without a state directory no later host can adopt the worker, so it waits only for this host to reconnect.
      orphan_ms: inbox ? (directory ? limits.orphanMs : limits.reconnectMs) : undefined,
    };
    if (policy.launcher === "in-process" && definition.delegates?.length) shareWithWorker(settings, sources);
    // Build no environment for a handler that needs no variables or secrets, because thousands may start at once.
    const isPlain = "handler" in definition && !definition.passEnv?.length && Object.keys(secrets).length === 0;
    const env = isPlain ? {} : environmentOf(definition, spec, settings, secrets, definitions.variablesOf(spec));
    const cwd = settings.workspace ?? definitions.directoryOf(spec);
    const masked = Secrets.fromEnvironment(env);
    link.maskSecrets(masked);
    if (!masked.isEmpty) this.#secretsOfLinks.set(link, masked);
    for (const name of masked.tooShort) {
      const warning = tooShortWarning(name);
      this.#dependencies.logger.warn({ agentId: spec.id, variable: name }, warning);
      link.warn(warning);
    }
    if (directory === undefined && settings.state_dir !== undefined) env[TEMPORARY_STATE_VARIABLE] = settings.state_dir;
    const stateCell = inMemory ? workspaces.files.cellOf(spec) : undefined;
    const held = await launcher.start(
      { token, name: spec.name, definition, settings, cwd, env, limits, stateCell },
      link,
    );
    link.transcript?.os({ event: "spawn", launch: settings });
    return held;
  }

  /** A thread has the host's working directory, which may not be that of the command that it runs for. */
  #workspaceOfThread(spec: AgentSpec, launcher: string | undefined): string | undefined {
    const directory = launcher === "thread" ? this.#dependencies.definitions.directoryOf(spec) : undefined;
    return directory === process.cwd() ? undefined : directory;
  }

  #launcher(name = ""): Launcher<LaunchPlan> | FleetLauncher | undefined {
    return traitsOf(name).isRemote ? this.#dependencies.fleet : LAUNCHERS[name];
  }

  async #secrets({ spec, record, queue }: AgentState): Promise<Record<string, string>> {
    const { secrets } = this.#dependencies;
    if (secrets === undefined) return {};
    try {
      return parse(environment, (await secrets(infoOf(spec, record, queue.length))) ?? {}, "its result");
    } catch (error) {
      throw new Error(`The secrets callback failed: ${messageOf(error)}`);
    }
  }

  /**
   * Collects the secrets of an adopted worker. It has the values from its launch, which this host may never have been
   * given.
   */
  #secretsOfAdopted(spec: AgentSpec, { pid, node }: { pid?: number; node?: string }): Secrets {
    if (node !== undefined) return new Secrets();
    const { definitions } = this.#dependencies;
    const secrets = Secrets.fromEnvironment(pid === undefined ? {} : environmentOfProcess(pid));
    secrets.addAll(new Secrets(inherited(definitions.of(spec)?.passEnv ?? [], definitions.variablesOf(spec).passed)));
    return secrets;
  }

  #adopt({ spec, record, policy }: AgentState, attach: boolean, link: WorkerLink): void {
    for (const channel of ["commands", "events"] as const) link.transcript?.os({ event: "disconnect", channel });
    const { launcher = "", handle } = record.launch ?? {};
    const secrets = this.#secretsOfAdopted(spec, locate(record.launch));
    link.maskSecrets(secrets);
    this.#secretsOfLinks.set(link, secrets);
    const token = launchToken(this.#home, spec, record.epoch);
    const stateDir = this.#dependencies.directory?.agentDirectory(spec);
    const stored = { token, handle, attach, stateDir, reconnectMs: policy.limits.reconnectMs };
    const held = this.#launcher(launcher)?.adopt?.(stored, link);
    link.hold(Promise.resolve(held));
    if (held === undefined) queueMicrotask(() => link.gone(traitsOf(launcher).isRemote ? { lost: {} } : {}));
  }
}
