const SECOND = 1000;

let last = { ms: Number.NaN, text: "" };
let second = { ms: Number.NaN, text: "" };

/**
 * Formats a time as `toISOString` does. That method costs more than the rest of a short message, so it is called once a
 * second.
 */
export function timestamp(ms: number = Date.now()): string {
  if (ms === last.ms) return last.text;
  const whole = Math.floor(ms / SECOND) * SECOND;
  if (whole !== second.ms) second = { ms: whole, text: new Date(whole).toISOString().slice(0, -"000Z".length) };
  last = { ms, text: `${second.text}${String(Math.floor(ms - whole)).padStart(3, "0")}Z` };
  return last.text;
}
