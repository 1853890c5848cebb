import { Queue, Worker } from "bullmq";
import { ANSWER } from "./work.js";

/**
 * @param {import("./work.js").Setting} setting
 * @returns {Promise<import("./work.js").Side>}
 */
export async function open({ lanes = 1, port, workers: count = 1 }) {
  if (port === undefined) throw new Error("BullMQ needs the port of the benchmark's own Redis.");
  const connection = { host: "127.0.0.1", port };
  // Other sides use the same server, and their workers must not take these jobs.
  const name = `turns-${process.pid}`;
  const queue = new Queue(name, { connection });
  const options = { connection, concurrency: lanes / count };
  const workers = Array.from({ length: count }, () => new Worker(name, async () => ANSWER, options));
  /** @type {((answer: string) => void)[]} */
  const waiting = [];
  // It fires once Redis has stored the result, and saves the further calls of `waitUntilFinished`.
  for (const worker of workers) worker.on("completed", (job, answer) => waiting[job.data.lane]?.(answer));
  await Promise.all([queue, ...workers].map((each) => each.waitUntilReady()));
  return {
    async ask(prompt, lane) {
      const completed = new Promise((resolve) => {
        waiting[lane] = resolve;
      });
      await queue.add("turn", { prompt, lane });
      return completed;
    },
    close: () => Promise.all([queue, ...workers].map((each) => each.close())),
  };
}
