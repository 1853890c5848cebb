import type { Side } from "@turnwire/protocol/files";
import { InputError } from "../input-error.js";
import { ALL_RULES } from "../rules/index.js";

/** Which rules count, and what makes a report fail. A glob is a rule id in which `*` stands for any text. */
export interface VerdictOptions {
  /** Also fail on a violated SHOULD, and on a core rule that a live check left unknown. */
  strict?: boolean | undefined;
  /** Judge these rules alone. */
  only?: readonly string[] | undefined;
  /** Leave these rules out. */
  skip?: readonly string[] | undefined;
  /** Fail unless these rules hold. */
  require?: readonly string[] | undefined;
}

/** The rules that the globs of a run pick. */
export class Selection {
  readonly strict: boolean;
  readonly required: ReadonlySet<string>;
  readonly #included: ReadonlySet<string>;

  constructor({ strict = false, only = [], skip = [], require = [] }: VerdictOptions, side: Side | "both" = "worker") {
    if (!["worker", "host", "both"].includes(side))
      throw new InputError(`The side must be worker, host or both, but is ${side}.`);
    const expand = (globs: readonly string[], option: string): Set<string> =>
      new Set(globs.flatMap((glob) => matches(glob, option, side)));
    const skipped = expand(skip, "skip");
    this.strict = strict;
    this.required = new Set([...expand(require, "require")].filter((id) => !skipped.has(id)));
    const wanted = [...expand(only.length === 0 ? ["*"] : only, "only"), ...this.required];
    this.#included = new Set(wanted.filter((id) => !skipped.has(id)));
    if (this.#included.size === 0) throw new InputError("--only and --skip leave no rule to judge.");
    const lost = require.find((glob) => ![...expand([glob], "require")].some((id) => this.required.has(id)));
    if (lost !== undefined) throw new InputError(`--require ${lost} names only rules that --skip leaves out.`);
  }

  includes(rule: string): boolean {
    return this.#included.has(rule);
  }
}

function matches(glob: string, option: string, side: Side | "both"): string[] {
  const pattern = new RegExp(`^${glob.replace(/[^\w*]/g, "\\$&").replace(/\*+/g, ".*")}$`);
  const all = ALL_RULES.filter(({ id }) => pattern.test(id));
  const ids = all.filter((rule) => side === "both" || rule.side === side).map(({ id }) => id);
  if (ids.length > 0) return ids;
  // A misspelt glob must not quietly turn a gate off.
  throw new InputError(
    all[0] === undefined
      ? `--${option} ${glob} matches no rule. "turnwire rules" lists them, and "cancel:*" picks an area.`
      : `--${option} ${glob} matches only rules for ${all[0].side}s, and it is the ${side} that is being judged.`,
  );
}
