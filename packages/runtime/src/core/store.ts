import type { HostEvent, Outcome } from "../base/values.js";
import type { AgentRecord, AgentSpec, OpenTurn } from "./agent/state.js";

/** An agent as it was last committed. */
export interface StoredAgent {
  spec: AgentSpec;
  record: AgentRecord;
  queue: OpenTurn[];
}

/** Selects agents. Every field that is given must match. */
export interface AgentFilter {
  session?: string;
  parent?: string;
  /** Selects only the agents that have a worker, or anything left to do. */
  active?: boolean;
  /** Selects at most so many agents, and prefers the newest. */
  limit?: number;
}

/** Changes that are stored together or not at all. */
export interface Batch {
  created: AgentSpec[];
  records: { id: string; record: AgentRecord; active: boolean }[];
  accepted: { agentId: string; turn: OpenTurn; prompt: string }[];
  outcomes: { number: number; outcome: Outcome }[];
  events: HostEvent[];
  /** Agents to remove, with their turns and events. */
  removed: string[];
  /** The keys of the scopes whose topics were closed. */
  closedTopics: string[];
  /** Whether the batch must survive a power cut, and not only a crash of the process. */
  sync: boolean;
}

/** The reading half of a store. No method's cost grows with the history that it doesn't return. */
export interface StoreReader {
  agent(id: string): StoredAgent | undefined;
  /** Returns the ids of the matching agents, oldest first. */
  agentIds(filter: AgentFilter): string[];
  /** Agents that are not active, have no children, and last changed before this time. */
  finishedIds(before: number, limit: number): string[];
  turn(agentId: string, commandId: string): { number: number; outcome?: Outcome } | undefined;
  prompt(number: number): string | undefined;
  isTopicClosed(key: string): boolean;
  events(after: number, agentId: string | undefined, limit: number): HostEvent[];
  /** Like `events`, but it returns fewer if they are large. `more` says that it may have stopped before the newest. */
  page(after: number, agentId: string | undefined, limit: number): { events: HostEvent[]; more: boolean };
  /** The highest cursor that was ever committed. */
  lastCursor(): number;
  /** Events up to this cursor were dropped for lack of room. */
  droppedCursor(): number;
  /** Reads everything, and says what is wrong with it. */
  damage(): string | undefined;
  close(): void;
}

/** Where a host keeps its agents. It is synchronous, so that nothing happens between a decision and its commit. */
export interface Store extends StoreReader {
  /** Throws, and changes nothing, if the batch can't be stored. */
  commit(batch: Batch): void;
}

export function emptyBatch(): Batch {
  return {
    created: [],
    records: [],
    accepted: [],
    outcomes: [],
    events: [],
    removed: [],
    closedTopics: [],
    sync: false,
  };
}
