import type { BaselineResult, RuleResult } from "@turnwire/protocol/files";
import { InputError } from "../base/input-error.js";
import { type Entries, entriesOf, staleIn, updated } from "./entries.js";
import { readBaseline, readForUpdate, writeBaseline } from "./file.js";

/** What a baseline does to a run's verdicts. */
export interface BaselineEffect {
  entries: Entries;
  result: BaselineResult;
  reasons: string[];
  warnings: string[];
}

/** The baseline of one run. It is read before the run, so that a mistake in it is reported without delay. */
export class KnownFailures {
  readonly #file: string;
  readonly #updating: boolean;
  readonly #ruleIds: ReadonlySet<string>;
  readonly #entries: Entries;

  constructor(file: string, updating: boolean, ruleIds: ReadonlySet<string>) {
    if (typeof file !== "string" || file === "") throw new InputError("The baseline must be the name of a file.");
    this.#file = file;
    this.#ruleIds = ruleIds;
    this.#updating = updating;
    this.#entries = entriesOf(updating ? readForUpdate(file) : readBaseline(file));
  }

  /** Whether a violation of this rule would be excused. */
  excuses(rule: string): boolean {
    return this.#updating || this.#entries.has(rule);
  }

  /** Compares the verdicts with the baseline. It updates the file if the user asked for that and the run is `sound`. */
  apply(rules: readonly RuleResult[], sound: boolean): BaselineEffect {
    if (this.#updating && sound) {
      try {
        return this.#update(rules);
      } catch (error) {
        // The verdicts are still reported if the file can't be written.
        if (error instanceof InputError) return this.#compare(rules, [error.message]);
        throw error;
      }
    }
    const refusal = `The baseline ${this.#file} was left as it is, since this run shows too little to go by.`;
    return this.#compare(rules, this.#updating ? [refusal] : []);
  }

  #compare(rules: readonly RuleResult[], reasons: string[]): BaselineEffect {
    const result = { file: this.#file, stale: staleIn(this.#entries, rules, this.#ruleIds) };
    return { entries: this.#entries, result, reasons, warnings: [] };
  }

  #update(rules: readonly RuleResult[]): BaselineEffect {
    // A check takes a while, and someone may have edited the file since.
    const before = readForUpdate(this.#file);
    const old = entriesOf(before);
    const entries = updated(old, rules, this.#ruleIds);
    const added = [...entries.keys()].filter((id) => !old.has(id));
    const removed = [...old.keys()].filter((id) => !entries.has(id));
    if (before === undefined || added.length + removed.length > 0) {
      const head = before ?? ({ format: "turnwire-baseline", version: 1 } as const);
      writeBaseline(this.#file, { ...head, rules: Object.fromEntries(entries) });
    }
    // The id may only have been misspelt, and then its reason is still wanted.
    const warnings = removed
      .filter((id) => !this.#ruleIds.has(id))
      .map((id) => `The entry ${id} named no rule, and was removed. Its reason was: ${old.get(id)?.reason}`);
    return { entries, result: { file: this.#file, stale: [], updated: { added, removed } }, reasons: [], warnings };
  }
}
