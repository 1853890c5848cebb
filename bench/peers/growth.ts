// The cost of one unit of work in a job of 10 times the usual size.
import { inScratchFolder, type Options, type Row } from "../measure.js";
import { type Entrant, fewRounds, type Order, race } from "./race.js";
import { rowsOf } from "./rows.js";
import type { Setting } from "./sides/work.js";

/** 2,000,000 deltas are more text than a turn may log by default, and the listener must have it all. */
const LOG_BYTES = 2 ** 30;

export function benchGrowth(options: Options): Promise<Row[]> {
  return inScratchFolder(async (folder) => {
    const durable = { lanes: 64, folder };
    return [
      ...(await grow(
        "turn",
        { job: "turns", count: 2000, anew: true },
        { ...durable, variant: "in-process" },
        options,
      )),
      ...(await grow(
        "agent",
        { job: "turns", count: 1000, anew: true },
        { ...durable, variant: "agent-each" },
        options,
      )),
      ...(await grow("line", { job: "deltas", count: 200_000 }, { maxLogBytes: LOG_BYTES }, options)),
    ];
  });
}

async function grow(unit: string, order: Order, setting: Setting, options: Options): Promise<Row[]> {
  const nameOf = (times: number): string =>
    `${(Math.ceil(order.count * options.size) * times).toLocaleString("en")} ${unit}s`;
  const entrants: Entrant[] = [
    { name: nameOf(10), side: "turnwire", setting, times: 10 },
    { name: nameOf(1), side: "turnwire", setting, target: { atMost: 1.2 } },
  ];
  // A cold start would weigh on the small job, and flatter the ratio.
  const rates = await race(entrants, order, 3 * order.count, { ...fewRounds(options), only: /./ });
  const costs = rates.map((result) => ({ ...result, values: result.values.map((rate) => 1e6 / rate) }));
  return rowsOf(`Each ${unit}`, "µs", costs, 1);
}
