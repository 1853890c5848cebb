import type { Line } from "./state.js";

export function seconds(ms: number): string {
  return `${Number((ms / 1000).toFixed(2))} s`;
}

/** Completes "The worker ...", for its exit or its agent.exited. */
export function describeEnd({ record }: Line): string {
  if (record.from !== "os") return "sent agent.exited";
  return record.signal ? `died of ${record.signal}` : `exited with code ${record.code}`;
}
