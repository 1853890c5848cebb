// The steps of one turn.
//
// A resumed turn runs its handler from the start. Each call of a step has a key, made from the step around it, its name
// and how often that name was used before. A call whose key is stored gets the stored outcome, and any other runs.
// What the handler does outside steps, such as saying a text, happens again, so each entry counts those calls and the
// resumed turn skips as many.
import { AsyncLocalStorage } from "node:async_hooks";
import { createHash } from "node:crypto";
import { quote } from "../base/errors.js";
import type { Steer } from "./steering.js";
import { StepOrder } from "./step-order.js";
import { StepText } from "./step-text.js";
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

/** Text outside any step is kept until the next save. Past this length, a save is made for it. */
const MAX_UNSAVED_UNITS = 1024 * 1024;

/** What the steps need of their turn. */
export interface StepPort {
  /** Throws once the turn is canceled or over. */
  throwIfOver(): void;
  /** Resolves once the entry is stored. Undefined if the turn is not resumable. */
  save: ((index: number, value: unknown, provisional: boolean) => Promise<unknown>) | undefined;
  stream(text: string): void;
  getState(): unknown;
  setState(value: unknown): void;
  setAnswer(text: string): void;
  /** Ends the turn, whatever the handler would do with the error. */
  fail(error: unknown): void;
}

/** An entry of an earlier worker, with its index. */
type Entry = StoredStep & { position: number };

/** The handler itself, or one run of a step. */
interface Scope {
  owner: Steps;
  key: string;
  parent?: Scope;
  /** How often each name was used in this scope. */
  uses: Map<string, number>;
  /** How many steps were begun directly in this scope, and how many of those have not returned. */
  begun: number;
  open: number;
  hasSetState?: boolean;
  answer?: string;
}

type Outcome = { value: unknown } | { thrown: unknown };

const scopes = new AsyncLocalStorage<Scope>();

export function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 32);
}

export class Steps {
  readonly #port: StepPort;
  readonly #root: Scope;
  readonly #order = new StepOrder();
  readonly #text = new StepText();
  /** The entries of earlier workers that no call has claimed yet, by their keys. */
  readonly #stored = new Map<string, Entry>();
  /** The stored steps of each scope, by its key, with the oldest last. Claimed ones are removed from that end. */
  readonly #expected = new Map<string, Entry[]>();
  readonly #counts: CallCounts = {};
  #skipped: CallCounts = {};
  /** What `tokensLeft` has returned to earlier workers, with the oldest change last, and its unsaved changes. */
  #tokensEarlier: [call: number, tokens: number][] = [];
  #tokensUnsaved: [call: number, tokens: number][] = [];
  #firstIndex = 0;
  #nextIndex = 0;
  #lastClaimed = -1;
  #open = 0;

  /** `id` is the same for each worker of the turn. */
  constructor(id: string, port: StepPort) {
    this.#port = port;
    this.#root = { owner: this, key: id, uses: new Map(), begun: 0, open: 0 };
  }

  /** How many calls of steps have not returned yet. */
  get open(): number {
    return this.#open;
  }

