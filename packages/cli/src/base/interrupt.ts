const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs `work` with a signal that Ctrl-C aborts. The work then ends its processes and reports what it has. */
export async function interruptibly<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  // npm passes Ctrl-C on to a child that has had it from the terminal already, so a second one can't mean "at once".
  const abort = (): void => controller.abort();
  const stopListening = onInterrupt(abort);
  try {
    return await work(controller.signal);
  } finally {
    stopListening();
  }
}

/** Returns a function that stops listening. */
function onInterrupt(listener: () => void): () => void {
  for (const name of SIGNALS) process.on(name, listener);
  return () => {
    for (const name of SIGNALS) process.off(name, listener);
  };
}

/**
 * An interrupt this soon after the first is ignored, because npm forwards a Ctrl-C that the terminal has already sent.
 */
const SAME_INTERRUPT_MS = 1000;

/** Listens for a second interrupt. Call it when the first one arrives. */
export function onSecondInterrupt(listener: () => void): void {
  setTimeout(() => onInterrupt(listener), SAME_INTERRUPT_MS).unref();
}
