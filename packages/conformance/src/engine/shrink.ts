import fc from "fast-check";

type Simplify<Scenario> = (scenario: Scenario) => Iterable<Scenario>;

/** Shrinks one scenario by its structure, the largest cuts first, because each try costs a process. */
class Smaller<Scenario> extends fc.Arbitrary<Scenario> {
  readonly #original: Scenario;
  readonly #simplify: Simplify<Scenario>;

  constructor(original: Scenario, simplify: Simplify<Scenario>) {
    super();
    this.#simplify = simplify;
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
    const tries = [...this.#simplify(scenario)].map((smaller, place) => new fc.Value(smaller, place));
    const from = typeof context === "number" ? Math.max(0, context - 1) : 0;
    const size = JSON.stringify(scenario).length;
    return fc.Stream.of(...tries.slice(from), ...tries.slice(0, from)).filter(
      ({ value }) => JSON.stringify(value).length < size,
    );
  }
}

/** The list with a half left out, then a quarter, and so on down to single steps. */
export function* fewerSteps<Step>(steps: readonly Step[]): Generator<Step[]> {
  for (let size = Math.ceil(steps.length / 2); size >= 1; size = Math.floor(size / 2)) {
    for (let end = steps.length; end > 0; end -= size)
      yield steps.filter((_, index) => index >= end || index < end - size);
  }
}

export function without<Item extends object>(item: Item, key: string): Item {
  return Object.fromEntries(Object.entries(item).filter(([name]) => name !== key)) as Item;
}

/** Tries ever smaller scenarios until none fails or `expired` says so. `fails` sees each one, and keeps what it needs. */
export async function shrink<Scenario>(
  original: Scenario,
  simplify: Simplify<Scenario>,
  fails: (scenario: Scenario) => Promise<boolean>,
  expired: () => boolean,
): Promise<void> {
  const tried = new Set<string>();
  const passes = async (scenario: Scenario): Promise<boolean> => {
    // The original is not run again, because it has failed once and a race may not fail twice.
    if (scenario === original) return false;
    const key = JSON.stringify(scenario);
    if (tried.has(key) || expired()) return true;
    tried.add(key);
    // fast-check would take an error of the kit's own for a failure of the subject.
    return fails(scenario).then(
      (failed) => !failed,
      () => true,
    );
  };
  await fc.check(fc.asyncProperty(new Smaller(original, simplify), passes), { numRuns: 1, seed: 0 });
}
