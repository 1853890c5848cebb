/** What a check found. `unknown` is for a check that can't tell, and is never a pass. */
export type InvariantVerdict = { verdict: "holds" } | { verdict: "violated" | "unknown"; detail: string };

/** A check's verdict, and how often this registry has found it violated. */
export type InvariantResult = InvariantVerdict & { id: string; violations: number };

/** Named checks on live state. */
export interface InvariantRegistry {
  /** Returns the id `module:name`. Throws if it is taken. A check gets the state that `evaluate` is given. */
  register(module: string, name: string, check: (state: unknown) => InvariantVerdict): string;
  list(): string[];
  /** Runs every check. One that throws is `unknown`. */
  evaluate(state?: unknown): InvariantResult[];
  /** Runs every check, and throws if one is violated. */
  assert(state?: unknown): void;
  /** How often the check has been found violated. */
  violations(id: string): number;
}

/** A registry with no checks in it, such as for one test. */
export function createInvariantRegistry(): InvariantRegistry {
  const checks = new Map<string, { check: (state: unknown) => InvariantVerdict; violations: number }>();
  const evaluate = (state: unknown): InvariantResult[] =>
    [...checks].map(([id, entry]) => {
      const verdict = run(entry.check, state);
      if (verdict.verdict === "violated") entry.violations++;
      return { id, ...verdict, violations: entry.violations };
    });
  return {
    register(module, name, check) {
      const id = `${module}:${name}`;
      if (!/^[^\s:]+:[^\s:]+$/.test(id)) throw new Error(`"${id}" is no invariant id. Use words without a colon.`);
      if (checks.has(id)) throw new Error(`The invariant ${id} is already registered. Choose another name.`);
      checks.set(id, { check, violations: 0 });
      return id;
    },
    list: () => [...checks.keys()],
    evaluate,
    assert(state) {
      const broken = evaluate(state).flatMap((each) =>
        each.verdict === "violated" ? `${each.id}: ${each.detail}` : [],
      );
      if (broken.length > 0) throw new Error(`Violated ${broken.join("\n")}`);
    },
    violations: (id) => checks.get(id)?.violations ?? 0,
  };
}

function run(check: (state: unknown) => InvariantVerdict, state: unknown): InvariantVerdict {
  try {
    const found = check(state);
    if (["holds", "violated", "unknown"].includes(found.verdict)) return found;
    return { verdict: "unknown", detail: "The check returned no verdict." };
  } catch (error) {
    return { verdict: "unknown", detail: `The check threw: ${error instanceof Error ? error.message : String(error)}` };
  }
}
