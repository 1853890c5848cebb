// Runs one target's cases until it is killed. It notes each in a file first, since a hang or a crash can't report.
import { openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { runCase, TARGETS } from "./targets.js";

const MAX_FAULTS_SHOWN = 20;
const [name = "", folder = "", first = ""] = process.argv.slice(2);
const target = TARGETS[name];
const progress = openSync(join(folder, `${name}.progress`), "r+");
const parent = process.ppid;
const shown = new Set<string>();
let [taken, faults] = [0, 0];

for (let ran = 0; target !== undefined && process.ppid === parent; ran++) {
  const number = Number(first) + ran;
  writeSync(progress, new Float64Array([ran, taken, faults]), 0, 24, 0);
  try {
    if (await runCase(target, number, join(folder, `${name}.json`))) taken++;
  } catch (error) {
    faults++;
    const stack = String((error as Error).stack);
    const place = /^ +at .*/m.exec(stack)?.[0] ?? "";
    if (!shown.has(place) && shown.size < MAX_FAULTS_SHOWN)
      console.error(`${name}, case ${number}: ${stack.slice(0, 1500)}`);
    shown.add(place);
  }
}
