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
  /** Whether it was sent with `new_run`. It is undefined for an agent's first prompt, which begins a run either way. */
  readonly newRun: boolean | undefined;
  readonly deliveries: Delivery[];
  readonly outputSchema?: Fields | undefined;
  readonly attachments?: readonly unknown[] | undefined;
  /** The host's id for the prompt, once the host has accepted it. */
  handle?: string;
  refused?: Line;
  /** The driver's answer that first showed the prompt as ended. */
  outcome?: Line;
  succeeded?: boolean;
  /** The status and output that the driver first showed for the ended prompt. */
  shown?: TurnStatus;
  /** The first stop of the agent that came before the prompt's outcome. */
  withdrawn?: Stop;
  cancel?: Line;
  /** A host may give the prompt up: it can't be sent, or its workers failed often or early, or wrote a broken event. */
  mayBeGivenUp: boolean;
}

/** A prompt reaching one worker, as a turn.start or as a task at launch. */
export interface Delivery {
  readonly line: Line;
  readonly worker: Worker;
  /** The command id. A prompt that was given at launch has neither this nor `newRun`. */
  readonly id: string | undefined;
  readonly newRun: boolean | undefined;
  readonly prompt: Prompt | undefined;
  /** The last agent.ready or agent.idle before the start. The host can't have sent the start earlier than that. */
  readonly enabledBy: Line | undefined;
  /** The start's `resume`, if the turn is resumable. */
  readonly resume: Fields | undefined;
  /** How often the start was sent again before it was answered. The worker answers each copy by itself. */
  copies: number;
  ack?: Line;
  turnId?: string | undefined;
  counts?: Counts;
  refusal?: { line: Line; reason: unknown };
  result?: { line: Line; status: unknown; output: string | undefined; value: unknown };
  /** The turn's turn.waiting, for as long as that holds. */
  waiting?: Line | undefined;
  /** The turn's latest progress, or else its acknowledgement. */
  progress?: Line;
}

/** One worker process. */
export interface Worker {
  readonly agent: Agent;
  readonly spawn: Line;
  readonly launch: Launch | undefined;
  /** The host that launched the worker, or has attached to it since. A host's life is the number of kills before it. */
  life: number;
  /** Only the latest deliveries are kept, since a recording may go on for days. */
  readonly deliveries: Delivery[];
  ready?: Line;
  /** The capabilities that the worker's agent.ready listed. */
  capabilities?: readonly unknown[];
  /** The worker's latest line. */
  last: Line;
  /** The worker's latest agent.ready or agent.idle. */
  idle?: Line;
  /** The delivery that the worker is busy with. */
  open?: Delivery;
  /** The host has written to the worker or shown its result, so it can't take it for one that is still starting. */
  contacted: boolean;
  shutdown?: Line;
  /** The line at which the host sent the worker a signal, or closed one of its channels. */
  urgedToExit?: Line;
  /** The worker's agent.exited. */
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
  /** The request that created the agent. */
  created?: Line;
  session?: string;
  maxTurns: number;
  /** Whether the agent's command names no program. */
  missing?: boolean;
  /** The number of crashes since a worker last became idle after a success. */
  crashes: number;
  /** One of the agent's workers has reported a counter that is not valid. */
  sentBadCounter?: boolean;
  /** One of the agent's workers has written strays, whose counters a host must ignore. */
  sentStrays?: boolean;
  /** What the host has shown since a worker last came or went. */
  shown?: { alive: boolean; line: Line };
}

/** A request to stop an agent, a session or the host. */
export interface Stop {
  readonly request: Line;
  readonly origin: Origin;
  readonly agents: readonly Agent[];
  /** The workers of those agents that the host had contacted, and had not yet told to exit. */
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
  /** The driver has a request to answer or has been killed, so the kit can't ask it for the status. */
  occupied = false;
  /** The host has been killed, and is not yet open again. */
  down = false;
  features: readonly string[] = [];
  timeouts: HostTimeouts = {};
  limits: TreeLimits = {};
  /** The agents that the host was told of when it was opened. */
  definitions = new Map<string, PuppetDefinition>();
  readonly members = new Map<Agent, Member>();
  /** The record that is being judged. */
  latest: Line | undefined;
  /** How many times the host has been killed. */
  life = 0;
  /** The life of the host to which a new worker belongs. One that connects just after a kill is the dead host's. */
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

/** Whether a delivery takes up a turn that another worker has acknowledged. */
export function isResumed({ resume }: Delivery): boolean {
  return Number(resume?.count) > 0;
}

/** Whether the host must know all that a turn wrote. A killed host may not have stored it, unless it shows the result. */
export function isKnown(state: HostState, delivery: Delivery): boolean {
  const { worker, prompt } = delivery;
  const shown = prompt?.succeeded === true && prompt.deliveries.at(-1) === delivery;
  return !worker.killed && (worker.life === state.life || shown);
}

/** Whether a worker has exited although its host did nothing to end it. */
export function hasCrashed({ exit, killed, shutdown, urgedToExit }: Worker): boolean {
  return exit !== undefined && !(killed || shutdown || urgedToExit);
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
  /** The request that asked for the task. A root has none. */
  readonly spawn: Request | undefined;
  readonly turns: Turn[];
  /** The tasks that the member has asked for, even those that the host refused. */
  readonly tasks: Member[];
  /** The requests that name this member as their task. */
  readonly namedBy: Request[];
  /** Each time that the member's parent was given its outcome. */
  readonly handovers: Handover[];
  /** The member's `task_id`, once its spawn is accepted. */
  id?: string | undefined;
  /** The tokens that the member was given, if that is known. */
  grant: number | undefined;
}

/** A delivery to a member. */
export interface Turn {
  readonly member: Member;
  readonly delivery: Delivery;
  readonly text: string;
  /** The payload of the turn.start. */
  readonly payload: Fields;
  /** The capabilities that the turn's worker listed. */
  readonly capabilities: readonly unknown[];
  readonly requests: Request[];
  /** The latest token budget that the turn was told. */
  budget: number | undefined;
  /** The latest usage that the turn has reported, in tokens. */
  used: number;
  cancel?: { line: Line; cause: unknown };
}

/** One request, however often it was sent. */
export interface Request {
  /** A resumed turn takes over each request that it sends again. */
  turn: Turn;
  readonly type: RequestType;
  readonly payload: Fields;
  readonly line: Line;
  /** The tokens that the turn had left when it sent the request. */
  readonly left: number | undefined;
  readonly repeats: Line[];
  readonly replies: Reply[];
  /** The task that the request asks for or names, if there is such a task. */
  task?: Member | undefined;
  /** For a task.send: each line at which the task took the message. */
  readonly receipts: Line[];
}

export interface Reply {
  readonly line: Line;
  /** The result is undefined if the reply is a refusal. */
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
