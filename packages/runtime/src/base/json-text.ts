// Reads a turn's value from text, without changing any of its numbers.

/** The value of a text, or why the text has none. */
export type ReadJson = { value: unknown; problem?: undefined } | { value?: undefined; problem: string };

const ESCAPE = /\\./g;
const STRING_OR_NUMBER = /"[^"]*"|-?\d[\d.e+-]*/gi;
const INTEGER = /^-?(\d+)(?:\.0+)?$/;
const MAX_SHOWN_DIGITS = 60;

/** Reads a text that is nothing but JSON, with or without a Markdown fence around it. Undefined for any other. */
export function jsonIn(text: string): ReadJson | undefined {
  const trimmed = text.trim();
  const isFenced = trimmed.startsWith("```") && trimmed.endsWith("```");
  const json = isFenced ? trimmed.slice(3, -3).replace(/^json/i, "") : trimmed;
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    return undefined;
  }
  const problem = numberProblem(json);
  return problem === undefined ? { value } : { problem };
}

/** Names the first number in valid JSON that parsing would change into another integer, or into infinity. */
export function numberProblem(json: string): string | undefined {
  for (const [token] of json.replace(ESCAPE, "").matchAll(STRING_OR_NUMBER)) {
    if (token.startsWith('"') || isKept(token)) continue;
    const shown = token.length > MAX_SHOWN_DIGITS ? `${token.slice(0, MAX_SHOWN_DIGITS)}…` : token;
    return `The number ${shown} is too large to be kept exactly. Make it a string.`;
  }
  return undefined;
}

function isKept(literal: string): boolean {
  const size = Math.abs(Number(literal));
  if (size <= Number.MAX_SAFE_INTEGER) return true;
  if (!Number.isFinite(size)) return false;
  const digits = INTEGER.exec(literal)?.[1];
  if (digits === undefined) return true;
  // An integer is kept if JSON.stringify writes it with the same digits.
  const written = size.toExponential().replace(/\.|e.*/g, "");
  return written.padEnd(digits.length, "0") === digits;
}
