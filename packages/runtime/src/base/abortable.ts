/**
 * The option of every call that can wait. Aborting the signal ends the wait, but doesn't undo what the host has already
 * accepted.
 */
export interface Abortable {
  signal?: AbortSignal;
}

/** Returns a promise that follows `promise`, but rejects with the signal's reason once the signal is aborted. */
export function abortable<Value>(promise: Promise<Value>, signal: AbortSignal | undefined): Promise<Value> {
  if (signal === undefined) return promise;
  return new Promise((resolvePromise, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort, { once: true });
    promise.then(resolvePromise, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
