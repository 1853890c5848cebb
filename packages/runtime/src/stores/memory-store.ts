import type { HostEvent, Outcome, UsageReport } from "../base/values.js";
import type { AgentRecord, AgentSpec, OpenTurn } from "../core/agent/state.js";
import type { TaskResult } from "../core/agent/tree-state.js";
import { isSelected } from "../core/selection.js";
import type {
  AgentFilter,
  Batch,
  Store,
  StoredAgent,
  StoredTurn,
  TurnInput,
  TurnRange,
  UsageQuery,
} from "../core/store.js";
import { MemoryUsage } from "./memory-usage.js";

/** History is kept up to these sizes, in UTF-16 units, and the oldest is dropped past them. */
const MAX_EVENT_UNITS = 8 * 1024 * 1024;
const MAX_FINISHED_UNITS = 16 * 1024 * 1024;
/** What an entry costs besides its text. */
const ENTRY_UNITS = 500;
/** What a field or an item costs besides its text. */
const FIELD_UNITS = 16;

interface AgentEntry {
  spec: AgentSpec;
  record?: AgentRecord;
  active: boolean;
  turns: Map<string, TurnEntry>;
  /** The open turns. The array is replaced instead of changed, so that callers can keep it. */
  queue: OpenTurn[];
}

interface TurnEntry {
  agent: AgentEntry;
  turn: OpenTurn;
  prompt: string;
  input?: TurnInput;
  steps?: string[];
  outcome?: Outcome;
  /** What it counts towards the size limit, once it has finished. */
  units: number;
  /** The turn that finished next. */
  later?: TurnEntry;
}

/** A store that ends with its process. It hands out copies of outcomes and events, so a caller can't change them. */
export class MemoryStore implements Store {
  readonly #agents = new Map<string, AgentEntry>();
  readonly #children = new Map<string, Set<string>>();
  readonly #turns = new Map<number, TurnEntry>();
  /**
   * The first entry is the event with the cursor `#base + 1`. Entries up to `#dropped` are empty until the array is
   * shortened.
   */
  #events: ({ agent: AgentEntry; event: HostEvent; units: number } | undefined)[] = [];
  #base = 0;
  /** The bytes of each attachment, and the open turns that have it. */
  readonly #attachments = new Map<string, { data: string; turns: Set<number> }>();
  readonly #closedTopics = new Set<string>();
  readonly #usage = new MemoryUsage();
  /**
   * Finished turns that are past the size limit, but are kept because a parent may not have received their outcome yet.
   */
  readonly #overdue = new Set<TurnEntry>();
  #oldestFinished: TurnEntry | undefined;
  #newestFinished: TurnEntry | undefined;
  #finishedUnits = 0;
  #eventUnits = 0;
  #last = 0;
  #dropped = 0;

