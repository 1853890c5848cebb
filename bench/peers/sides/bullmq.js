import { Queue, Worker } from "bullmq";
import { ANSWER } from "./work.js";

/**
 * @param {import("./work.js").Setting} setting
 * @returns {Promise<import("./work.js").Side>}
 */
export async function open({ lanes = 1, port }) {
  if (port === undefined) throw new Error("BullMQ needs the port of the benchmark's own Redis.");
  const connection = { host: "127.0.0.1", port };
  const queue = new Queue("turns", { connection });
  const worker = new Worker("turns", async () => ANSWER, { connection, concurrency: lanes });
  /** @type {((answer: string) => void)[]} */
  const waiting = [];
  // It fires once Redis has stored the result, and saves the further calls of `waitUntilFinished`.
  worker.on("completed", (job, answer) => waiting[job.data.lane]?.(answer));
  await Promise.all([queue.waitUntilReady(), worker.waitUntilReady()]);
  return {
    async ask(prompt, lane) {
      const completed = new Promise((resolve) => {
        waiting[lane] = resolve;
      });
      await queue.add("turn", { prompt, lane });
      return completed;
    },
    close: () => Promise.all([worker.close(), queue.close()]),
  };
}
