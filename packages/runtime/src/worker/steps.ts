// The steps of one turn.
//
// A resumed turn runs its handler from the start. Each call of a step has a key, made from the step around it, its name
// and how often that name was used before. A call whose key is stored gets the stored outcome, and any other runs.
// What the handler does outside steps, such as saying a text, happens again, so each entry counts those calls and the
// resumed turn skips as many.
import { AsyncLocalStorage } from "node:async_hooks";
import { quote } from "../base/errors.js";
import { ownRequire } from "../base/own-file.js";
import type { Steer } from "./steering.js";
import { StepOrder } from "./step-order.js";
import {
  type CallCounts,
  copyOfValue,
  encodeStep,
  restoredError,
  StepError,
  type StoredStep,
  storedError,
} from "./stored-step.js";
import type { StepContext, StepOptions } from "./turn.js";

/** What the steps need of their turn. */
export interface StepPort {
  /** Throws once the turn is canceled or over. */
  throwIfOver(): void;
  /** Resolves once the entry is stored. Undefined if the turn is not resumable. */
  save: ((index: number, value: unknown) => Promise<unknown>) | undefined;
  getState(): unknown;
  setState(value: unknown): void;
  /** Ends the turn, whatever the handler would do with the error. */
  fail(error: unknown): void;
}

/** The handler itself, or one run of a step. */
interface Scope {
  owner: Steps;
  key: string;
  parent?: Scope;
  /** How often each name was used in this scope. */
  uses: Map<string, number>;
  /** What the step has said since the last entry was saved. */
  unsaved: string;
  /** What an earlier run of the step had said, and this one has yet to repeat. */
  repeated: string;
  hasSetState?: boolean;
  hasInnerSteps?: boolean;
}

type Outcome = { value: unknown } | { thrown: unknown };

const scopes = new AsyncLocalStorage<Scope>();
/** node:crypto is slow to load, and most workers never need it. */
let crypto: typeof import("node:crypto") | undefined;

export function digest(text: string): string {
  crypto ??= ownRequire()("node:crypto") as typeof import("node:crypto");
  return crypto.createHash("sha256").update(text).digest("hex").slice(0, 32);
}

export class Steps {
  readonly #port: StepPort;
  readonly #root: Scope;
  readonly #order = new StepOrder();
  /** The entries of earlier workers that no call has claimed yet, by their keys. */
  readonly #stored = new Map<string, StoredStep & { position: number }>();
  /** Those of them that are outermost steps, with the oldest last. Claimed ones are removed from that end. */
  #expected: (StoredStep & { position: number })[] = [];
  readonly #saidEarlier = new Map<string, string>();
  readonly #speaking = new Set<Scope>();
  readonly #counts: CallCounts = {};
  #skipped: CallCounts = {};
  #nextIndex = 0;
  #lastClaimed = -1;
  #open = 0;
  #openOutermost = 0;
  #begunOutermost = 0;

  /** `id` is the same for each worker of the turn. */
  constructor(id: string, port: StepPort) {
    this.#port = port;
    this.#root = { owner: this, key: id, uses: new Map(), unsaved: "", repeated: "" };
  }

  /** How many calls of steps have not returned yet. */
  get open(): number {
    return this.#open;
  }

  /** Takes the entries of earlier workers. Call it before the handler. */
  restore(entries: StoredStep[]): void {
    for (const [position, entry] of entries.entries()) {
      if (entry.key !== undefined) this.#stored.set(entry.key, Object.assign(entry, { position }));
      for (const [key, text] of Object.entries(entry.said ?? {})) {
        this.#saidEarlier.set(key, (this.#saidEarlier.get(key) ?? "") + text);
      }
    }
    this.#expected = [...this.#stored.values()].filter(({ name }) => name !== undefined).reverse();
    this.#skipped = entries.at(-1)?.counts ?? {};
    this.#nextIndex = entries.length;
  }

