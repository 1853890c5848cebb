import { randomUUID } from "node:crypto";

let last = { ms: 0, prefix: "" };

/** Returns a UUID of version 7. It begins with the time, so ids that are made together are neighbours in an index. */
export function newCommandId(): string {
  const ms = Date.now();
  if (ms !== last.ms) {
    const hex = ms.toString(16).padStart(12, "0");
    last = { ms, prefix: `${hex.slice(0, 8)}-${hex.slice(8)}-7` };
  }
  // Joining gives one flat string. A concatenation would keep the many pieces of `randomUUID` in memory.
  return [last.prefix, randomUUID().slice(last.prefix.length)].join("");
}
