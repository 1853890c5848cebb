import type { AgentLimits } from "../../base/limits.js";
import type { AgentEvent, ProcessState } from "../../base/values.js";
import { copyLive, copyRecord } from "./copy.js";
import type { Command, Effect, Moment } from "./effects.js";
import type { AgentRecord, AgentState, OpenTurn, VolatileState } from "./state.js";
import type { TreeRecord } from "./tree-state.js";

/** An event costs the log about this much besides its text. */
const EVENT_BYTES = 100;
/** Enough to show what a worker does wrong, which the next thousand would only repeat. */
const MAX_NOTES = 20;

const NO_TREE: TreeRecord = {};

/** `lazy` survives the host's death, and `sync` a power cut too. */
export type Save = "lazy" | "sync";

/** A private copy of an agent's state, which one step changes, and the effects of that step. */
export class Draft {
  readonly before: AgentState;
  readonly record: AgentRecord;
  readonly live: VolatileState;
  readonly limits: AgentLimits;
  readonly now: number;
  readonly wall: number;
  readonly cursor: number;
  readonly effects: Effect[] = [];
  queue: readonly OpenTurn[];
  save: Save | undefined;
  /** The supervisor has something to decide for it, even if nothing is to be stored. */
  needsReconcile = false;

  constructor(state: AgentState, { now, wall, cursor }: Moment) {
    this.before = state;
    this.record = copyRecord(state.record);
    this.live = copyLive(state.live);
    this.limits = state.policy.limits;
    this.now = now;
    this.wall = wall;
    this.cursor = cursor;
    this.queue = state.queue;
  }

  get tree(): TreeRecord {
    return treeOf(this);
  }

  /** Whether what happens to it can concern another agent. */
  get inTree(): boolean {
    return this.record.tree !== undefined || this.record.descendants + this.before.spec.ancestors.length > 0;
  }

  updateTree(part: TreeRecord): void {
    this.record.tree = { ...this.record.tree, ...part };
    this.save = "sync";
  }

  store(save: Save): void {
    if (this.save !== "sync") this.save = save;
  }

  /** Commands go only to a worker that is ready and still ours. */
  write(command: Command): void {
    if (this.record.launch?.ready && !this.live.done) this.effects.push({ type: "write", command });
  }

  log(event: AgentEvent): void {
    this.effects.push({ type: "log", event });
  }

  /** Logs what a worker could send without end, while the turn's allowance lasts. */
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

export function treeOf({ record }: Pick<AgentState, "record">): TreeRecord {
  return record.tree ?? NO_TREE;
}
