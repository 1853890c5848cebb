import type { Turn } from "../worker/turn.js";

const PERIOD_MS = 1000;

/**
 * Returns a function that reports progress once a second at most, so that work without output isn't taken for a stall.
 */
export function throttledProgress(turn: Turn): (activity: string) => void {
  let last = Number.NEGATIVE_INFINITY;
  return (activity) => {
    if (performance.now() - last < PERIOD_MS) return;
    last = performance.now();
    void turn.progress(activity);
  };
}

/** Reports the activity once a second until `work` settles, so that a long wait for it isn't taken for a stall. */
export async function whileWorking<Value>(turn: Turn, activity: string, work: Promise<Value>): Promise<Value> {
  const timer = setInterval(() => (turn.signal.aborted ? clearInterval(timer) : turn.progress(activity)), PERIOD_MS);
  try {
    return await work;
  } finally {
    clearInterval(timer);
  }
}
