// The public API. It gives the suites to the engine, the linter and the reports, which import none of them.

import type { Report } from "@turnwire/protocol/files";
import { check } from "./engine/check.js";
import type { ReplayOptions } from "./engine/replay.js";
import { replayWith } from "./engine/replay.js";
import type { RuleInfo } from "./engine/rule.js";
import type { FormatOptions } from "./report/format.js";
import { formatWith } from "./report/format.js";
import { ACP_AGENT_TIMEOUT_MS, type CheckAcpAgentOptions } from "./suites/acp-agent/options.js";
import { acpAgentSuite } from "./suites/acp-agent/suite.js";
import type { CheckAcpClientOptions } from "./suites/acp-client/check/options.js";
import { acpClientSuite } from "./suites/acp-client/suite.js";
import type { CheckHostOptions } from "./suites/host/check/options.js";
import { hostSuite } from "./suites/host/suite.js";
import { ALL_RULES, SUITES, suitesFor } from "./suites/index.js";
import type { CheckWorkerOptions } from "./suites/worker/check/options.js";
import { workerSuite } from "./suites/worker/suite.js";
import type { LintInput, LintOptions } from "./transcript/lint.js";
import { lintWith } from "./transcript/lint.js";

export type { Report, RuleResult, ShellTool } from "@turnwire/protocol/files";
export { InputError } from "./base/input-error.js";
export type { CheckOptions, Progress, SubjectOptions } from "./engine/options.js";
export type { ReplayOptions } from "./engine/replay.js";
export type { RuleInfo } from "./engine/rule.js";
export type { VerdictOptions } from "./engine/selection.js";
export {
  type LoopbackModel,
  type LoopbackModelOptions,
  type ModelRequest,
  startLoopbackModel,
} from "./model/server.js";
export type { FormatOptions, ReportFormat } from "./report/format.js";
export type { CheckAcpAgentOptions } from "./suites/acp-agent/options.js";
export type { CheckAcpClientOptions } from "./suites/acp-client/check/options.js";
export type { CheckHostOptions } from "./suites/host/check/options.js";
export type { CheckWorkerOptions, ToolCall, WorkerOptions } from "./suites/worker/check/options.js";
export type { LintInput, LintOptions } from "./transcript/lint.js";

/** Checks a live worker against the rules. Rejects with an `InputError` only if it can't judge at all. */
export function checkWorker(options: CheckWorkerOptions): Promise<Report> {
  return check(workerSuite, ALL_RULES, options);
}

/**
 * Checks a live host through its driver. Rejects with an `InputError` if it can't judge, as when the driver doesn't
 * start or breaks the driver protocol.
 */
export function checkHost(options: CheckHostOptions): Promise<Report> {
  return check(hostSuite, ALL_RULES, options);
}

/**
 * Checks a live agent that speaks the Agent Client Protocol. Rejects with an `InputError` if it can't judge, as when the
 * agent needs a login or never calls the loopback model.
 */
export function checkAcpAgent(options: CheckAcpAgentOptions): Promise<Report> {
  return check(acpAgentSuite, ALL_RULES, { ...options, timeoutMs: options.timeoutMs ?? ACP_AGENT_TIMEOUT_MS });
}

/**
 * Checks a client of the Agent Client Protocol, by playing its agent. Rejects with an `InputError` if the command
 * doesn't start the agent, send it one prompt and exit.
 */
export function checkAcpClient(options: CheckAcpClientOptions): Promise<Report> {
  return check(acpClientSuite, ALL_RULES, options);
}

/** Runs a saved failure of any check again. The report fails if that rule, or any MUST, is violated. */
export function replay(path: string, options: ReplayOptions = {}): Promise<Report> {
  return replayWith(SUITES, path, options);
}

/** Judges transcripts or bare logs, each by itself. Rejects with an `InputError` if one can't be read as such. */
export async function lint(inputs: readonly LintInput[], options: LintOptions = {}): Promise<Report> {
  return lintWith(suitesFor(options.side), SUITES, inputs, options);
}

/** A report as the whole text of a file. In every format, what a subject wrote stays text. */
export function formatReport(report: Report, options: FormatOptions = {}): string {
  return formatWith(SUITES, report, options);
}

/** Every rule, in the order of the specification. */
export const rules: readonly RuleInfo[] = ALL_RULES.map(
  ({ id, side, level, text, hint, spec, capability, feature, needs, needsScripts = false, needsModel = false }) => ({
    id,
    side,
    level,
    text,
    hint,
    spec,
    capability,
    feature,
    needs,
    needsScripts,
    needsModel,
  }),
);
