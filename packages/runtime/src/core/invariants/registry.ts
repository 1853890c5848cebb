import { DuplicateInvariantError, InvariantViolationError, UnknownInvariantError } from "./errors.js";

/** What a check found. `unknown` is for a check that can't tell, and is never a pass. */
export type InvariantVerdict = { verdict: "holds" } | { verdict: "violated" | "unknown"; detail: string };

/** A check's verdict, and how often this registry has found it violated. */
export type InvariantResult = InvariantVerdict & { id: string; violations: number };

/** A check gets the context that its caller was given. */
export type InvariantCheck<Context = unknown> = (context: Context) => InvariantVerdict | PromiseLike<InvariantVerdict>;

/** Named checks on live state. A method that runs an asynchronous check returns a promise, and otherwise it doesn't. */
export interface InvariantRegistry {
  /** Returns the id `module:name`. Throws a `DuplicateInvariantError` if it is taken. */
  register<Context = unknown>(module: string, name: string, check: InvariantCheck<Context>): string;
  list(): string[];
  /** Runs every check. One that throws or rejects is `unknown`. */
  evaluate(context?: unknown): InvariantResult[] | Promise<InvariantResult[]>;
  /** Runs one check. Throws an `UnknownInvariantError` if there is none with this id. */
  evaluateOne(id: string, context?: unknown): InvariantResult | Promise<InvariantResult>;
  /** Runs every check, and throws an `InvariantViolationError` if any is violated. */
  assert(context?: unknown): void | Promise<void>;
  /** Runs one check, and throws an `InvariantViolationError` if it is violated. */
  assertOne(id: string, context?: unknown): void | Promise<void>;
  /** How often the check has been found violated. */
  violations(id: string): number;
}

type MaybePromise<Value> = Value | Promise<Value>;

/** A registry with no checks in it, such as for one test. */
export function createInvariantRegistry(): InvariantRegistry {
  const checks = new Map<string, { check: InvariantCheck; violations: number }>();
  const evaluateOne = (id: string, context: unknown): MaybePromise<InvariantResult> => {
    const entry = checks.get(id);
    if (entry === undefined) throw new UnknownInvariantError(id);
    return whenReady(run(entry.check, context), (verdict) => {
      if (verdict.verdict === "violated") entry.violations++;
      return { id, ...verdict, violations: entry.violations };
    });
  };
  const evaluate = (context: unknown): MaybePromise<InvariantResult[]> => {
    const results = [...checks.keys()].map((id) => evaluateOne(id, context));
    return results.some((each) => each instanceof Promise) ? Promise.all(results) : (results as InvariantResult[]);
  };
  return {
    register(module, name, check) {
      const id = `${module}:${name}`;
      if (!/^[^\s:]+:[^\s:]+$/.test(id)) throw new Error(`"${id}" is no invariant id. Use words without a colon.`);
      if (checks.has(id)) throw new DuplicateInvariantError(id);
      checks.set(id, { check: check as InvariantCheck, violations: 0 });
      return id;
    },
    list: () => [...checks.keys()],
    evaluate,
    evaluateOne,
    assert: (context) => whenReady(evaluate(context), throwIfViolated),
    assertOne: (id, context) => whenReady(evaluateOne(id, context), (result) => throwIfViolated([result])),
    violations: (id) => checks.get(id)?.violations ?? 0,
  };
}

function whenReady<Value, Next>(value: MaybePromise<Value>, next: (value: Value) => Next): MaybePromise<Next> {
  return value instanceof Promise ? value.then(next) : next(value);
}

function throwIfViolated(results: InvariantResult[]): void {
  const [first, ...rest] = results.flatMap((each) =>
    each.verdict === "violated" ? { id: each.id, detail: each.detail } : [],
  );
  if (first !== undefined) throw new InvariantViolationError([first, ...rest]);
}

function run(check: InvariantCheck, context: unknown): MaybePromise<InvariantVerdict> {
  try {
    const found = check(context);
    const isPending = typeof (found as PromiseLike<unknown> | undefined)?.then === "function";
    return isPending ? Promise.resolve(found).then(asVerdict, threw) : asVerdict(found as InvariantVerdict);
  } catch (error) {
    return threw(error);
  }
}

function asVerdict(found: InvariantVerdict | undefined): InvariantVerdict {
  if (found && ["holds", "violated", "unknown"].includes(found.verdict)) return found;
  return { verdict: "unknown", detail: "The check returned no verdict." };
}

function threw(error: unknown): InvariantVerdict {
  return { verdict: "unknown", detail: `The check threw: ${error instanceof Error ? error.message : String(error)}` };
}
