// The host under stress, as plain JavaScript in a process of its own, so that its memory is the product's alone.
import { closeSync, openSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { getHeapStatistics } from "node:v8";
import { openHost } from "@turnwire/runtime";
import handler from "./handler.js";

const options = JSON.parse(process.argv[2] ?? "{}");
const worker = fileURLToPath(new URL("worker.js", import.meta.url));
const command = [process.execPath, worker];
const delegates = ["handler", "thread", "stdio", "inbox"];
const host = await openHost({
  ...options,
  agents: {
    handler: { handler, delegates },
    thread: { thread: worker, delegates },
    stdio: { command, delegates },
    inbox: { command, transport: "inbox", delegates },
    ...options.agents,
  },
});

// A wall clock of this process alone, which the script moves.
let shiftMs = 0;
if (process.env.STRESS_CLOCK !== undefined) {
  const real = Date.now;
  const now = () => real() + shiftMs;
  globalThis.Date = new Proxy(Date, {
    construct: (target, args) => Reflect.construct(target, args.length === 0 ? [now()] : args),
    get: (target, key) => (key === "now" ? now : Reflect.get(target, key)),
  });
}

/** @type {number[]} */
const hoarded = [];
/** Takes every descriptor that is left, as a leak in the host's program would, or gives them back. @param {boolean} all */
function hoard(all) {
  try {
    while (all) hoarded.push(openSync("/dev/null", "r"));
  } catch {
    return;
  }
  for (const fd of hoarded.splice(0)) closeSync(fd);
}

process.on("message", (/** @type {import("./rig.js").Order} */ order) => {
  if (order.do === "shift") shiftMs = order.ms;
  // A listener inside the host's process that takes one event and never asks for another.
  if (order.do === "listen") void host.events()[Symbol.asyncIterator]().next();
  if (order.do === "hoard") hoard(order.all);
  if (order.do === "weigh") globalThis.gc?.();
  const { used_heap_size: heap, external_memory: buffers } = getHeapStatistics();
  process.send?.((heap + buffers) / 2 ** 20);
});
// Also when the script is killed.
process.on("disconnect", () => void host.close().finally(() => process.exit()));
process.send?.(0);
