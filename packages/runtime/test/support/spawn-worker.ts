import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { decode, LineSplitter } from "@turnwire/protocol";
import { onTestFinished } from "vitest";

const SDK = new URL("../../dist/worker.bundle.js", import.meta.url).href;

export const command = (type, payload = {}, more = {}) => `${JSON.stringify({ version: 1, type, payload, ...more })}\n`;
export const start = (id, prompt, more = {}) => command("turn.start", { prompt, ...more }, { message_id: id });

/** Runs `source`, in which `serve` and `sleep` are defined, as a real process. */
export function spawnWorker(source, launch = {}, env = {}) {
  const program = `import { serve } from "${SDK}"; import { setTimeout as sleep } from "node:timers/promises"; ${source}`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", program], {
    env: { ...process.env, TURNWIRE_LAUNCH: typeof launch === "string" ? launch : JSON.stringify(launch), ...env },
  });
  return watchWorker(child);
}

/** Gathers a worker's events, and kills it when the test ends. */
export function watchWorker(child) {
  onTestFinished(() => void child.kill("SIGKILL"));
  const changes = new EventEmitter();
  const splitter = new LineSplitter();
  const worker = {
    child,
    events: [],
    stdout: "",
    stderr: "",
    closed: once(child, "close"),
    write: (text) => child.stdin.write(text),
  };
  child.stdin.on("error", () => {});
  child.stdout.on("data", (chunk) => {
    worker.stdout += chunk;
    for (const frame of splitter.push(chunk)) worker.events.push(decode(frame).message ?? { type: "garbage", frame });
    changes.emit("change");
  });
  child.stderr.on("data", (chunk) => {
    worker.stderr += chunk;
    changes.emit("change");
  });
  const until = async (find) => {
    while (!find()) await once(changes, "change");
    return find();
  };
  const all = (type) => worker.events.filter((event) => event.type === type).map(({ payload }) => payload);
  /** Resolves to the payload of the nth event of a type. */
  const nth = (type, count = 1) => until(() => all(type)[count - 1]);
  return Object.assign(worker, { until, all, nth });
}
