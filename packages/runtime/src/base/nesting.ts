/** A line may nest 256 deep, and its envelope takes some of that. */
export const MAX_DEPTH = 200;

/** A value that contains itself nests without end. */
export function nestsTooDeep(value: unknown, room = MAX_DEPTH): boolean {
  if (typeof value !== "object" || value === null) return false;
  return room === 0 || Object.values(value).some((item) => nestsTooDeep(item, room - 1));
}
