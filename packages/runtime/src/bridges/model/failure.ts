// What a failed model call means. Providers have their own copies of the error classes, so this goes by the fields.
import type { APICallError } from "@ai-sdk/provider";
import type { Secrets } from "../../base/secrets.js";

const MAX_DETAIL_UNITS = 1000;
const FIRST_DELAY_MS = 500;
/** A server that asks for a longer wait has run out of quota, and the user should hear of it. */
const MAX_DELAY_MS = 60_000;
const TOO_LONG =
  /context[ _](?:length|size|window)|(?:prompt|input) is too long|too many (?:input )?tokens|input token count/i;

const fieldsOf = (error: unknown): Partial<APICallError> => Object(error);

/** Whether the conversation doesn't fit the model. No API has a code for it that the others share. */
export function isTooLong(error: unknown): boolean {
  const { statusCode, message, responseBody } = fieldsOf(error);
  return statusCode === 413 || (statusCode === 400 && TOO_LONG.test(`${message} ${responseBody}`));
}

/** Whether the server objects to what it was sent, and would do so again. */
export function isRejection(error: unknown): boolean {
  return [400, 413, 422].includes(fieldsOf(error).statusCode ?? 0);
}

function isRedirect(error: unknown): boolean {
  return fieldsOf(fieldsOf(error).cause).message === "unexpected redirect";
}

/** How long to wait after that many failed attempts. Undefined if another one is pointless. */
export function retryDelay(error: unknown, failures: number): number | undefined {
  const { isRetryable, responseHeaders: headers = {} } = fieldsOf(error);
  if (!isRetryable || isRedirect(error)) return undefined;
  const after = headers["retry-after"] ?? "";
  const asked = [Number(headers["retry-after-ms"]), Number(after || undefined) * 1000, Date.parse(after) - Date.now()];
  const ms = asked.find((each) => each >= 0) ?? Math.min(FIRST_DELAY_MS * 2 ** (failures - 1), MAX_DELAY_MS);
  return ms <= MAX_DELAY_MS ? ms : undefined;
}

/** Why a call got no answer. */
export function refusalOf(error: unknown, attempts: number, keyAdvice: string, secrets: Secrets): string {
  const { statusCode: status, url } = fieldsOf(error);
  const where = url === undefined ? "" : ` at ${url.split("?")[0]}`;
  const tries = attempts > 1 ? `, in ${attempts} attempts` : "";
  const what = status === undefined ? "could not be reached" : `answered HTTP ${status}`;
  const advice = status === 401 || status === 403 ? keyAdvice : adviceOn(error);
  return `The model${where} ${what}${tries}: ${detailOf(error, secrets)} ${advice}`.trim();
}

function adviceOn(error: unknown): string {
  const { statusCode: status = 0 } = fieldsOf(error);
  if (isTooLong(error)) return "This turn alone is too long for the model.";
  if (status === 404) return "Check the base URL and the model's name.";
  return isRedirect(error) ? "A redirect is not followed. Give the URL that it leads to." : "";
}

/** The server's own words, as a sentence. They are masked before they are cut, or half of a key could stay. */
export function detailOf(error: unknown, secrets: Secrets): string {
  const { message, responseBody, data, cause } = fieldsOf(error);
  // The message is only the status text if the body is not in the API's own shape.
  const said = data === undefined && responseBody ? responseBody : (message ?? String(error));
  const reason = fieldsOf(fieldsOf(cause).cause ?? cause).message ?? "";
  const whole = secrets.mask(`${said}`.includes(reason) ? `${said}` : `${said} (${reason})`);
  const text = whole.slice(0, MAX_DETAIL_UNITS).replace(/\s+/g, " ").trim().toWellFormed() || "no reason given";
  return /[.?!]$/.test(text) ? text : `${text}.`;
}
