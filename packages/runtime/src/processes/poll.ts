const FIRST_MS = 5;
const SLOWEST_MS = 250;

const polls = new Set<() => boolean>();
let timer: NodeJS.Timeout | undefined;
let delayMs = FIRST_MS;

/**
 * Calls `isDone` soon, and again until it is true. There is no event for the end of a process that is not our child.
 * All polls share one timer, so that they can share one list of processes. Returns a function that ends the poll.
 */
export function poll(isDone: () => boolean): () => void {
  polls.add(isDone);
  pollSoon();
  return () => {
    polls.delete(isDone);
    if (polls.size === 0 && delayMs > 0) clearTimeout(timer);
  };
}

/** Makes all polls run at once, and at their shortest interval again. Call this when a process is about to end. */
export function pollSoon(): void {
  if (delayMs === 0) return;
  clearTimeout(timer);
  delayMs = 0;
  timer = setTimeout(run, 0);
}

function run(): void {
  delayMs = Math.min(Math.max(delayMs * 2, FIRST_MS), SLOWEST_MS);
  timer = setTimeout(run, delayMs);
  for (const isDone of [...polls]) {
    try {
      if (isDone()) polls.delete(isDone);
    } catch {
      // The processes could not be listed, as when descriptors have run out. That proves no end, so look again.
    }
  }
  if (polls.size === 0) clearTimeout(timer);
}
