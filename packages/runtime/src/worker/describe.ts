import { firstBytes } from "./output.js";

export const MAX_ERROR_BYTES = 8192;

/** The text of whatever the user's code has thrown. */
export function describe(error: unknown): string {
  try {
    // Some clients throw a plain object that has a message.
    const { message } = Object(error) as { message?: unknown };
    return firstBytes(typeof message === "string" && message !== "" ? message : String(error), MAX_ERROR_BYTES);
  } catch {
    return "The handler threw a value that has no text.";
  }
}
