import { type Fields, fieldsOf, textOf } from "../../../base/json.js";
import { excerpt } from "../../../base/wording.js";
import { mask } from "../../wire/mask.js";

/** The start of a worker's own text, for a sentence of the report. */
export function quote(text: string, redact: boolean): string {
  return excerpt(text, redact ? mask : undefined);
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
