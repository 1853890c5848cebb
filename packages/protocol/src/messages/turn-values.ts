import type { Count } from "./envelope.js";

/** Why a turn did not succeed. */
export interface TurnError {
  code?: string;
  message: string;
}

/** Tokens that one turn used. */
export interface Usage {
  input_tokens: Count;
  output_tokens: Count;
}
