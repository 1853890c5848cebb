import { ALL_RULES } from "./rules/index.js";
import type { RuleInfo } from "./rules/rule.js";

export type { Report, RuleResult } from "@turnwire/protocol/files";
export { checkHost } from "./host-check/check-host.js";
export type { CheckHostOptions } from "./host-check/options.js";
export { InputError } from "./input-error.js";
export type { CheckWorkerOptions, Progress, ToolCall, WorkerOptions } from "./live/options.js";
export {
  type LoopbackModel,
  type LoopbackModelOptions,
  type ModelRequest,
  startLoopbackModel,
} from "./loopback-model/server.js";
export { type ReplayOptions, replay } from "./replay.js";
export { type FormatOptions, formatReport, type ReportFormat } from "./report/format.js";
export type { VerdictOptions } from "./report/selection.js";
export type { RuleInfo } from "./rules/rule.js";
export { type LintInput, type LintOptions, lint } from "./transcript/lint.js";
export { checkWorker } from "./worker-check/check-worker.js";

/** Every rule, in the order of the specification. */
export const rules: readonly RuleInfo[] = ALL_RULES.map(
  ({ id, side, level, text, hint, capability, feature, needsScripts = false, needsModel = false }) => ({
    id,
    side,
    level,
    text,
    hint,
    capability,
    feature,
    needsScripts,
    needsModel,
  }),
);
