import { InputError } from "../base/input-error.js";
import { KnownFailures } from "../baseline/known-failures.js";
import type { RuleInfo } from "./rule.js";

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
  /** A file of known violations, which are excused. An entry whose rule holds, or that names none, fails the run. */
  baseline?: string | undefined;
  /** Write the baseline so that it excuses what this run finds, and keep the reasons that it has. */
  updateBaseline?: boolean | undefined;
}

/** The rules that the globs of a run pick, and its baseline. */
export class Selection {
  readonly strict: boolean;
  /** The rules that bind every subject, which a strict live check must not leave unknown. */
  readonly core: ReadonlySet<string>;
  readonly required: ReadonlySet<string>;
  readonly baseline: KnownFailures | undefined;
  readonly #included: ReadonlySet<string>;

  /** `judged` are the rules for this kind of subject, and `all` are those of every suite. */
  constructor(options: VerdictOptions, judged: readonly RuleInfo[], all: readonly RuleInfo[]) {
    const { strict = false, only = [], skip = [], require = [], baseline, updateBaseline = false } = options;
    this.core = new Set(judged.filter(isCore).map(({ id }) => id));
    const expand = (globs: readonly string[], option: string): Set<string> =>
      new Set(globs.flatMap((glob) => matches(glob, option, judged, all)));
    const skipped = expand(skip, "skip");
    this.strict = strict;
    this.required = new Set([...expand(require, "require")].filter((id) => !skipped.has(id)));
    const wanted = [...expand(only.length === 0 ? ["*"] : only, "only"), ...this.required];
    this.#included = new Set(wanted.filter((id) => !skipped.has(id)));
    if (this.#included.size === 0) throw new InputError("--only and --skip leave no rule to judge.");
    const lost = require.find((glob) => ![...expand([glob], "require")].some((id) => this.required.has(id)));
    if (lost !== undefined) throw new InputError(`--require ${lost} names only rules that --skip leaves out.`);
    if (updateBaseline && baseline === undefined)
      throw new InputError("--update-baseline needs a file to write. Add --baseline turnwire-baseline.json.");
    this.baseline =
      baseline === undefined
        ? undefined
        : new KnownFailures(baseline, updateBaseline, new Set(all.map(({ id }) => id)));
  }

  includes(rule: string): boolean {
    return this.#included.has(rule);
  }

  /** Whether a violation of this rule would be held against the subject. */
  counts(rule: string): boolean {
    return this.includes(rule) && !this.baseline?.excuses(rule);
  }
}

function isCore({ capability, feature, needsModel, needs }: RuleInfo): boolean {
  return !(capability ?? feature ?? needsModel ?? needs);
}

function matches(glob: string, option: string, judged: readonly RuleInfo[], all: readonly RuleInfo[]): string[] {
  const pattern = new RegExp(`^${glob.replace(/[^\w*]/g, "\\$&").replace(/\*+/g, ".*")}$`);
  const ids = judged.map(({ id }) => id).filter((id) => pattern.test(id));
  if (ids.length > 0) return ids;
  const other = all.find(({ id }) => pattern.test(id));
  // A misspelled glob is an error, because it would otherwise turn a check off without a word.
  throw new InputError(
    other === undefined
      ? `--${option} ${glob} matches no rule. "turnwire rules" lists them, and "cancel:*" picks an area.`
      : `--${option} ${glob} matches only rules for ${other.side}s, and it is the ${judged[0]?.side} that is being judged.`,
  );
}
