const pending = new Set<() => void>();

function runAll(): void {
  for (const clean of pending) clean();
}

/** Runs `clean` even if the program exits in the middle of a check. Returns a function that runs it now. */
export function cleanUpOnExit(clean: () => void): () => void {
  if (pending.size === 0) process.on("exit", runAll);
  pending.add(clean);
  return () => {
    pending.delete(clean);
    if (pending.size === 0) process.off("exit", runAll);
    clean();
  };
}
