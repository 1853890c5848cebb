// What the tests of trees, plans and worktrees share.
import { expect } from "vitest";

/** A promise that the test settles. */
export function gate() {
  let open = (_value) => {};
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

/** Until the turn is canceled. */
export const hold = (turn) => new Promise((resolve) => turn.signal.addEventListener("abort", resolve));

/** What a request was refused with. */
export const refusal = (promise) =>
  promise.then(
    () => expect.unreachable("It was not refused."),
    ({ code, message }) => ({ code, message }),
  );

/** The agent's info, once it has these properties. It looks again after each event of the host. */
export async function becomes(host, id, isSo) {
  const events = host.events({ after: "now" })[Symbol.asyncIterator]();
  for (;;) {
    const info = await (await host.get(id))?.info();
    if (info !== undefined && isSo(info)) return info;
    if ((await events.next()).done) throw new Error(`The host closed, and ${id} was ${JSON.stringify(info)}.`);
  }
}

/** Runs `body` as the first turn of a root, and gives what it returned. What it throws is thrown here. */
export function inTurn(body) {
  const { open, opened } = gate();
  const handler = async (turn) => {
    if (turn.outcomes.length > 0) return;
    const done = (async () => body(turn))();
    open(done);
    await done;
  };
  return { handler, result: opened };
}
