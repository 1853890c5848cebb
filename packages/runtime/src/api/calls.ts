import type * as z from "zod";
import type { InvariantResult } from "../invariants/registry.js";
import type { CALLS } from "./schemas.js";
import type { AgentInfo, HostEvent, Outcome } from "./values.js";

/** The answer to each call. */
export interface Answers {
  spawn: string;
  info: AgentInfo;
  list: AgentInfo[];
  send: string;
  outcome: Outcome;
  steer: null;
  cancel: null;
  stop: null;
  stopSession: string[];
  /** `cursor` is where to go on from, and `newest` the end of the log. */
  events: { events: HostEvent[]; cursor: number; newest: number };
  prune: string[];
  checkInvariants: InvariantResult[];
}

export type Method = keyof typeof CALLS;

/** A call's parameters, once they have been checked. */
export type Params<Name extends Method> = z.output<(typeof CALLS)[Name]>;

/** All that a host does, as calls with JSON in and out. The same handles work over it here and over a socket. */
export type Call = <Name extends Method>(method: Name, params: object, signal?: AbortSignal) => Promise<Answers[Name]>;