  async run(name: string, work: (step: StepContext) => unknown, options: StepOptions = {}): Promise<unknown> {
    this.#port.throwIfOver();
    const parent = this.#scope();
    const key = nextKey(parent, name);
    parent.hasInnerSteps = true;
    const isOutermost = parent === this.#root;
    const begun = isOutermost && this.#openOutermost++ === 0 ? this.#begunOutermost + 1 : undefined;
    if (isOutermost) this.#begunOutermost++;
    this.#open++;
    try {
      const stored = this.#claim(key);
      if (stored !== undefined) return await this.#replay(stored, parent);
      const wasBegun = this.#claim(`${key}-begun`) !== undefined;
      if (this.#expected.length > 0 || !this.#order.isEmpty) await this.#afterReplay(name, isOutermost);
      const scope: Scope = {
        owner: this,
        key,
        parent,
        uses: new Map(),
        unsaved: "",
        repeated: this.#saidEarlier.get(key) ?? "",
      };
      const describe = (): Partial<StoredStep> => (isOutermost ? { name, alone: begun === this.#begunOutermost } : {});
      if (options.atMostOnce && !wasBegun) await this.#save(name, { key: `${key}-begun`, ...describe() });
      const outcome = wasBegun && options.atMostOnce ? interrupted(name) : await this.#attempt(name, work, scope);
      return await this.#finish(name, scope, outcome, describe());
    } finally {
      this.#open--;
      if (isOutermost) this.#openOutermost--;
    }
  }

  /** Whether an earlier worker has made this call already. Only a call outside any step is made again. */
  isRepeated(kind: keyof CallCounts): boolean {
    if (this.#scope() !== this.#root) return false;
    const count = (this.#counts[kind] ?? 0) + 1;
    this.#counts[kind] = count;
    return count <= (this.#skipped[kind] ?? 0);
  }

  /** Returns the part of a text that the host doesn't have as of the last stored entry. */
  unsaid(text: string): string {
    const scope = this.#scope();
    if (scope === this.#root) return this.isRepeated("say") ? "" : text;
    const known = Math.min(text.length, scope.repeated.length);
    const isSame = scope.repeated.startsWith(text.slice(0, known));
    scope.repeated = isSame ? scope.repeated.slice(known) : "";
    const fresh = isSame ? text.slice(known) : text;
    scope.unsaved += fresh;
    this.#speaking.add(scope);
    return fresh;
  }

  /**
   * Identifies a report of usage. It returns undefined if an earlier worker has made this report. Otherwise, add the
   * tokens to the turn's usage, and then call `save`.
   */
  usageReport(figures: string): { save(): void } | undefined {
    const scope = this.#scope();
    if (scope === this.#root) return this.isRepeated("usage") ? undefined : { save: () => this.#saveInBackground({}) };
    // A step that runs again spends its tokens again, and they are stored with its outcome.
    if (!scope.hasInnerSteps) return { save: () => {} };
    // The same figures after an inner step are those of a call that the inner step has stored.
    const key = nextKey(scope, `\0usage ${figures}`);
    return this.#claim(key) === undefined ? { save: () => this.#saveInBackground({ key }) } : undefined;
  }

  noteStateChange(): void {
    markStateChange(this.#scope());
  }

  /**
   * Identifies a call that takes steers. `stored` has those that an earlier worker's call took, and `reached` resolves
   * when it is their turn. Otherwise the steers that this call takes must be given to `save`.
   */
  steering(): { stored?: Steer[]; reached(): Promise<void>; save(steers: Steer[]): void } {
    const key = nextKey(this.#scope(), "\0steering");
    const entry = this.#claim(key);
    return {
      stored: entry?.steers,
      reached: () => this.#order.reach(entry?.position ?? 0),
      save: (steers) => this.#saveInBackground({ key, steers }),
    };
  }

  /** Call it when the handler has returned. It throws if the handler has passed over a stored step. */
  requireAllClaimed(): void {
    const missed = this.#expected.findLast(
      ({ key = "", alone, position }) => this.#stored.has(key) && (alone || position < this.#lastClaimed),
    );
    if (missed !== undefined) throw mismatch("returned", missed);
  }

  #scope(): Scope {
    // An in-process handler may have been started from within a step of another turn.
    const scope = scopes.getStore();
    return scope?.owner === this ? scope : this.#root;
  }

  #claim(key: string): (StoredStep & { position: number }) | undefined {
    const entry = this.#stored.get(key);
    if (entry === undefined) return undefined;
    this.#stored.delete(key);
    // A step that may run at most once has an earlier entry too.
    this.#stored.delete(`${key}-begun`);
    this.#lastClaimed = Math.max(this.#lastClaimed, entry.position);
    while (this.#expected.length > 0 && !this.#stored.has(this.#expected.at(-1)?.key ?? "")) this.#expected.pop();
    return entry;
  }

  async #replay({ position, state, error, value }: StoredStep & { position: number }, parent: Scope): Promise<unknown> {
    await this.#order.reach(position);
    this.#port.throwIfOver();
    if (state !== undefined) {
      this.#port.setState(state.value);
      markStateChange(parent);
    }
    if (error !== undefined) throw restoredError(error);
    return value;
  }

  /** Holds a new step back until the stored ones have been replayed, and fails the turn if it is out of place. */
  async #afterReplay(name: string, isOutermost: boolean): Promise<void> {
    await this.#order.reach(Number.POSITIVE_INFINITY);
    const next = this.#expected.at(-1);
    if (isOutermost && next?.alone) this.#port.fail(mismatch(`came to the step ${quote(name)}`, next));
    this.#port.throwIfOver();
  }

  async #attempt(name: string, work: (step: StepContext) => unknown, scope: Scope): Promise<Outcome> {
    try {
      return { value: copyOfValue(name, await scopes.run(scope, work, { idempotencyKey: scope.key })) };
    } catch (thrown) {
      return { thrown };
    } finally {
      this.#speaking.delete(scope);
    }
  }

  /** Stores a step's outcome, and then returns or throws it. */
  async #finish(name: string, scope: Scope, outcome: Outcome, fields: Partial<StoredStep>): Promise<unknown> {
    // A step that ends after a cancel may have been cut short by it.
    this.#port.throwIfOver();
    const state = scope.hasSetState ? { value: this.#port.getState() } : undefined;
    const result = "thrown" in outcome ? { error: storedError(outcome.thrown) } : outcome;
    try {
      await this.#save(name, { key: scope.key, ...fields, ...result, state });
    } catch (error) {
      if (error instanceof StepError) await this.#save(name, { key: scope.key, ...fields, error: storedError(error) });
      throw error;
    }
    if ("thrown" in outcome) throw outcome.thrown;
    return outcome.value;
  }

  async #save(name: string, fields: Partial<StoredStep>): Promise<void> {
    const { save } = this.#port;
    if (save === undefined) return;
    const said = [...this.#speaking].map(({ key, unsaved }) => [key, unsaved]);
    const value = encodeStep(name, {
      ...fields,
      counts: this.#mostCounts(),
      said: said.length > 0 ? Object.fromEntries(said) : undefined,
    });
    for (const scope of this.#speaking) scope.unsaved = "";
    this.#speaking.clear();
    const index = this.#nextIndex++;
    // A later entry can't be stored after one that was refused.
    await save(index, value).catch((error: unknown) => this.#port.fail(error));
    await this.#order.reach(index);
    this.#port.throwIfOver();
  }

  #saveInBackground(fields: Partial<StoredStep>): void {
    this.#save("steering", fields).catch((error: unknown) => this.#port.fail(error));
  }

  /** One branch of a handler may store a step before another branch has caught up with the earlier worker. */
  #mostCounts(): CallCounts {
    const counts = { ...this.#skipped };
    for (const [kind, count] of Object.entries(this.#counts) as [keyof CallCounts, number][]) {
      counts[kind] = Math.max(count, counts[kind] ?? 0);
    }
    return counts;
  }
}

function nextKey(scope: Scope, name: string): string {
  const use = (scope.uses.get(name) ?? 0) + 1;
  scope.uses.set(name, use);
  return digest(JSON.stringify([scope.key, name, use]));
}

function markStateChange(innermost: Scope): void {
  for (let scope: Scope | undefined = innermost; scope !== undefined; scope = scope.parent) scope.hasSetState = true;
}

function interrupted(name: string): Outcome {
  const message = `The step ${quote(name)} was cut off, and may run at most once. It may or may not have had its effect.`;
  return { thrown: new StepError("step_interrupted", message) };
}

function mismatch(what: string, { name = "" }: StoredStep): StepError {
  const fix = "Either its code has changed, or it depends on something that is not in a step, such as the time.";
  return new StepError("step_mismatch", `The resumed handler ${what} where the step ${quote(name)} is stored. ${fix}`);
}
