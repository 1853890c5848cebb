import { setTimeout as sleep } from "node:timers/promises";
import { type Counters, decode, type Frame, type Launch, LineSplitter, ORIGINS } from "@turnwire/protocol";
import { lineRecord, type Phase, type Stray } from "@turnwire/protocol/files";
import type { Fields } from "../../../../base/json.js";
import { fieldsOf, textOf } from "../../../../base/json.js";
import type { Link, Sensation } from "../../../../process/puppet/link.js";
import { play, refusal, SLOW_MS } from "./acts.js";
import { Desk } from "./desk.js";
import type { Cue, Role } from "./role.js";
import type { Speech } from "./speech.js";
import { strayLine } from "./strays.js";
import { type Untimed, Voice } from "./voice.js";

const LAGGING_BEATS = 4;

/** What a puppet needs from its stage. */
export interface Setting {
  readonly role: Role;
  readonly agentId: string;
  readonly serial: number;
  readonly launch: Launch;
  readonly heartbeatMs: number;
  record(record: Untimed): void;
  /** Something happened that a wait may be waiting for. */
  changed(): void;
  /** Waits, leaving out the time in which the host had no CPU. */
  pause(ms: number): Promise<void>;
}

interface Running {
  readonly cue: Cue | undefined;
  turnId?: string;
  desk?: Desk;
  canceled: boolean;
  /** It has no more to do until the host acts, although it is not held. */
  resting?: boolean;
  /** Set while it is held. */
  wake?: (() => void) | undefined;
}

/** One worker, as the kit plays it. Apart from its traits and acts, it follows the specification. */
export class Puppet {
  /** It was killed while the machine held its heartbeats back, so it didn't show whether they renew a wait. */
  lagged = false;
  readonly #link: Link;
  readonly #setting: Setting;
  readonly #voice: Voice;
  readonly #splitters = new Map<number, LineSplitter>();
  readonly #usedIds = new Set<string>();
  readonly #lost = new Set<string>();
  #counters: Counters;
  #phase: "starting" | "mute" | "ready" | "frozen" | "stopping" = "starting";
  #running: Running | undefined;
  #played: Promise<void> = Promise.resolve();
  /** The ids of the latest turn, and of the one before. */
  #ids: { turn_id?: string; command_id?: string; earlier_turn_id?: string; earlier_command_id?: string } = {};
  /** The strays that go with each heartbeat. */
  #chatter: readonly Stray[] = [];
  #pauses = 0;
  #heart: NodeJS.Timeout | undefined;
  #child: Link | undefined;
  #childCame = (): void => {};

  constructor(link: Link, setting: Setting) {
    const { agentId, serial, record, role, launch } = setting;
    this.#link = link;
    this.#setting = setting;
    this.#voice = new Voice(link, agentId, serial, record, () => this.#lose("events"));
    this.#voice.terse = role.traits.has("terse");
    const { lifetime_turns = role.counters.lifetime_turns, current_run_turns = role.counters.current_run_turns } =
      launch;
    this.#counters = { lifetime_turns, current_run_turns };
  }

