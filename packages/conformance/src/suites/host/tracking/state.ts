import { type Launch, MAX_LINE_BYTES, type Origin, type RequestType } from "@turnwire/protocol";
import type { HostTimeouts, PuppetDefinition, TreeLimits, TurnStatus } from "@turnwire/protocol/files";
import type { Fields } from "../../../base/json.js";
import type { Line } from "../../../engine/evidence.js";
import type { Counts } from "../../wire/counts.js";

/** A prompt that the kit gave to the host. A recording has none. */
export interface Prompt {
  readonly agent: Agent;
  readonly text: string;
  readonly request: Line;
  /** Undefined for an agent's first prompt, which begins a run either way. */
  readonly newRun: boolean | undefined;
  readonly deliveries: Delivery[];
  /** The host's id for it, once the host has accepted it. */
  handle?: string;
  refused?: Line;
  /** The status that first showed it as ended. */
  outcome?: Line;
  succeeded?: boolean;
  /** What that status showed. */
  shown?: TurnStatus;
  /** The first stop that came before its outcome. */
  withdrawn?: Stop;
  cancel?: Line;
  /** Its workers failed so often or so early, or wrote such a broken event, that a host may give it up. */
  mayBeGivenUp: boolean;
}

/** A prompt reaching one worker, as a turn.start or as a task at launch. */
export interface Delivery {
  readonly line: Line;
  readonly worker: Worker;
  /** The command id. A task has neither this nor `newRun`. */
  readonly id: string | undefined;
  readonly newRun: boolean | undefined;
  readonly prompt: Prompt | undefined;
  /** The agent.ready or agent.idle after which it came. The host can't have sent it earlier than that. */
  readonly enabledBy: Line | undefined;
  /** How often it was sent again before it was answered. The worker answers each of those by itself. */
  copies: number;
  ack?: Line;
  turnId?: string | undefined;
  counts?: Counts;
  refusal?: { line: Line; reason: unknown };
  result?: { line: Line; status: unknown; output: string | undefined; value: unknown };
  /** Its latest progress, or its acknowledgement. */
  progress?: Line;
}

/** One worker process. */
export interface Worker {
  readonly agent: Agent;
  readonly spawn: Line;
  readonly launch: Launch | undefined;
  /** The life of the host that launched the worker, or that has attached to it since. */
  life: number;
  /** The latest, for a recording that goes on for days. */
  readonly deliveries: Delivery[];
  ready?: Line;
  /** Those that its agent.ready listed. */
  capabilities?: readonly unknown[];
  /** Its latest line. */
  last: Line;
  /** Its latest agent.ready or agent.idle. */
  idle?: Line;
  /** The delivery that it is busy with. */
  open?: Delivery;
  /** The host is known to have been in touch with it, so it can't take it for one that is still starting. */
  contacted: boolean;
  shutdown?: Line;
  /** The host sent SIGTERM, or closed its input. */
  urgedToExit?: Line;
  /** Its agent.exited. */
  exitedEvent?: Line;
  exit?: Line;
  killed: boolean;
  child?: { spawn: Line; exit?: Line };
}

/** One agent, across its workers and the lives of the host. */
export interface Agent {
  readonly name: string;
  readonly prompts: Prompt[];
  readonly workers: Worker[];
  readonly stops: Stop[];
  /** The request that created it. */
  created?: Line;
  session?: string;
  maxTurns: number;
  /** Its command names no program. */
  missing?: boolean;
  /** Crashes since a worker last got idle after a success. */
  crashes: number;
  /** One of its workers has reported a counter that is not to be believed. */
  sentBadCounter?: boolean;
  /** One of its workers has written strays, whose counters are not to be believed either. */
  sentStrays?: boolean;
  /** What the host has shown since a worker last came or went. */
  shown?: { alive: boolean; line: Line };
}

/** A request to stop an agent, a session or the host. */
export interface Stop {
  readonly request: Line;
  readonly origin: Origin;
  readonly agents: readonly Agent[];
  /** Their workers that the host knew, and that had not yet been told to go. */
  readonly workers: readonly Worker[];
  readonly blank: boolean;
  accepted?: Line;
}

/** What is known of a host at one point of a transcript. */
export class HostState {
  readonly agents = new Map<string, Agent>();
  readonly timeoutMs: number;
  /** A driver has greeted, so what the host was asked to do is on record too. */
  driven = false;
  /** The driver has a request to answer, or has been killed. Its status can't be asked for. */
  occupied = false;
  /** The host has been killed, and is not yet open again. */
  down = false;
  features: readonly string[] = [];
  timeouts: HostTimeouts = {};
  limits: TreeLimits = {};
  /** The agents that the host was told of when it was opened. */
  definitions = new Map<string, PuppetDefinition>();
  readonly members = new Map<Agent, Member>();
  /** The record that is being taken in. */
  latest: Line | undefined;
  /** How many times the host has been killed. */
  life = 0;
  /** The life to which a new worker belongs. One that shows up just after a kill is still the dead host's. */
  launchingLife = 0;

