import { Worker } from "node:worker_threads";
import { LineSplitter } from "@turnwire/protocol";
import type { Launcher } from "../core/launcher.js";
import { type Mark, markVariable } from "../processes/marks.js";
import { ProcessTree } from "../processes/process-tree.js";
import { adoptSubprocess } from "./adopt-subprocess.js";
import type { ThreadDefinition } from "./definitions.js";
import type { LaunchPlan } from "./launcher.js";

/** Runs each worker in a thread. The SDK's `serve` finds that out by itself. */
export const threadLauncher: Launcher<LaunchPlan> = {
  adopt: adoptSubprocess,
  start(plan, listener) {
    const mark: Mark = { kind: "launch", id: plan.token };
    const env = {
      ...plan.env,
      TURNWIRE_LAUNCH: JSON.stringify(plan.settings),
      TURNWIRE_THREAD: "1",
      ...markVariable(mark),
    };
    // This counts the bytes that the thread has posted and the host has not read. The thread waits while the count is
    // high.
    const unread = new Int32Array(new SharedArrayBuffer(4));
    const { thread } = plan.definition as ThreadDefinition;
    // These flags describe how to read the host's own program. A thread that inherited them would refuse to load its
    // file.
    const execArgv = process.execArgv.some((flag) => /^(--input-type|--eval|-e$)/.test(flag)) ? [] : undefined;
    const worker = new Worker(thread, { env, execArgv, workerData: unread, stdout: true, stderr: true });
    const splitter = new LineSplitter();
    let killed = false;
    /** The bytes read during a pause. They stay in the thread's count, so that the thread waits. */
    let withheld: number | undefined;
    worker.on("message", (bytes: unknown) => {
      if (!(bytes instanceof Uint8Array)) return;
      if (withheld === undefined) Atomics.sub(unread, 0, bytes.length);
      else withheld += bytes.length;
      listener.lines(splitter.push(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)));
    });
    const printed = [worker.stdout, worker.stderr].map((stream) => {
      stream.setEncoding("utf8").on("data", (text: string) => listener.stderr(text));
      return new Promise((resolve) => stream.on("end", resolve));
    });
    worker.on("error", (error: unknown) => listener.stderr(`${(error as Error | undefined)?.stack ?? error}\n`));
    worker.on("exit", async (code) => {
      await Promise.all([...printed, new ProcessTree(mark).end()]);
      listener.gone(killed ? { signal: "SIGKILL" } : { code });
    });
    const kill = (): void => {
      killed = true;
      void worker.terminate();
    };
    const pause = (paused: boolean): void => {
      if (!paused) Atomics.sub(unread, 0, withheld ?? 0);
      withheld = paused ? (withheld ?? 0) : undefined;
    };
    return { connect: () => false, write: (line) => worker.postMessage(line), pause, kill, release: kill };
  },
};
