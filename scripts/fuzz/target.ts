import assert from "node:assert/strict";
import type { Dice } from "./dice.js";

/** One parser: how to make its input, and what must be true of what it does with any input. */
export interface Target {
  make(dice: Dice): Buffer;
  /** Throws at a fault. Otherwise it says whether the parser took the input. `file` is its own to write. */
  check(input: Buffer, dice: Dice, file: string): boolean | Promise<boolean>;
}

/** A parser's value, or its refusal. */
export type Verdict<Value> = { value: Value; refusal?: undefined } | { value?: undefined; refusal: string };

/** Only the errors that the command line prints without a stack are refusals. Any other is a fault. */
export async function attempt<Value>(parse: () => Value | Promise<Value>): Promise<Verdict<Value>> {
  try {
    return { value: await parse() };
  } catch (error) {
    const { name, code, message } = error as NodeJS.ErrnoException;
    if (name !== "InputError" && !(name === "HostError" && code === "invalid_argument")) throw error;
    assert.doesNotMatch(message, /\[object Object\]/);
    return { refusal: message };
  }
}

/** Undefined unless the text is JSON. */
export function plainJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
