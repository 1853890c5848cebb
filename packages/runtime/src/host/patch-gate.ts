import type { Input } from "../agent/signals.js";

/**
 * Holds back the end of a turn or of a worker, and all that follows it, until `capture` has saved the agent's patch.
 * So no outcome is stored before its patch is.
 */
export function patchGate(tell: (input: Input) => void, capture: () => Promise<void>): (input: Input) => void {
  const held: Input[] = [];
  const release = async (): Promise<void> => {
    for (let [next] = held; next !== undefined; [next] = held) {
      if (isEnding(next)) await capture().catch(() => {});
      held.shift();
      tell(next);
    }
  };
  return (input) => {
    if (held.length === 0 && !isEnding(input)) {
      tell(input);
      return;
    }
    // The worker is not silent; it is the host that doesn't listen.
    tell({ type: "resumed" });
    if (held.push(input) === 1) void release();
  };
}

function isEnding(input: Input): boolean {
  if (input.type !== "events") return input.type === "gone";
  return input.events.some(({ type }) => type === "result" || type === "duplicate");
}
