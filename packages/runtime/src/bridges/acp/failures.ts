// What each way in which an agent can fail is called, and what the user is told.
import { type AuthMethod, RequestError } from "@agentclientprotocol/sdk";
import { messageOf } from "../../base/errors.js";
import { TurnFailure } from "../../worker/turn-failure.js";
import type { AgentProcess } from "./agent-process.js";

const AUTH_REQUIRED = -32000;
const NOT_FOUND = -32002;
/** Many agents report a session that they don't have as an internal error, in words like these. */
const NO_SESSION =
  /\b(?:session|conversation|thread)\b.{0,80}\b(?:not found|does not exist|doesn't exist)|\b(?:unknown|invalid|no such) (?:session|conversation|thread)|\bno (?:session|conversation|thread) (?:found|with)/i;

const STOPS = new Map<unknown, [code: string, message: string]>([
  ["max_tokens", ["max_tokens", "The agent reached its limit of tokens."]],
  ["max_turn_requests", ["max_turn_requests", "The agent reached its limit of model calls for one turn."]],
  ["refusal", ["refusal", "The agent refused to go on."]],
  ["cancelled", ["agent_canceled", "The agent canceled the turn by itself."]],
]);

/** Returns the failure for a stop reason other than `end_turn`. */
export function stopFailure(reason: unknown): TurnFailure {
  const other = `The agent stopped for an unknown reason: ${JSON.stringify(reason)}.`;
  return new TurnFailure(...(STOPS.get(reason) ?? ["agent_error", other]));
}

export function needsLogin(error: unknown): boolean {
  return error instanceof RequestError && error.code === AUTH_REQUIRED;
}

/** The code for "not found" is also given for a file, and then the error names its URI. */
export function isSessionGone(error: unknown): error is RequestError {
  if (!(error instanceof RequestError) || needsLogin(error)) return false;
  return (error.code === NOT_FOUND && !("uri" in Object(error.data))) || NO_SESSION.test(textOf(error));
}

/** Turns the error of a request to the agent into the failure of a turn. */
export async function failureOf(error: unknown, child: AgentProcess, logins: AuthMethod[]): Promise<TurnFailure> {
  if (error instanceof TurnFailure) return error;
  if (!(error instanceof RequestError)) {
    return (await child.loss()) ?? new TurnFailure("agent_error", `The agent's answer is not ACP: ${messageOf(error)}`);
  }
  const cause = textOf(error);
  if (!needsLogin(error)) return new TurnFailure("agent_error", `The agent failed: ${cause}`);
  const ways = logins.map(({ id, name, description }) => `\n- ${id}: ${description ?? name}`).join("");
  const fix = "Log in with the agent's own command, or pass it its key.";
  return new TurnFailure(
    "login_required",
    `The agent needs a login (${cause}). ${fix}${ways && ` It offers these, for --auth:${ways}`}`,
  );
}

/** Agents tend to say "Internal error", and to put the cause in the data. */
export function textOf({ message, data }: RequestError): string {
  const { details, message: inner } = Object(data) as { details?: unknown; message?: unknown };
  // A message that has more than the standard text of its error code already names the cause.
  const cause = details ?? inner ?? (message.includes(": ") ? "" : (data ?? ""));
  const text = typeof cause === "string" ? cause : JSON.stringify(cause);
  return text === "{}" || message.includes(text) ? message : `${message}: ${text}`;
}
