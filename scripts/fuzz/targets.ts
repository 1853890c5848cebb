import { Dice } from "./dice.js";
import { baselines, config, replays } from "./files.js";
import { bareLogs, transcripts } from "./logs.js";
import type { Target } from "./target.js";
import { driver, framing, scripts } from "./wire.js";

export const TARGETS: Record<string, Target> = {
  framing,
  transcripts,
  "bare-logs": bareLogs,
  scripts,
  driver,
  config,
  baselines,
  replays,
};

/** Runs one case, and says whether the parser took its input. */
export async function runCase(target: Target, number: number, file: string): Promise<boolean> {
  const dice = new Dice(number);
  return target.check(target.make(dice), dice, file);
}
