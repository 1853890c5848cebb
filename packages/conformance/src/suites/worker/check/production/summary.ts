import type { Production } from "@turnwire/protocol/files";
import { listed } from "../../../../base/wording.js";
import { withheldNames } from "../../../../process/environment.js";
import type { Context } from "../context.js";
import type { ToolCall } from "../options.js";
import { describeResult, quote } from "../quote.js";
import type { ProductionOutcome } from "./run-production.js";

/** What the report says of the ordinary prompts, and the reasons for which they fail the check. */
export function summarize(
  outcome: ProductionOutcome,
  context: Context,
  callTool: ToolCall | undefined,
): { production: Production; reasons: string[] } {
  const { turns, witness } = outcome;
  const succeeded = turns.filter(({ result }) => result?.status === "succeeded").length;
  const production: Production = {
    turns: turns.length,
    succeeded,
    canceled: turns.filter(({ result, meantToStop }) => meantToStop && result?.status === "canceled").length,
    model_calls: witness.requests,
  };
  if (succeeded === 0) return { production, reasons: [whyNoneSucceeded(outcome, context)] };
  if (callTool === undefined) return { production, reasons: [] };
  if (witness.toolResult === undefined) return { production, reasons: [whyNoToolResult(outcome, callTool)] };
  const tool = { name: callTool.name, result: quote(witness.toolResult, context.redact) };
  return { production: { ...production, tool }, reasons: [] };
}

function whyNoneSucceeded({ turns: [first], stderr }: ProductionOutcome, context: Context): string {
  const { redact, timeoutMs, passEnv, env } = context;
  let what = "The worker admitted none of them.";
  if (first?.timedOut)
    what = `The first was still running after ${(2 * timeoutMs) / 1000} s. --timeout raises the limit.`;
  else if (first !== undefined) what = `The first ${describeResult(first.result, redact)}.`;
  const lastLine = first?.result === undefined ? stderr.trim().split("\n").at(-1) : undefined;
  const withheld = withheldNames([...passEnv, ...Object.keys(env)]);
  return [
    `No ordinary prompt succeeded, so nothing shows that the worker's own code works. ${what}`,
    lastLine && `Its standard error ends with "${quote(lastLine, redact)}".`,
    withheld.length > 0 && `It got placeholders for ${listed(withheld)}; --pass-env NAME gives it the real value.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function whyNoToolResult({ witness: { offered, requests } }: ProductionOutcome, { name }: ToolCall): string {
  if (requests === 0) return `--call-tool ${name} had no effect, because the worker never called the loopback model.`;
  if (offered.has(name)) return `The model called ${name}, but the worker never sent it the tool's result.`;
  return `--call-tool names ${name}, but the worker offers its model ${listed([...offered]) || "no tools"}.`;
}
