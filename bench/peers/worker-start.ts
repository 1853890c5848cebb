// What an SDK worker costs before its first turn, beside a Node that does nothing.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { inScratchFolder, type Options, type Row } from "../measure.js";
import { inRounds } from "./race.js";
import { rowsOf } from "./rows.js";

const WORKER = fileURLToPath(new URL("sides/least-worker.js", import.meta.url));
const BARE = fileURLToPath(new URL("sides/least-module.js", import.meta.url));
/** A start is short and noisy, so it gets this many times the rounds. */
const STARTS = 12;
const IDLE_MS = 300;

export function benchWorkerStart({ rounds }: Options): Promise<Row[]> {
  return inScratchFolder(async (folder) => {
    const launch = JSON.stringify({ agent_id: "agent-1", state_dir: folder });
    // Reading a file of certificates would add the same time to both, and flatter the ratio.
    const env = { ...process.env, NODE_EXTRA_CA_CERTS: "", TURNWIRE_LAUNCH: launch };
    const node = (...args: string[]): ChildProcess => spawn(process.execPath, args, { env });
    const worker = { name: "SDK worker", start: () => afterEvent("agent.ready", node(WORKER)) };
    const floor = { name: "bare ES module on stdio", start: () => afterEvent("agent.ready", node(BARE)) };
    const bare = { name: "`node -e 0`" };

    const ending = { ...bare, start: () => after("exit", node("-e", "0")) };
    const working = { name: "SDK worker, to its first result", start: () => worker.start().then(afterOneTurn) };
    const times = await inRounds(
      [worker, ending, { ...floor, target: { atMost: 1.1 } }, working],
      rounds * STARTS,
      async ({ start }) => {
        const began = performance.now();
        const child = await start();
        const ms = performance.now() - began;
        await end(child);
        return ms;
      },
    );

    const waiting = {
      ...bare,
      target: { atMost: 1.3 },
      start: () => after("spawn", node("-e", "setTimeout(() => {}, 60_000)")),
    };
    const sizes = await inRounds([worker, waiting, floor], rounds, async ({ start }) => {
      const child = await start();
      await sleep(IDLE_MS);
      const kib = Number(execFileSync("ps", ["-o", "rss=", "-p", String(child.pid)], { encoding: "utf8" }));
      await end(child);
      return (kib * 1024) / 1e6;
    });
    return [...rowsOf("Start", "ms", times, 1), ...rowsOf("Idle memory", "MB", sizes, 1)];
  });
}

async function after(event: string, child: ChildProcess): Promise<ChildProcess> {
  await once(child, event);
  return child;
}

function afterOneTurn(child: ChildProcess): Promise<ChildProcess> {
  const start = { version: 1, type: "turn.start", message_id: randomUUID(), payload: { prompt: "Start." } };
  child.stdin?.write(`${JSON.stringify(start)}\n`);
  return afterEvent("turn.result", child);
}

function afterEvent(type: string, child: ChildProcess): Promise<ChildProcess> {
  return new Promise((resolve, reject) => {
    child.stdout?.on("data", (line) => String(line).includes(`"${type}"`) && resolve(child));
    child.stderr?.pipe(process.stderr, { end: false });
    child.on("exit", () => reject(new Error(`The worker ended before ${type}.`)));
  });
}

async function end(child: ChildProcess): Promise<void> {
  if (child.kill("SIGKILL")) await once(child, "exit");
}
