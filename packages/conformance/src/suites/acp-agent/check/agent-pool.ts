import type { LimitFunction } from "p-limit";
import { AgentProcess, type Launch } from "./agent-process.js";

/** An agent that can't close sessions grows with each one, so its process is replaced after this many scenarios. */
const MAX_USES = 30;

/** Starting a real agent takes seconds, so a scenario gets new sessions in a process that an earlier one has left. */
export class AgentPool {
  readonly #launch: Launch;
  readonly #startGate: LimitFunction;
  readonly #all = new Set<AgentProcess>();
  #idle: AgentProcess[] = [];

  constructor(launch: Launch, startGate: LimitFunction) {
    this.#launch = launch;
    this.#startGate = startGate;
  }

  /** An idle process that speaks this version, or else a new one. */
  async take(version: number, signal: AbortSignal): Promise<AgentProcess> {
    for (const agent of this.#idle) if (!agent.ready) this.discard(agent);
    const idle = this.#idle.findLast(({ conversation }) => conversation.version === version);
    this.#idle = this.#idle.filter((agent) => agent !== idle);
    return idle ?? this.start(version, signal);
  }

  /** A new process, which may have failed its handshake. */
  async start(version: number, signal: AbortSignal): Promise<AgentProcess> {
    const agent = new AgentProcess();
    this.#all.add(agent);
    await this.#startGate(() => agent.start(this.#launch, version, signal));
    return agent;
  }

  giveBack(agent: AgentProcess): void {
    if (agent.uses < MAX_USES) this.#idle.push(agent);
    else this.discard(agent);
  }

  discard(agent: AgentProcess): void {
    agent.dispose();
    this.#all.delete(agent);
    this.#idle = this.#idle.filter((idle) => idle !== agent);
  }

  discardAll(): void {
    for (const agent of this.#all) this.discard(agent);
  }
}