  commit(batch: Batch): Promise<void> | undefined {
    // Don't evict an outcome in the commit that delivers it, because the caller reads it after that commit.
    for (const entry of this.#overdue) if (!this.#isOwed(entry)) this.#forget(entry);
    for (const spec of batch.created) {
      this.#agents.set(spec.id, { spec, record: undefined, active: false, turns: new Map(), queue: [] });
      const parent = spec.ancestors.at(-1);
      if (parent !== undefined) this.#children.set(parent, (this.#children.get(parent) ?? new Set()).add(spec.id));
    }
    for (const { id, record, active } of batch.records) {
      const agent = this.#agents.get(id);
      if (agent === undefined) continue;
      agent.record = record;
      agent.active = active;
    }
    for (const { agentId, turn, prompt } of batch.accepted) {
      const agent = this.#agents.get(agentId);
      if (agent === undefined) continue;
      const entry = { agent, turn, prompt, outcome: undefined, units: 0, later: undefined };
      agent.turns.set(turn.commandId, entry);
      agent.queue = [...agent.queue, turn];
      this.#turns.set(turn.number, entry);
    }
    for (const { number, input } of batch.inputs) Object.assign(this.#turns.get(number) ?? {}, { input });
    for (const { number, hash, data } of batch.attachments) {
      const kept = this.#attachments.get(hash) ?? { data, turns: new Set() };
      kept.turns.add(number);
      this.#attachments.set(hash, kept);
    }
    for (const { number, index, json } of batch.steps) {
      const entry = this.#turns.get(number);
      if (entry === undefined) continue;
      entry.steps ??= [];
      entry.steps[index] = json;
    }
    // Drop old entries first, so that a caller who waits for this batch finds all of it.
    this.#dropOldest();
    for (const { number, outcome } of batch.outcomes) this.#finish(number, outcome);
    for (const event of batch.events) {
      const agent = this.#agents.get(event.agentId);
      this.#last = event.cursor;
      if (agent === undefined) continue;
      const units = unitsOfJson(event) + ENTRY_UNITS;
      this.#events[event.cursor - this.#base - 1] = { agent, event, units };
      this.#eventUnits += units;
    }
    this.#usage.commit(batch);
    for (const key of batch.closedTopics) this.#closedTopics.add(key);
    for (const id of batch.removed) {
      this.#children.get(this.#agents.get(id)?.spec.ancestors.at(-1) ?? "")?.delete(id);
      this.#children.delete(id);
      this.#agents.delete(id);
    }
    return undefined;
  }

  agent(id: string): StoredAgent | undefined {
    const entry = this.#agents.get(id);
    return entry?.record && { spec: entry.spec, record: entry.record, queue: entry.queue };
  }

  agentIds(filter: AgentFilter): string[] {
    const { parent, active, before, after, limit = Number.POSITIVE_INFINITY } = filter;
    const isRange = (before ?? after) !== undefined;
    const all = [...(parent === undefined || isRange ? this.#agents.keys() : (this.#children.get(parent) ?? []))];
    const range = all.slice(
      after === undefined ? 0 : all.indexOf(after) + 1,
      before === undefined ? undefined : all.indexOf(before),
    );
    const ids = range.filter((id) => {
      const entry = this.#agents.get(id);
      if (entry === undefined || (active && !entry.active)) return false;
      return isSelected(entry.spec, filter) && (parent === undefined || entry.spec.ancestors.at(-1) === parent);
    });
    return after === undefined ? ids.slice(Math.max(0, ids.length - limit)) : ids.slice(0, limit);
  }

  finishedIds(before: number, limit: number): string[] {
    const ids: string[] = [];
    for (const [id, { active, record }] of this.#agents) {
      if (ids.length >= limit) break;
      if (!active && (record?.updatedAt ?? before) < before && !this.#children.get(id)?.size) ids.push(id);
    }
    return ids;
  }

  turn(agentId: string, commandId: string): { number: number; outcome?: Outcome } | undefined {
    const entry = this.#agents.get(agentId)?.turns.get(commandId);
    return entry && { number: entry.turn.number, outcome: entry.outcome && copyOf(entry.outcome) };
  }

  turns(agentId: string, { after, before, limit, newestFirst }: TurnRange): StoredTurn[] {
    const all = [...(this.#agents.get(agentId)?.turns.values() ?? [])];
    const range = all.filter(({ turn }) => turn.number > after && turn.number < before);
    return (newestFirst ? range.reverse() : range).slice(0, limit).map(({ turn, prompt, input, outcome }) => {
      return { number: turn.number, commandId: turn.commandId, prompt, input, outcome: outcome && copyOf(outcome) };
    });
  }

  usage(query: UsageQuery): UsageReport {
    return this.#usage.report(query);
  }

  prompt(number: number): string | undefined {
    return this.#turns.get(number)?.prompt;
  }

  input(number: number): TurnInput | undefined {
    return this.#turns.get(number)?.input;
  }

  attachment(hash: string): string | undefined {
    return this.#attachments.get(hash)?.data;
  }

  steps(number: number, from: number, to: number, maxBytes: number): string[] {
    const steps = this.#turns.get(number)?.steps ?? [];
    const end = Math.min(to, steps.length);
    let next = from;
    for (let bytes = 0; next < end; next++) {
      bytes += Buffer.byteLength(steps[next] ?? "");
      if (bytes > maxBytes && next > from) break;
    }
    return steps.slice(from, next);
  }

  isTopicClosed(key: string): boolean {
    return this.#closedTopics.has(key);
  }

  events(after: number, agents: string | string[] | undefined, limit: number): HostEvent[] {
    const ids = agents === undefined ? undefined : new Set([agents].flat());
    const found: HostEvent[] = [];
    for (let cursor = Math.max(after, this.#dropped) + 1; cursor <= this.#last && found.length < limit; cursor++) {
      const entry = this.#events[cursor - this.#base - 1];
      if (entry === undefined) continue;
      const { id } = entry.agent.spec;
      if ((ids?.has(id) ?? true) && this.#agents.get(id) === entry.agent) found.push(copyOf(entry.event));
    }
    return found;
  }

  /** A page needs no size limit here, because the whole log is small enough to be one page. */
  page(after: number, agents: string | string[] | undefined, limit: number): { events: HostEvent[]; more: boolean } {
    const events = this.events(after, agents, limit);
    return { events, more: events.length === limit };
  }

  lastCursor(): number {
    return this.#last;
  }

  droppedCursor(): number {
    return this.#dropped;
  }

  damage(): undefined {}

  close(): void {}

  #finish(number: number, outcome: Outcome): void {
    const entry = this.#turns.get(number);
    if (entry === undefined) return;
    entry.outcome = outcome;
    if (entry.steps !== undefined) entry.steps = undefined;
    for (const { hash } of entry.input?.attachments ?? []) {
      const turns = this.#attachments.get(hash)?.turns;
      if (turns?.delete(number) && turns.size === 0) this.#attachments.delete(hash);
    }
    entry.agent.queue = entry.agent.queue.filter((turn) => turn !== entry.turn);
    entry.units = entry.prompt.length + unitsOfJson(entry.input) + unitsOfJson(outcome) + ENTRY_UNITS;
    this.#finishedUnits += entry.units;
    if (this.#oldestFinished === undefined) this.#oldestFinished = entry;
    else if (this.#newestFinished !== undefined) this.#newestFinished.later = entry;
    this.#newestFinished = entry;
  }

  #dropOldest(): void {
    while (this.#finishedUnits > MAX_FINISHED_UNITS && this.#oldestFinished !== undefined) {
      const entry = this.#oldestFinished;
      this.#oldestFinished = entry.later;
      this.#finishedUnits -= entry.units;
      entry.later = undefined;
      if (entry.agent.record?.tree?.task === undefined) this.#forget(entry);
      else this.#overdue.add(entry);
    }
    while (this.#eventUnits > MAX_EVENT_UNITS) {
      const index = this.#dropped++ - this.#base;
      this.#eventUnits -= this.#events[index]?.units ?? 0;
      this.#events[index] = undefined;
    }
    if (this.#dropped - this.#base > this.#events.length / 2) {
      this.#events = this.#events.slice(this.#dropped - this.#base);
      this.#base = this.#dropped;
    }
  }

  #forget(entry: TurnEntry): void {
    this.#overdue.delete(entry);
    this.#turns.delete(entry.turn.number);
    entry.agent.turns.delete(entry.turn.commandId);
  }

  #isOwed({ agent: { spec, record }, turn }: TurnEntry): boolean {
    const task = record?.tree?.task;
    // An outcome joins the outputs of several turns, and a continued task keeps its previous outcome too.
    const covers = (result?: TaskResult): boolean =>
      result?.outputOf === turn.commandId || Boolean(result?.earlierOutputs?.includes(turn.commandId));
    if (task === undefined || !(covers(task) || covers(task.previous))) return false;
    const { mail, notice } = this.#agents.get(spec.ancestors.at(-1) ?? "")?.record?.tree ?? {};
    return Boolean(!task.ended || mail?.some(({ taskId }) => taskId === spec.id) || notice?.taskIds?.includes(spec.id));
  }
}

/** About the memory that a value of JSON takes. */
function unitsOfJson(value: unknown): number {
  if (typeof value === "string") return value.length;
  if (typeof value !== "object" || value === null) return 0;
  let units = 0;
  for (const key in value) units += FIELD_UNITS + key.length + unitsOfJson(value[key as keyof object]);
  return units;
}

/** The copy has no undefined fields, like a value that the durable store returns. */
function copyOf<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value));
}
