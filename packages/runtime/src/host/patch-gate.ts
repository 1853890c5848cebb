import type { Observation } from "../core/agent/machine.js";
import type { WorkerEvent } from "../core/agent/read-event.js";

/**
 * Holds back the end of a turn or of a worker, and all that follows it, until `capture` has saved the agent's patch.
 * So no outcome is stored before its patch is.
 */
export function patchGate(
  tell: (input: Observation) => void,
  capture: () => Promise<void>,
): (input: Observation) => void {
  const held: Observation[] = [];
  const release = async (): Promise<void> => {
    for (let [next] = held; next !== undefined; [next] = held) {
      if (isEnding(next)) await capture().catch(() => {});
      held.shift();
      tell(next);
    }
  };
  const take = (input: Observation): void => {
    if (held.length === 0 && !isEnding(input)) {
      tell(input);
      return;
    }
    // Restart the worker's timeouts, because the host is holding its messages back.
    tell({ type: "resumed" });
    if (held.push(input) === 1) void release();
  };
  return (input) => {
    // The events before the end are passed on at once, or an acknowledgement among them would seem late.
    const end = input.type === "events" ? input.events.findIndex(endsTurn) : -1;
    if (input.type !== "events" || end <= 0) take(input);
    else for (const events of [input.events.slice(0, end), input.events.slice(end)]) take({ ...input, events });
  };
}

function isEnding(input: Observation): boolean {
  if (input.type !== "events") return input.type === "gone";
  return input.events.some(endsTurn);
}

function endsTurn({ type }: WorkerEvent): boolean {
  return type === "result" || type === "duplicate";
}
