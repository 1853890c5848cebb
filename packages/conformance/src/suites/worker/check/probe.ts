import type { Scenario, ScriptMode } from "@turnwire/protocol/files";
import { type Fields, fieldsOf, textOf } from "../../../base/json.js";
import type { Trial } from "../../../engine/search.js";
import type { LoopbackModel } from "../../../model/server.js";
import { eventOf } from "../../wire/messages.js";
import type { Context } from "./context.js";
import { describeResult } from "./quote.js";
import { runScenario } from "./run-scenario.js";

/** An echo of the prompt says the word once, and a real model won't count this far. */
const WORD = "probe.";
const TIMES = 137;
const MAX_HEARD = 100_000;

export interface Probed {
  readonly trial: Trial<Scenario>;
  readonly ready: boolean;
  readonly scripts: ScriptMode;
  /** What became of the probe's turn. It completes "The turn ...". */
  readonly answer: string;
  readonly streams: boolean;
  readonly capabilities: readonly unknown[];
}

/** Runs one turn to find out how the worker meets scripts. */
export async function probe(context: Context, model: LoopbackModel): Promise<Probed> {
  let ready: Fields | undefined;
  let streamed = "";
  let result: Fields | undefined;
  const onRecord: Context["onRecord"] = (record) => {
    context.onRecord?.(record);
    const message = eventOf(record);
    const payload = fieldsOf(message?.payload);
    if (message?.type === "agent.ready") ready ??= payload;
    if (message?.type === "turn.result") result = payload;
    if (message?.type === "message.delta" && streamed.length < MAX_HEARD) streamed += textOf(payload.delta) ?? "";
  };
  const trial = await runScenario(
    { ...context, scripts: "probe", onRecord },
    { steps: [{ do: "start", script: [{ say: WORD, times: TIMES }], wait: "result" }] },
  );
  const said = (text: string): boolean => text.replace(/\s/g, "").includes(WORD.repeat(TIMES));
  const obeys = said(textOf(result?.output) ?? "") || said(streamed);
  const scripts = !obeys ? "none" : model.scriptsActed > 0 ? "model" : "scripted";
  const capabilities = Array.isArray(ready?.capabilities) ? ready.capabilities : [];
  const answer = describeResult(result, context.redact, streamed);
  return { trial, ready: ready !== undefined, scripts, answer, streams: said(streamed), capabilities };
}
