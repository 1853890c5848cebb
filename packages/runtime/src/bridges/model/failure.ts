// What a failed model call means. Providers have their own copies of the error classes, so this goes by the fields.
import type { APICallError } from "@ai-sdk/provider";
import type { Secrets } from "../../base/secrets.js";

const MAX_DETAIL_UNITS = 1000;
const MAX_JUDGED_UNITS = 400;

// The status decides, and these words only correct it where servers are known to use it loosely.
const TOO_LONG = /context[ _](?:length|size|window)|(?:prompt|input) is too long|request too large|input token count/i;
const WRONG_KEY =
  /(?:invalid|incorrect|wrong|missing)[ _](?:x-)?api[ _-]?key|api[ _-]?key[ _](?:is )?(?:not valid|invalid|expired)|authentication_error/i;
const WRONG_MODEL =
  /(?:invalid|unknown|unsupported|no such|not a valid)[ _]model\b(?! (?:input|output|response|message|turn))|\bmodel(?:[ :]+\S+)?[ _](?:(?:is |was )?not[ _]found|does not exist)/i;
const NO_CREDIT = /insufficient_quota|credit balance/i;
const BUSY = /rate.?limit|too many requests|overloaded|unavailable|capacity|resource.exhausted/i;
const OBJECTS_TO_CONTENT = /moderation|flagged|guardrail|content.(?:filter|policy)|item with id/i;

/**
 * - `setup`: the key, the model's name, the URL or the account is wrong, so nothing that the worker can do will help.
 * - `busy`: a rate limit or an overload, which passes.
 * - `unreachable`: there was no connection.
 * - `broken`: the answer's stream failed, and not for one of the reasons above.
 * - `refused`: the server objects to what it was sent, and would do so again.
 */
export type FailureKind = "setup" | "busy" | "unreachable" | "broken" | "refused";

/** The server answered 200, and then its stream failed with `cause`. */
export class StreamFailure extends Error {
  /** The type of the body, if it shows that a wrong path or a proxy's login page has answered. */
  readonly wrongType: string | undefined;

  constructor(cause: unknown, contentType = "") {
    super("The stream failed.", { cause });
    this.wrongType = /^(?:text\/html|application\/json)\b/i.exec(contentType)?.[0];
  }
}

/** Why a model call got no answer, after all its attempts. */
export class CallFailure extends Error {
  readonly kind: FailureKind;
  /** Whether the server failed in a way that the history could have caused, though it didn't say so. */
  readonly isUnexplained: boolean;

  constructor(error: unknown, attempts: number, keyAdvice: string, secrets: Secrets) {
    super(describe(error, attempts, keyAdvice, secrets));
    this.kind = kindOf(error);
    this.isUnexplained = isUnexplained(error);
  }
}

type Fields = Partial<APICallError> & { code?: unknown; type?: unknown };

const fieldsOf = (error: unknown): Fields => Object(error instanceof StreamFailure ? error.cause : error);

/** The HTTP status of an error, which in a stream may be its `code`. */
function statusOf(error: unknown): number | undefined {
  const { statusCode, code } = fieldsOf(error);
  return [statusCode, Number(code)].find((status = 0) => status >= 400 && status < 600);
}

/** Only the start of each text counts, because a server may go on to quote the conversation. */
function wordsOf(error: unknown): string {
  const { message, responseBody, type, code } = fieldsOf(error);
  return [message, responseBody, type, code].map((text) => `${text ?? ""}`.slice(0, MAX_JUDGED_UNITS)).join(" ");
}

function isRedirect(error: unknown): boolean {
  return fieldsOf(fieldsOf(error).cause).message === "unexpected redirect";
}

export function kindOf(error: unknown): FailureKind {
  const [status, words] = [statusOf(error), wordsOf(error)];
  if (isRedirect(error) || (error instanceof StreamFailure && error.wrongType !== undefined)) return "setup";
  if ((status === 403 || status === 404) && OBJECTS_TO_CONTENT.test(words)) return "refused";
  if ([401, 402, 403, 404, 405, 407].includes(status ?? 0)) return "setup";
  if ([WRONG_KEY, WRONG_MODEL, NO_CREDIT].some((pattern) => pattern.test(words))) return "setup";
  if (TOO_LONG.test(words)) return "refused";
  // Anthropic's provider gives the status 500 to an error that opens a stream, and the error as the body.
  if (fieldsOf(error).responseBody?.startsWith('{"type":"invalid_request_error"')) return "refused";
  if (status !== undefined) return status >= 500 || [408, 409, 429, 498].includes(status) ? "busy" : "refused";
  if (BUSY.test(words)) return "busy";
  if (error instanceof StreamFailure || fieldsOf(error).statusCode === 200) return "broken";
  // An error without a URL is the provider's own: it can't turn the history into a request.
  return fieldsOf(error).url === undefined ? "refused" : "unreachable";
}

/** Local servers answer 500 when their chat template fails on a history. */
export function isUnexplained(error: unknown): boolean {
  if (kindOf(error) === "broken") return !(fieldsOf(error) instanceof Error);
  return kindOf(error) === "busy" && statusOf(error) === 500 && !BUSY.test(wordsOf(error));
}

/** How many milliseconds the server asked the client to wait. */
export function retryAfterOf(error: unknown): number | undefined {
  const { responseHeaders: headers = {} } = fieldsOf(error);
  const after = headers["retry-after"] ?? "";
  const asked = [Number(headers["retry-after-ms"]), Number(after || undefined) * 1000, Date.parse(after) - Date.now()];
  return asked.find((ms) => ms >= 0);
}

function describe(error: unknown, attempts: number, keyAdvice: string, secrets: Secrets): string {
  if (error instanceof StreamFailure && error.wrongType !== undefined) {
    return `The model's server answered with ${error.wrongType}, not with a stream of events. Check the base URL and --api.`;
  }
  const { statusCode: status, url } = fieldsOf(error);
  const where = url === undefined ? "" : ` at ${url.split("?")[0]}`;
  const tries = attempts > 1 ? `, in ${attempts} attempts` : "";
  let what = status === undefined ? "could not be reached" : `answered HTTP ${status}`;
  if (error instanceof StreamFailure || status === 200) what = "failed before its answer";
  return `The model${where} ${what}${tries}: ${detailOf(error, secrets)} ${adviceOn(error, keyAdvice)}`.trim();
}

function adviceOn(error: unknown, keyAdvice: string): string {
  if (kindOf(error) !== "setup") return "";
  const [status, words] = [statusOf(error), wordsOf(error)];
  if (status === 401 || status === 403 || WRONG_KEY.test(words)) return keyAdvice;
  if (status === 404 || WRONG_MODEL.test(words)) return "Check the base URL and the model's name.";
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