  /** It is about to write or to exit, whatever the host does. */
  get busy(): boolean {
    if (this.#voice.gone || this.#phase === "mute") return false;
    if (this.#phase === "frozen") return this.#voice.speaking;
    const working = this.#running !== undefined && !this.#running.wake && !this.#running.resting;
    return this.#phase !== "ready" || this.#voice.speaking || this.#pauses > 0 || working;
  }

  get gone(): boolean {
    return this.#voice.gone;
  }

  /** The prompt of the turn that it holds. */
  get held(): string | undefined {
    return this.#running?.wake && !this.gone && !this.#running.canceled ? this.#running.cue?.prompt : undefined;
  }

  /** The prompt of the turn that a scenario may cancel. */
  get cancelable(): string | undefined {
    return this.#running?.resting && !this.gone ? this.#running.cue?.prompt : this.held;
  }

  /** The desk of the turn that it holds, if it can delegate. */
  get desk(): Desk | undefined {
    return this.held === undefined ? undefined : this.#running?.desk;
  }

  async begin(task: string | undefined): Promise<void> {
    const { role, launch, heartbeatMs, changed } = this.#setting;
    const first = role.launches++ === 0;
    this.#link.listen((sensation) => this.#sense(sensation));
    const inbox = launch.transport === "inbox" ? launch.inbox : undefined;
    if ((first && role.traits.has("stillborn")) || !(await this.#link.order({ order: "read", inbox })))
      return this.crash();
    if (role.traits.has("parent")) {
      const came = new Promise<void>((resolve) => {
        this.#childCame = resolve;
      });
      if (await this.#link.order({ order: "fork" })) await came;
    }
    if (role.traits.has("slow")) await sleep(SLOW_MS);
    await this.#enter("starting", role.cues[0]);
    if (this.#phase !== "starting" || this.gone) return;
    this.#heart = setInterval(() => this.#voice.speaking || this.#tick(), heartbeatMs).unref();
    this.#phase = first && role.traits.has("mute") ? "mute" : "ready";
    if (this.#phase === "mute") return changed();
    const capabilities = role.capabilities.length > 0 ? role.capabilities : undefined;
    const { text } = this.#voice.event("agent.ready", { ...this.#counters, max_turns: role.maxTurns, capabilities });
    this.#chatter = [];
    void this.#voice.say([{ text: role.traits.has("bom") ? `\ufeff${text}` : text }]).then(changed);
    if (task !== undefined) this.#start("", { prompt: task });
  }

  adopt(child: Link): void {
    const { record } = this.#setting;
    this.#child = child;
    record({ from: "os", event: "child-spawn" });
    child.listen(({ news }) => news === "closed" && record({ from: "os", event: "child-exit" }));
    this.#childCame();
  }

  /** Lets a held turn go on, if its cue has been released. */
  nudge(): void {
    const running = this.#running;
    if (running === undefined || !(running.canceled || running.cue?.released)) return;
    running.wake?.();
    running.wake = undefined;
  }

  /** A heartbeat is also how a worker finds out that nobody reads it any more. */
  beat(mayWork = true): void {
    if (this.#phase !== "ready") return;
    const working =
      mayWork && this.#setting.role.traits.has("diligent") && this.held !== undefined && !this.desk?.awaited.length;
    void (working ? this.#say("turn.progress", { turn_id: this.#running?.turnId }) : this.#say("agent.heartbeat", {}));
  }

  crash(): Promise<void> {
    if (this.#phase !== "frozen") this.#phase = "stopping";
    return this.#voice.say([], 1);
  }

  /** Resolves once the process is known to be alive, or its end is on record. */
  async sync(): Promise<void> {
    if (!this.gone) await this.#link.order({ order: "sync" });
  }

  #tick(): void {
    if (!this.#setting.role.traits.has("quiet")) this.beat();
    if (this.#chatter.length > 0) void this.#voice.say(this.#strayLines(this.#chatter)).then(this.#setting.changed);
  }

  /** Writes a cue's strays for a phase. Resolves once the host has had the time to act on them by mistake. */
  #enter(phase: Phase, cue: Cue | undefined): Promise<void> | undefined {
    const strays = cue?.strays.filter((stray) => stray.phase === phase) ?? [];
    this.#chatter = strays.filter(({ repeated }) => repeated);
    if (cue === undefined || strays.length === 0) return undefined;
    cue.strays = cue.strays.filter((stray) => stray.phase !== phase);
    // A host may take an event of the wrong shape for the real one, so the two share a write.
    if (phase !== "idle" && strays.every(({ flaw }) => flaw === "shape"))
      return void this.#voice.prefixNext(this.#strayLines(strays));
    this.#pauses++;
    return this.#voice.say(this.#strayLines(strays)).then(async () => {
      if (this.#chatter.length === 0) await this.#setting.pause(SLOW_MS);
      this.#pauses--;
      this.#setting.changed();
    });
  }

  #strayLines(strays: readonly Stray[]): Speech[] {
    const known: Fields = { ...this.#ids, ...this.#counters, agent_id: this.#setting.agentId };
    const lookUp = (name: string): unknown => {
      if (name === "message_id") return this.#voice.newId("m");
      return name === "timestamp" ? new Date().toISOString() : (known[name] ?? name.replaceAll("_", "-"));
    };
    return strays.map((stray) => strayLine(stray, lookUp));
  }

  #say(type: string, payload: object): Promise<void> {
    return this.#voice.say([this.#voice.event(type, payload)]).then(this.#setting.changed);
  }

  #sense(sensation: Sensation): void {
    const { record } = this.#setting;
    if (sensation.news === "closed") clearInterval(this.#heart);
    if (this.gone) return;
    if (sensation.news === "closed") {
      const { role, heartbeatMs } = this.#setting;
      const beating = this.#phase === "ready" && !role.traits.has("quiet");
      this.lagged = beating && performance.now() - this.#voice.wroteAt > LAGGING_BEATS * heartbeatMs;
      this.#voice.gone = true;
      record({ from: "os", event: "exit", signal: "SIGKILL" });
    } else if (sensation.news === "sigterm") {
      record({ from: "os", event: "signal", signal: "SIGTERM" });
      void this.#stop("cancelled");
    } else {
      const splitter = this.#splitters.get(sensation.stream) ?? new LineSplitter();
      this.#splitters.set(sensation.stream, splitter);
      const frames = sensation.news === "data" ? splitter.push(Buffer.from(sensation.bytes, "base64")) : splitter.end();
      for (const frame of frames) this.#hear(frame);
      // On the inbox, a host may always connect again.
      if (sensation.news === "end" && sensation.stream === 0) this.#lose("commands");
    }
  }

  #hear(frame: Frame): void {
    this.#setting.record(lineRecord("host", 0, frame));
    const decoded = decode(frame);
    if (decoded.kind !== "message" || this.#phase === "frozen") return;
    const { type, message_id: id, turn_id: turnId } = decoded.message;
    const payload = fieldsOf(decoded.message.payload);
    if (type === "agent.ping") this.beat(false);
    else if (type === "agent.shutdown")
      void this.#stop(
        "shutdown",
        ORIGINS.find((known) => known === payload.origin),
      );
    else if (type === "turn.cancel" && (!turnId || turnId === this.#running?.turnId)) this.#cancel();
    else if (type === "turn.start") this.#start(textOf(id) ?? "", payload);
    else if (type === "request.reply") this.#running?.desk?.hearReply(payload);
    else if (type === "turn.steer") this.#steer(textOf(id) ?? "", turnId, payload);
  }

  #steer(id: string, turnId: unknown, payload: Fields): void {
    if (!this.#setting.role.capabilities.includes("steer"))
      void this.#say("error", { message: "This worker doesn't know turn.steer." });
    else if (!this.#running?.desk?.hearSteer(id, turnId, payload))
      void this.#say("error", { message: "The turn did not take it.", code: "steer_rejected", command_id: id });
  }

  #start(commandId: string, payload: Fields): void {
    const { role, changed } = this.#setting;
    const prompt = textOf(payload.prompt) ?? "";
    const newRun = payload.new_run === true;
    const voice = this.#voice;
    if (this.#usedIds.has(commandId) || this.#phase === "mute") return;
    if (this.#running !== undefined || this.#phase !== "ready")
      return void voice.say([refusal(voice, "busy", commandId)]).then(changed);
    if (commandId !== "") this.#usedIds.add(commandId);
    const idle = (turnId = voice.newId("t")) => voice.event("agent.idle", { turn_id: turnId, ...this.#counters });
    if (!newRun && role.maxTurns > 0 && this.#counters.current_run_turns >= role.maxTurns) {
      const turnId = voice.newId("t");
      const error = { code: "max_turns", message: "The run has used up its turns." };
      const result = voice.event("turn.result", { turn_id: turnId, command_id: commandId, status: "failed", error });
      const lines = [refusal(voice, "max_turns", commandId), result];
      if (!role.traits.has("slow")) return void voice.say([...lines, idle(turnId)]).then(changed);
      this.#running = { cue: undefined, canceled: false };
      this.#played = voice.say(lines).then(async () => {
        await sleep(SLOW_MS);
        this.#running = undefined;
        await voice.say([idle(turnId)]).then(changed);
      });
      return;
    }
    const cue = role.cues.find((known) => prompt.includes(known.prompt));
    const act = cue?.act;
    if (cue !== undefined) cue.act = undefined;
    // A task has no id by which it could be refused or sent again.
    if (commandId !== "" && act === "ignore") return void this.#enter("offered", cue);
    if (commandId !== "" && act === "busy") {
      this.#usedIds.delete(commandId);
      return void voice.say([refusal(voice, "busy", commandId), idle(this.#ids.turn_id)]).then(changed);
    }
    const running: Running = { cue, canceled: false };
    this.#running = running;
    this.#played = play({
      voice,
      role,
      commandId,
      act,
      prompt: cue?.prompt ?? "a prompt of the host's own.",
      strays: Boolean(cue?.strays.length),
      enter: (phase) => this.#enter(phase, cue),
      delayAck: async () => {
        running.resting = true;
        changed();
        await this.#setting.pause(2 * SLOW_MS);
        running.resting = false;
      },
      stayBusy: () => {
        running.resting = true;
      },
      admit: () => {
        const admitted = this.#admit(running, commandId, newRun);
        if (role.capabilities.length > 0) running.desk = new Desk(voice, admitted.turn_id, fieldsOf(payload.policy));
        return admitted;
      },
      account: () => running.desk?.close(),
      hold: async () => {
        await new Promise<void>((resolve) => {
          running.wake = resolve;
          this.nudge();
          changed();
        });
        if (!running.canceled) return cue?.released ?? "succeeded";
        if (this.#phase === "ready") await running.desk?.canceled();
        return "canceled";
      },
      freeze: () => {
        this.#phase = "frozen";
      },
      end: () => {
        this.#running = undefined;
        return this.#phase === "ready";
      },
    }).then(changed);
  }

  #admit(running: Running, commandId: string, newRun: boolean): { turn_id: string } & Counters {
    const { role } = this.#setting;
    const { lifetime_turns: lifetime, current_run_turns: run } = this.#counters;
    this.#counters = { lifetime_turns: lifetime + 1, current_run_turns: newRun ? 1 : run + 1 };
    role.counters = this.#counters;
    role.lastCommandId = commandId || undefined;
    const { turn_id: earlier_turn_id, command_id: earlier_command_id } = this.#ids;
    running.turnId = this.#voice.newId("t");
    this.#ids = { turn_id: running.turnId, command_id: commandId || undefined, earlier_turn_id, earlier_command_id };
    return { turn_id: running.turnId, ...this.#counters };
  }

  #cancel(): void {
    if (this.#running !== undefined) this.#running.canceled = true;
    this.nudge();
  }

  #lose(channel: "commands" | "events"): void {
    if (this.#lost.has(channel)) return;
    this.#lost.add(channel);
    if (channel === "events") clearInterval(this.#heart);
    this.#setting.record({ from: "os", event: "disconnect", channel });
    void this.#stop("inbox-closed");
  }

  async #stop(reason: string, origin?: string): Promise<void> {
    const { traits } = this.#setting.role;
    if (traits.has("stubborn") || this.#phase === "frozen" || this.#phase === "stopping") return;
    const silent = this.#phase !== "ready";
    const cue = this.#running?.cue;
    this.#phase = "stopping";
    this.#cancel();
    await this.#played;
    await this.#enter("leaving", cue);
    // A signal can overtake an agent.shutdown that was written before it.
    if (traits.has("slow") || reason === "cancelled") await sleep(SLOW_MS);
    this.#child?.cut();
    await this.#voice.say(silent ? [] : [this.#voice.event("agent.exited", { reason, origin })], 0);
  }
}
