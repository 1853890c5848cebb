import type { AgentLimits } from "../../base/limits.js";
import type { AgentEvent, ProcessState } from "../../base/values.js";
import { copyLive, copyRecord } from "./copy.js";
import type { Command, Effect, Moment } from "./effects.js";
import type { AgentRecord, AgentSpec, AgentState, OpenTurn, Policy, VolatileState } from "./state.js";
import { treeOf } from "./state.js";
import type { TreeRecord } from "./tree-state.js";

/** An event takes about so many bytes in the log, in addition to its text. */
const EVENT_BYTES = 100;
/** So many diagnostics for each turn show what a worker does wrong. More would only repeat them. */
const MAX_NOTES = 20;

/** How a change must be stored: `lazy` survives a crash of the host, and `sync` also survives a power cut. */
export type Save = "lazy" | "sync";

/** A private copy of an agent's state, which one step changes, and the effects of that step. */
export class Draft {
  readonly spec: AgentSpec;
  readonly record: AgentRecord;
  readonly live: VolatileState;
  readonly now: number;
  readonly wall: number;
  readonly cursor: number;
  readonly effects: Effect[] = [];
  policy: Policy;
  queue: readonly OpenTurn[];
  save: Save | undefined;
  /** Set when the tree has something to decide for this agent, even if nothing has to be stored. */
  needsReconcile = false;
  /** False for a change that is only bookkeeping, and so leaves `updatedAt` as it is. */
  isActivity = true;

  constructor(state: AgentState, { now, wall, cursor }: Moment) {
    this.spec = state.spec;
    this.policy = state.policy;
    this.record = copyRecord(state.record);
    this.live = copyLive(state.live);
    this.now = now;
    this.wall = wall;
    this.cursor = cursor;
    this.queue = state.queue;
  }

  get limits(): AgentLimits {
    return this.policy.limits;
  }

  get tree(): TreeRecord {
    return treeOf(this);
  }

  /** Whether what happens to this agent can concern another agent. */
  get inTree(): boolean {
    return this.record.tree !== undefined || this.record.descendants + this.spec.ancestors.length > 0;
  }

  updateTree(part: TreeRecord): void {
    // On Node 20, a literal that begins with a spread and then adds a field gives each copy a layout of its own.
    this.record.tree = Object.assign({}, this.record.tree, part);
    this.save = "sync";
  }

  store(save: Save): void {
    if (this.save !== "sync") this.save = save;
  }

  /** Sends a command, unless the worker is not ready, is being killed or has been released. */
  write(command: Command): void {
    if (this.record.launch?.ready && !this.live.done) this.effects.push({ type: "write", command });
  }

  log(event: AgentEvent): void {
    this.effects.push({ type: "log", event });
  }

  /** Logs an event of a kind that a worker could send without end, until the turn has reached maxLogBytes. */
  logLimited(size: number, event: AgentEvent): void {
    if (this.live.loggedBytes > this.limits.maxLogBytes) return;
    this.live.loggedBytes += size + EVENT_BYTES;
    if (this.live.loggedBytes <= this.limits.maxLogBytes) this.log(event);
    else this.log({ type: "diagnostic", text: "The log of this turn is cut here, at maxLogBytes." });
  }

  logDiagnostic(text: string): void {
    if (this.live.diagnostics > MAX_NOTES) return;
    this.log({
      type: "diagnostic",
      text: ++this.live.diagnostics > MAX_NOTES ? "Further diagnostics of this turn are left out." : text,
    });
  }

  setProcess(state: ProcessState): void {
    const { record } = this;
    record.process = state;
    this.store("lazy");
    this.log({ type: "process", state, origin: record.origin, error: record.error });
  }

  hasCapability(capability: string): boolean {
    return this.record.capabilities?.includes(capability) ?? false;
  }
}
