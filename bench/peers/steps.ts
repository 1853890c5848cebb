// Steps whose value is synced to the disk before the next one begins.
import { inScratchFolder, type Options, type Row } from "../measure.js";
import { startPostgres } from "./postgres.js";
import { type Entrant, race } from "./race.js";
import { rowsOf } from "./rows.js";
import { STEPS_OF_A_TURN } from "./sides/work.js";

export const benchStepsOne = (options: Options): Promise<Row[]> => steps(1, 10, options);
export const benchStepsMany = (options: Options): Promise<Row[]> => steps(64, 128, options);

function steps(lanes: number, count: number, options: Options): Promise<Row[]> {
  return inScratchFolder(async (folder) => {
    const { port, stop } = await startPostgres();
    const entrants: Entrant[] = [
      { name: "turnwire, in-process", side: "turnwire", setting: { lanes, folder, variant: "steps" } },
      { name: "DBOS", side: "dbos", setting: { lanes, port }, target: { above: 1 } },
    ];
    try {
      const results = await race(entrants, { job: "turns", count }, count, options);
      const inSteps = results.map((one) => ({ ...one, values: one.values.map((turns) => turns * STEPS_OF_A_TURN) }));
      return rowsOf(`Stored steps, ${lanes} at once`, "steps/s", inSteps);
    } finally {
      await stop();
    }
  });
}