  /** Takes the entries of earlier workers. Call it before the handler. */
  restore(entries: StoredStep[]): void {
    for (const [position, entry] of entries.entries()) {
      if (entry.key !== undefined) this.#stored.set(entry.key, Object.assign(entry, { position }));
    }
    for (const entry of [...this.#stored.values()].reverse()) {
      const parent = entry.parent ?? this.#root.key;
      if (entry.name === undefined) continue;
      if (this.#expected.get(parent)?.push(entry) === undefined) this.#expected.set(parent, [entry]);
    }
    this.#skipped = entries.at(-1)?.counts ?? {};
    this.#tokensEarlier = entries.flatMap((entry) => entry.tokensLeft ?? []).reverse();
    this.#firstIndex = entries.length;
    this.#nextIndex = entries.length;
    // A worker sends all provisional text again before its first save, so only the last worker's is needed.
    const start = entries.findLastIndex(({ said }) => said === undefined || said.isFirst);
    const pieces = entries.slice(Math.max(start, 0)).flatMap(({ said }) => said?.pieces ?? []);
    this.#port.stream(this.#text.restore(pieces, (key) => this.#stored.has(key)));
  }

  async run(name: string, work: (step: StepContext) => unknown, options: StepOptions = {}): Promise<unknown> {
    this.#port.throwIfOver();
    const parent = this.#scope();
    const key = nextKey(parent, name);
    parent.begun++;
    const begunIfFirst = parent.open++ === 0 ? parent.begun : undefined;
    this.#open++;
    try {
      const stored = this.#claim(key, parent);
      if (stored !== undefined) return await this.#replay(stored, parent);
      const wasBegun = this.#claim(`${key}-begun`, parent) !== undefined;
      if (this.#nextExpected(this.#root) ?? this.#nextExpected(parent) ?? !this.#order.isEmpty)
        await this.#afterReplay(name, parent);
      const scope: Scope = { owner: this, key, parent, uses: new Map(), begun: 0, open: 0 };
      const describe = (): Partial<StoredStep> => ({
        name,
        parent: parent === this.#root ? undefined : parent.key,
        alone: begunIfFirst === parent.begun,
      });
      if (options.atMostOnce && !wasBegun) await this.#save(name, { key: `${key}-begun`, ...describe() });
      const outcome = wasBegun && options.atMostOnce ? interrupted(name) : await this.#attempt(name, work, scope);
      return await this.#finish(name, scope, outcome, describe());
    } finally {
      this.#open--;
      parent.open--;
    }
  }

  /** Whether an earlier worker has made this call already. Only a call outside any step is made again. */
  isRepeated(kind: keyof CallCounts): boolean {
    if (this.#scope() !== this.#root) return false;
    const count = (this.#counts[kind] ?? 0) + 1;
    this.#counts[kind] = count;
    return count <= (this.#skipped[kind] ?? 0);
  }

  /** Sends the part of a text that the host doesn't have. Returns false if there was none. */
  say(text: string): boolean {
    const scope = this.#scope();
    if (text === "" || this.isRepeated("say")) return false;
    const comesLater = (key: string): boolean => this.#stored.get(key)?.parent !== undefined;
    const unsaid = this.#text.say(scope === this.#root ? "" : scope.key, text, comesLater);
    this.#port.stream(unsaid);
    if (this.#text.units > MAX_UNSAVED_UNITS && this.#text.unsettled === undefined) this.#saveInBackground({});
    return unsaid !== "";
  }

  /** Returns what the same call has returned to an earlier worker, since the handler may choose its steps by that. */
  tokensLeft(current: number): number {
    if (this.#scope() !== this.#root) return current;
    const isRepeated = this.isRepeated("tokensLeft");
    const call = this.#counts.tokensLeft ?? 0;
    const earlier = this.#tokensEarlier;
    while ((earlier.at(-2)?.[0] ?? Number.POSITIVE_INFINITY) <= call) earlier.pop();
    if (isRepeated) return earlier.at(-1)?.[1] ?? current;
    if (this.#tokensUnsaved.at(-1)?.[1] !== current) this.#tokensUnsaved.push([call, current]);
    return current;
  }

  /**
   * Identifies a report of usage. It returns undefined if an earlier worker has made this report. Otherwise, add the
   * tokens to the turn's usage, and then call `save`.
   */
  usageReport(figures: string): { save(): void } | undefined {
    const scope = this.#scope();
    if (scope === this.#root) return this.isRepeated("usage") ? undefined : { save: () => this.#saveInBackground({}) };
    // A step that runs again spends its tokens again, and they are stored with its outcome.
    if (scope.begun === 0) return { save: () => {} };
    // The same figures after an inner step are those of a call that the inner step has stored.
    const key = nextKey(scope, `\0usage ${figures}`);
    return this.#claim(key, scope) === undefined ? { save: () => this.#saveInBackground({ key }) } : undefined;
  }

  noteStateChange(): void {
    markScopes(this.#scope(), { hasSetState: true });
  }

  noteAnswer(answer: string): void {
    markScopes(this.#scope(), { answer });
  }

  /**
   * Identifies a call that takes steers. `stored` has those that an earlier worker's call took, and `reached` resolves
   * when it is their turn. Otherwise the steers that this call takes must be given to `save`.
   */
  steering(): { stored?: Steer[]; reached(): Promise<void>; save(steers: Steer[]): void } {
    const scope = this.#scope();
    const key = nextKey(scope, "\0steering");
    const entry = this.#claim(key, scope);
    return {
      stored: entry?.steers,
      reached: () => this.#order.reach(entry?.position ?? 0),
      save: (steers) => this.#saveInBackground({ key, steers }),
    };
  }

  /** Call it when the handler has returned. It throws if the handler has passed over a stored step. */
  complete(): void {
    const missed = this.#expected
      .get(this.#root.key)
      ?.findLast(({ key = "", alone, position }) => this.#stored.has(key) && (alone || position < this.#lastClaimed));
    if (missed !== undefined) throw mismatch("returned", missed);
    this.#port.stream(this.#text.flush());
  }

  #scope(): Scope {
    // An in-process handler may have been started from within a step of another turn.
    const scope = scopes.getStore();
    return scope?.owner === this ? scope : this.#root;
  }

  #claim(key: string, scope: Scope): Entry | undefined {
    const entry = this.#stored.get(key);
    if (entry === undefined) return undefined;
    this.#drop(key);
    this.#lastClaimed = Math.max(this.#lastClaimed, entry.position);
    const expected = this.#expected.get(scope.key) ?? [];
    while (expected.length > 0 && !this.#stored.has(expected.at(-1)?.key ?? "")) expected.pop();
    return entry;
  }

  /** Forgets an entry and those of the steps inside it, which no call can reach any more. */
  #drop(key: string): void {
    this.#stored.delete(key);
    // A step that may run at most once has an earlier entry too.
    this.#stored.delete(`${key}-begun`);
    for (const inner of this.#expected.get(key) ?? []) this.#drop(inner.key ?? "");
    this.#expected.delete(key);
  }

  #nextExpected(scope: Scope): Entry | undefined {
    return this.#expected.get(scope.key)?.at(-1);
  }

  async #replay({ position, state, answer, error, value }: Entry, parent: Scope): Promise<unknown> {
    await this.#order.reach(position);
    this.#port.throwIfOver();
    if (state !== undefined) {
      this.#port.setState(state.value);
      markScopes(parent, { hasSetState: true });
    }
    if (answer !== undefined) this.#port.setAnswer(answer);
    if (error !== undefined) throw restoredError(error);
    return value;
  }

  /** Holds a new step back until the stored ones have been replayed, and fails the turn if it is out of place. */
  async #afterReplay(name: string, parent: Scope): Promise<void> {
    await this.#order.reach(Number.POSITIVE_INFINITY);
    const next = this.#nextExpected(parent);
    if (next?.alone) this.#port.fail(mismatch(`came to the step ${quote(name)}`, next));
    this.#port.throwIfOver();
  }

  async #attempt(name: string, work: (step: StepContext) => unknown, scope: Scope): Promise<Outcome> {
    try {
      return { value: copyOfValue(name, await scopes.run(scope, work, { idempotencyKey: scope.key })) };
    } catch (thrown) {
      return { thrown };
    }
  }

  /** Stores a step's outcome, and then returns or throws it. */
  async #finish(name: string, scope: Scope, outcome: Outcome, fields: Partial<StoredStep>): Promise<unknown> {
    // A step that ends after a cancel may have been cut short by it.
    this.#port.throwIfOver();
    const state = scope.hasSetState ? { value: this.#port.getState() } : undefined;
    const result = "thrown" in outcome ? { error: storedError(outcome.thrown) } : outcome;
    // No other save may come between this and the step's own, or it would settle text that may yet be cut off.
    this.#text.endStep(scope.key);
    try {
      await this.#save(name, { key: scope.key, ...fields, ...result, state, answer: scope.answer });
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
    this.#port.stream(this.#text.flush());
    const pieces = this.#text.unsettled;
    const value = encodeStep(name, {
      counts: this.#mostCounts(),
      tokensLeft: this.#tokensUnsaved.length > 0 ? this.#tokensUnsaved : undefined,
      said: pieces && { pieces, isFirst: this.#nextIndex === this.#firstIndex },
      ...fields,
    });
    this.#text.markSaved();
    this.#tokensUnsaved = [];
    const index = this.#nextIndex++;
    // A later entry can't be stored after one that was refused.
    await save(index, value, pieces !== undefined).catch((error: unknown) => this.#port.fail(error));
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

/** A step that is replayed doesn't run the steps inside it, so it stores what they have set too. */
function markScopes(innermost: Scope, marks: Partial<Scope>): void {
  for (let scope: Scope | undefined = innermost; scope !== undefined; scope = scope.parent) Object.assign(scope, marks);
}

function interrupted(name: string): Outcome {
  const message = `The step ${quote(name)} was cut off, and may run at most once. It may or may not have had its effect.`;
  return { thrown: new StepError("step_interrupted", message) };
}

function mismatch(what: string, { name = "" }: StoredStep): StepError {
  const fix = "Either its code has changed, or it depends on something that is not in a step, such as the time.";
  return new StepError("step_mismatch", `The resumed handler ${what} where the step ${quote(name)} is stored. ${fix}`);
}
