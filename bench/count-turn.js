// Usage: node count-turn.js STATE_DIR TURNS. Counts the work of one durable in-process turn, by watching a real host.
import { Session } from "node:inspector/promises";
import { Worker } from "node:worker_threads";
import { ANSWER, PROMPT } from "./peers/sides/work.js";

const [stateDir, turns] = [process.argv[2], Number(process.argv[3])];
const counts = { commits: 0, syncs: 0, writes: 0, encodings: 0, parses: 0 };

/**
 * @param {object} owner
 * @param {string} name
 * @param {(first: never) => void} count
 */
function watch(owner, name, count) {
  const apply = (/** @type {Function} */ real, /** @type {unknown} */ self, /** @type {never[]} */ args) => {
    count(/** @type {never} */ (args[0]));
    return Reflect.apply(real, self, args);
  };
  Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), { apply }));
}

watch(JSON, "stringify", () => counts.encodings++);
watch(JSON, "parse", () => counts.parses++);
watch(Worker.prototype, "postMessage", (/** @type {{ sync: boolean, writes: unknown[], end?: string }} */ part) => {
  counts.writes += part?.writes.length ?? 0;
  if (part?.end !== "COMMIT") return;
  counts.commits++;
  counts.syncs += Number(part.sync);
});

// V8 counts the calls of the functions that are loaded from here on.
const inspector = new Session();
inspector.connect();
await inspector.post("Profiler.enable");
await inspector.post("Profiler.startPreciseCoverage", { callCount: true });
const { openHost } = await import("@turnwire/runtime");
const host = await openHost({ stateDir, agents: { it: { handler: () => ANSWER } } });
const agent = await host.spawn("it");
await (await agent.send(PROMPT)).result;

await inspector.post("Profiler.takePreciseCoverage");
const before = { ...counts };
for (let turn = 0; turn < turns; turn++) await (await agent.send(PROMPT)).result;
const after = { ...counts };
const { result: scripts } = await inspector.post("Profiler.takePreciseCoverage");
await host.close();

const called = scripts.flatMap(({ functions }) => functions);
const callsOf = (/** @type {string} */ name) =>
  called.reduce((sum, { functionName, ranges }) => sum + (functionName === name ? (ranges[0]?.count ?? 0) : 0), 0);
const since = (/** @type {keyof typeof counts} */ name) => after[name] - before[name];
const totals = {
  "steps of the machine": callsOf("step"),
  commits: since("commits"),
  "synced commits": since("syncs"),
  "SQL statements that write": since("writes"),
  // Every query ends in libsql's `all`.
  "SQL statements that read": callsOf("all"),
  "JSON encodings": since("encodings"),
  "JSON parses": since("parses"),
};
console.log(JSON.stringify(Object.entries(totals).map(([what, total]) => [what, total / turns])));
