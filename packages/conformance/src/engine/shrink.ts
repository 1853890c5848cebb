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

/**
 * Tries ever smaller scenarios until none fails or `expired` says so. `fails` sees each one, and keeps what it needs.
 * The original is not run again, because it has failed once and a race may not fail twice.
 */
export async function shrink<Scenario>(
  original: Scenario,
  simplify: (scenario: Scenario) => Iterable<Scenario>,
  fails: (scenario: Scenario) => Promise<boolean>,
  expired: () => boolean,
): Promise<void> {
  const tried = new Set<string>();
  // Each try costs a process, so the cuts that were listed before the last one that worked are tried again last.
  const shrinkFrom = async (scenario: Scenario, from: number): Promise<void> => {
    const size = JSON.stringify(scenario).length;
    const cuts = [...[...simplify(scenario)].entries()];
    for (const [place, smaller] of [...cuts.slice(from), ...cuts.slice(0, from)]) {
      const json = JSON.stringify(smaller);
      if (json.length >= size || tried.has(json) || expired()) continue;
      tried.add(json);
      // A smaller scenario that the kit can't run is no example of the fault.
      if (await fails(smaller).catch(() => false)) return shrinkFrom(smaller, Math.max(0, place - 1));
    }
  };
  await shrinkFrom(original, 0);
}