  constructor(timeoutMs: number) {
    this.timeoutMs = timeoutMs;
  }

  /** A recording doesn't say what the host's grace is, so there it is what the worker's rules allow for an exit. */
  get graceMs(): number {
    return this.timeouts.grace_ms ?? (this.driven ? DEFAULT_GRACE_MS : 2 * this.timeoutMs);
  }

  agent(name: string): Agent {
    const agent = this.agents.get(name) ?? { name, prompts: [], workers: [], stops: [], maxTurns: 0, crashes: 0 };
    this.agents.set(name, agent);
    return agent;
  }

  /** The agent's running workers that this life of the host launched. */
  liveWorkers({ workers }: Agent): Worker[] {
    return workers.filter(({ exit, life }) => exit === undefined && life === this.life);
  }
}

/** The command of an agent whose worker can't be launched. */
export const MISSING_PROGRAM = "/nonexistent/turnwire-puppet";

/** The arguments that the trait `templated` adds to a puppet's command. */
export const TEMPLATED_ARGUMENTS = { placeholders: "{agent_id}/{max_turns}/{agent_id}", shellWords: "'two  words' $0" };

/** The grace period that the specification gives. */
export const DEFAULT_GRACE_MS = 10_000;

/** The time that really passed between two records. A host's own timers run by it. */
export function wallMs({ record: from }: Line, { record: to }: Line): number {
  return (to.wall ?? to.at) - (from.wall ?? from.at);
}

/** Whether a prompt is too long for any line. */
export function isOversized({ text }: Pick<Prompt, "text">): boolean {
  return text.length > MAX_LINE_BYTES;
}

/** Whether the host still owes this prompt an outcome, and has not been told to drop it. */
export function isWaiting({ handle, outcome, withdrawn }: Prompt): boolean {
  return handle !== undefined && outcome === undefined && withdrawn === undefined;
}

/** Whether a worker has used the delivery up, so that it must not be run again. */
export function isTaken({ ack, refusal }: Delivery): boolean {
  return ack !== undefined || refusal?.reason === "max_turns";
}

/** Whether the host must know all that a turn wrote. A killed host may not have stored it, unless it shows the result. */
export function isKnown(state: HostState, delivery: Delivery): boolean {
  const { worker, prompt } = delivery;
  const shown = prompt?.succeeded === true && prompt.deliveries.at(-1) === delivery;
  return !worker.killed && (worker.life === state.life || shown);
}

/** The delivery that a worker has acknowledged and not finished. */
export function runningTurn({ open }: Worker): Delivery | undefined {
  return open?.ack !== undefined && open.result === undefined ? open : undefined;
}

/** The agent's prompt before this one, leaving out those that the host refused. */
export function acceptedBefore(prompt: Prompt): Prompt | undefined {
  const { prompts } = prompt.agent;
  return prompts.slice(0, prompts.indexOf(prompt)).findLast(({ refused }) => refused === undefined);
}

/** An agent of a tree: a root, or a task from the request that asks for it. */
export interface Member {
  readonly agent: Agent;
  readonly definition: PuppetDefinition;
  /** A root has none. */
  readonly spawn: Request | undefined;
  readonly turns: Turn[];
  /** Those that it has asked for, whatever the answer. */
  readonly tasks: Member[];
  /** The requests that name it. */
  readonly namedBy: Request[];
  /** Each time that its parent was given its outcome. */
  readonly handovers: Handover[];
  /** Its `task_id`, once the spawn is accepted. */
  id?: string | undefined;
  /** The tokens that it was given, as far as they are known. */
  grant: number | undefined;
}

/** A delivery to a member. */
export interface Turn {
  readonly member: Member;
  readonly delivery: Delivery;
  readonly text: string;
  /** That of the turn.start. */
  readonly payload: Fields;
  /** Those that its worker listed. */
  readonly capabilities: readonly unknown[];
  readonly requests: Request[];
  /** The latest that it was told. */
  budget: number | undefined;
  /** The latest that it reported. */
  used: number;
  cancel?: { line: Line; cause: unknown };
}

/** One request, however often it was sent. */
export interface Request {
  readonly turn: Turn;
  readonly type: RequestType;
  readonly payload: Fields;
  readonly line: Line;
  /** The turn's budget when it was sent, less what the turn had used. */
  readonly left: number | undefined;
  readonly repeats: Line[];
  readonly replies: Reply[];
  /** The task that it asks for, or the one that it names, if there is such a task. */
  task?: Member | undefined;
  /** For a message: each time that its task took it. */
  readonly receipts: Line[];
}

export interface Reply {
  readonly line: Line;
  /** Undefined if it is a refusal. */
  readonly result: Fields | undefined;
  readonly error: Fields;
  readonly budget: unknown;
}

/** An outcome in a reply, a steer or a follow-up. */
export interface Handover {
  readonly task: Member;
  readonly to: Turn;
  readonly outcome: Fields;
  readonly line: Line;
  ack?: Line;
}
