import type { Scenario, Step } from "@turnwire/protocol/files";
import fc from "fast-check";
import { legalise } from "./model.js";

/** Shrinks one scenario by its structure, the largest cuts first, because each try costs a process. */
class Smaller extends fc.Arbitrary<Scenario> {
  readonly #original: Scenario;

  constructor(original: Scenario) {
    super();
    this.#original = original;
  }

  generate(): fc.Value<Scenario> {
    return new fc.Value(this.#original, undefined);
  }

  canShrinkWithoutContext(_value: unknown): _value is Scenario {
    return false;
  }

  /** The context is the place in the list of tries that last worked. Those before it are tried again last. */
  shrink(scenario: Scenario, context: unknown): fc.Stream<fc.Value<Scenario>> {
    const tries = [...simplifications(scenario)].map((smaller, place) => new fc.Value(legalise(smaller), place));
    const from = typeof context === "number" ? Math.max(0, context - 1) : 0;
    const size = JSON.stringify(scenario).length;
    return fc.Stream.of(...tries.slice(from), ...tries.slice(0, from)).filter(
      ({ value }) => JSON.stringify(value).length < size,
    );
  }
}

function* simplifications({ launch = {}, steps }: Scenario): Generator<Scenario> {
  for (let size = Math.ceil(steps.length / 2); size >= 1; size = Math.floor(size / 2)) {
    for (let end = steps.length; end > 0; end -= size) {
      yield { launch, steps: steps.filter((_, index) => index >= end || index < end - size) };
    }
  }
  yield { launch: {}, steps };
  for (const key of Object.keys(launch)) yield { launch: without(launch, key), steps };
  for (const [index, step] of steps.entries()) {
    for (const simpler of simplerSteps(step)) yield { launch, steps: steps.with(index, simpler) };
  }
}

function* simplerSteps(step: Step): Generator<Step> {
  for (const key of ["cuts", "extra", "wait", "new_run", "cause", "turn", "back", "settles", "again"])
    if (key in step) yield without(step, key);
  if (step.do !== "start" || step.script.length < 2) return;
  yield { ...step, script: step.script.slice(0, 1) };
  for (const index of step.script.keys()) if (index > 0) yield { ...step, script: step.script.toSpliced(index, 1) };
}

function without<Item extends object>(item: Item, key: string): Item {
  return Object.fromEntries(Object.entries(item).filter(([name]) => name !== key)) as Item;
}

/** Tries ever smaller scenarios until none fails or `expired` says so. `fails` sees each one, and keeps what it needs. */
export async function shrink(
  original: Scenario,
  fails: (scenario: Scenario) => Promise<boolean>,
  expired: () => boolean,
): Promise<void> {
  const tried = new Set<string>();
  const passes = async (scenario: Scenario): Promise<boolean> => {
    // It has failed once, and a race may not fail again.
    if (scenario === original) return false;
    const key = JSON.stringify(scenario);
    if (tried.has(key) || expired()) return true;
    tried.add(key);
    // fast-check would take an error of the kit's own for a failure of the worker.
    return fails(scenario).then(
      (failed) => !failed,
      () => true,
    );
  };
  await fc.check(fc.asyncProperty(new Smaller(original), passes), { numRuns: 1, seed: 0 });
}
