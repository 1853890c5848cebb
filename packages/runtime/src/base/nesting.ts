/**
 * The deepest nesting allowed in a user's value. A protocol line may nest 256 deep, and its envelope uses some of that.
 */
export const MAX_DEPTH = 200;

/** Whether a value nests deeper than `room`. A value that contains itself always does. */
export function nestsTooDeep(value: unknown, room = MAX_DEPTH): boolean {
  if (typeof value !== "object" || value === null) return false;
  return room === 0 || Object.values(value).some((item) => nestsTooDeep(item, room - 1));
}
