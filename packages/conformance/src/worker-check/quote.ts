import { type Fields, fieldsOf, textOf } from "../judge/facts.js";
import { mask } from "../transcript/mask.js";

const MAX_QUOTED = 300;

/** The start of a worker's own text, for a sentence of the report. */
export function quote(text: string, redact: boolean): string {
  const start = text.trim().slice(0, MAX_QUOTED).toWellFormed();
  return (redact ? mask(start) : start) + (text.trim().length > MAX_QUOTED ? "…" : "");
}

/** Completes "The turn ...", from the payload of its result and the text that it streamed. */
export function describeResult(result: Fields | undefined, redact: boolean, streamed = ""): string {
  if (result === undefined) return "gave no result";
  const error = textOf(fieldsOf(result.error).message);
  if (error) return `failed with "${quote(error, redact)}"`;
  const output = textOf(result.output) || streamed;
  const ending = result.status === "succeeded" ? "answered" : result.status === "canceled" ? "was canceled" : "failed";
  return output === "" ? `${ending} with no output` : `${ending} with the output "${quote(output, redact)}"`;
}
