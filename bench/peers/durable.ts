// Turns whose prompt and outcome are both synced to the disk before the caller hears of them.
import { inScratchFolder, type Options, type Row } from "../measure.js";
import { type Entrant, race } from "./race.js";
import { startRedis } from "./redis.js";
import { rowsOf, type Target } from "./rows.js";

export const benchDurableOne = (options: Options): Promise<Row[]> => durable(1, 400, { above: 1 }, options);
export const benchDurableMany = (options: Options): Promise<Row[]> => durable(64, 3200, { atLeast: 2 }, options);

function durable(lanes: number, count: number, target: Target, options: Options): Promise<Row[]> {
  return inScratchFolder(async (folder) => {
    const { port, stop } = await startRedis(folder);
    const setting = { lanes, folder };
    const entrants: Entrant[] = [
      { name: "turnwire, in-process", side: "turnwire", setting: { ...setting, variant: "in-process" } },
      { name: "BullMQ", side: "bullmq", setting: { lanes, port }, target },
      // One Worker fetches its jobs one by one, so a user who wants speed starts several.
      ...(lanes > 1 ? [8, lanes] : []).map((workers) => ({
        name: `BullMQ, ${workers} workers`,
        side: "bullmq",
        setting: { lanes, port, workers },
        target,
      })),
      { name: "bare SQLite commits", side: "sqlite", setting },
      { name: "turnwire, subprocesses", side: "turnwire", setting: { ...setting, variant: "no-dedupe" } },
      { name: "turnwire, subprocesses with `dedupe`", side: "turnwire", setting },
    ];
    try {
      const results = await race(entrants, { job: "turns", count }, Math.max(count, 1000), options);
      return rowsOf(`Durable, ${lanes} at once`, "turns/s", results);
    } finally {
      await stop();
    }
  });
}
