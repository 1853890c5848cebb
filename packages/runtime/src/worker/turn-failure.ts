import type { TurnResult } from "@turnwire/protocol";
import { describe, MAX_ERROR_BYTES } from "./describe.js";
import { firstBytes } from "./output.js";

const MAX_CODE_BYTES = 200;
/** A host acts on these codes, so a handler that rethrows the error of one of its tasks must not report them. */
const HOST_CODES = new Set(["worker_lost", "start_failed", "max_turns", "turn_rejected", "policy_violation"]);

/** A failure that the runtime expects, such as a provider's refusal. Its stack would tell the user nothing. */
export class TurnFailure extends Error {
  override readonly name = "TurnFailure";
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** What a result says of whatever a handler has thrown. */
export function failureOf(thrown: unknown): Pick<TurnResult, "error" | "stack"> {
  const message = describe(thrown);
  if (thrown instanceof TurnFailure) return { error: { code: thrown.code, message } };
  const code = textField(thrown, "code", MAX_CODE_BYTES);
  return {
    error: { code: code === undefined || HOST_CODES.has(code) ? "turn_failed" : code, message },
    stack: textField(thrown, "stack", MAX_ERROR_BYTES),
  };
}

function textField(thrown: unknown, name: string, maxBytes: number): string | undefined {
  try {
    const value = (Object(thrown) as Record<string, unknown>)[name];
    return typeof value === "string" && value !== "" ? firstBytes(value, maxBytes) : undefined;
  } catch {
    // A getter that throws must not keep the turn from ending.
    return undefined;
  }
}
