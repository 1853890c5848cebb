import { RULES } from "./rules/index.js";
import type { RuleInfo } from "./rules/rule.js";

export type { Report, RuleResult } from "@turnwire/protocol/files";
export { InputError } from "./input-error.js";
export { type LoopbackModel, startLoopbackModel } from "./loopback-model/server.js";
export type { VerdictOptions } from "./report/selection.js";
export { formatReport, type TextOptions } from "./report/text.js";
export type { RuleInfo } from "./rules/rule.js";
export { type LintInput, type LintOptions, lint } from "./transcript/lint.js";
export { checkWorker } from "./worker-check/check-worker.js";
export type { CheckWorkerOptions, Progress, WorkerOptions } from "./worker-check/options.js";
export { type ReplayOptions, replay } from "./worker-check/replay.js";

/** Every rule, in the order of the specification. */
export const rules: readonly RuleInfo[] = RULES.map(
  ({ id, side, level, text, hint, capability, needsScripts = false }) => ({
    id,
    side,
    level,
    text,
    hint,
    capability,
    needsScripts,
  }),
);
