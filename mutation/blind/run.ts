// Measures the kit on faults that nobody chose: a mutation tool makes them, and the default check is the only test.
// Usage: npm run blind-mutants -- --out FOLDER [--seed N] [--count N] [--python PATH] [--again] PROGRAM...
//
// Each mutant gets FOLDER/PROGRAM/ID/, with its program, `diff` and `result.json`. One that has a result is not run
// again, unless --again is given and it counts as missed. FOLDER/PROGRAM/unlabelled.diff shows the survivors that have
// no label. To sort one, write a file `label` in its folder that starts with `equivalent`, `legal` or `missed`.
// --python names an interpreter that has cosmic-ray (pip install cosmic-ray).
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { checkHost, checkWorker, formatReport, InputError } from "@turnwire/conformance";
import type { Mutant } from "./mutators.js";
import { PROGRAMS, type Program } from "./programs.js";

const TARGET_PERCENT = 95;

/** `warned` passed with a violated SHOULD. `refused` is a check that ended with an input error, such as a dead driver. */
interface Result {
  verdict: "caught" | "refused" | "warned" | "survived" | "unbuildable";
  detail: string;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    out: { type: "string" },
    seed: { type: "string", default: "1" },
    count: { type: "string", default: "75" },
    python: { type: "string", default: "python3" },
    again: { type: "boolean", default: false },
  },
});

function hash(...parts: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex");
}

function idOf({ file, line, column, change }: Mutant): string {
  return hash(file, line, column, change).slice(0, 10);
}

/**
 * Draws places in the source, and one mutant at each. cosmic-ray makes eleven mutants of each arithmetic operator, most
 * of which crash at once, and they would fill a sample of all mutants. A larger sample begins with a smaller one.
 */
function sample(mutants: Mutant[]): Mutant[] {
  const placeOf = ({ file, line, column }: Mutant): string => hash(values.seed, file, line, column);
  const keyed = mutants.map((mutant) => ({ mutant, key: placeOf(mutant) + hash(values.seed, mutant.change) }));
  const shuffled = keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ mutant }) => mutant);
  return [...new Map(shuffled.map((mutant) => [placeOf(mutant), mutant])).values()].slice(0, Number(values.count));
}

async function check(program: Program, folder: string, mutant: Mutant | undefined): Promise<Result> {
  mkdirSync(folder, { recursive: true });
  const command = await program.write(folder, mutant).catch((error: Error) => error);
  if (command instanceof Error) return { verdict: "unbuildable", detail: command.message };
  const seed = Number.parseInt(hash(values.seed, mutant && idOf(mutant)).slice(0, 7), 16);
  for (const transport of program.transports) {
    const options = { command, cwd: folder, seed, transport, failFast: true };
    const report = await (program.side === "worker" ? checkWorker : checkHost)(options).catch((error: unknown) => {
      if (error instanceof InputError) return error;
      throw error;
    });
    if (report instanceof InputError) return { verdict: "refused", detail: report.message };
    writeFileSync(join(folder, `report-${transport ?? "default"}.txt`), formatReport(report));
    const violated = report.rules.filter(({ verdict }) => verdict === "violated").map(({ id }) => id);
    if (report.verdict === "fail")
      return {
        verdict: "caught",
        detail: `${violated.join(", ") || report.reasons.join(" ")} (${transport ?? "default"})`,
      };
    if (violated.length > 0) return { verdict: "warned", detail: violated.join(", ") };
  }
  return { verdict: "survived", detail: "" };
}

function readIfThere(path: string): string | undefined {
  return existsSync(path) ? readFileSync(path, "utf8") : undefined;
}

function labelOf(folder: string): string {
  return /^(equivalent|legal|missed)/.exec(readIfThere(join(folder, "label")) ?? "")?.[0] ?? "unlabelled";
}

async function resultOf(program: Program, folder: string, mutant: Mutant | undefined): Promise<Result> {
  const path = join(folder, "result.json");
  const saved: Result | null = JSON.parse(readIfThere(path) ?? "null");
  const mayBeCaughtNow = values.again && saved?.verdict === "survived" && /missed|unlabelled/.test(labelOf(folder));
  const stale = mutant === undefined ? saved?.verdict !== "survived" : mayBeCaughtNow;
  if (saved !== null && !stale) return saved;
  // cosmic-ray takes a second to write a mutant, so it is asked only once.
  const source = mutant?.source() ?? "";
  const result = await check(program, folder, mutant && { ...mutant, source: () => source });
  if (mutant !== undefined)
    writeFileSync(join(folder, "diff"), spawnSync("diff", ["-U2", mutant.file, "-"], { input: source }).stdout);
  writeFileSync(path, `${JSON.stringify(result)}\n`);
  return result;
}

async function measure(name: string, out: string): Promise<Record<string, number>> {
  const program = PROGRAMS[name];
  if (program === undefined) throw new Error(`There is no program ${name}. There are: ${Object.keys(PROGRAMS)}.`);
  const original = await resultOf(program, join(out, name, "original"), undefined);
  if (original.verdict !== "survived") throw new Error(`${name} doesn't pass without a mutant: ${original.detail}`);
  const counts: Record<string, number> = {};
  const unlabelled = join(out, name, "unlabelled.diff");
  writeFileSync(unlabelled, "");
  for (const mutant of sample(await program.mutants(values.python))) {
    const folder = join(out, name, idOf(mutant));
    const { verdict, detail } = await resultOf(program, folder, mutant);
    const outcome = verdict === "survived" ? labelOf(folder) : verdict;
    if (outcome === "unlabelled") appendFileSync(unlabelled, `# ${folder}\n${readIfThere(join(folder, "diff"))}\n`);
    counts[outcome] = (counts[outcome] ?? 0) + 1;
    console.log(`${name}/${idOf(mutant)} ${mutant.file}:${mutant.line} ${outcome} ${detail.split("\n")[0]}`);
  }
  return counts;
}

if (values.out === undefined || positionals.length === 0)
  throw new Error(`Give --out FOLDER, and one or more of: ${Object.keys(PROGRAMS).join(", ")}.`);
const rows = [];
for (const program of positionals) {
  const counts = await measure(program, resolve(values.out));
  const { caught = 0, refused = 0, warned = 0, missed = 0, unlabelled = 0 } = counts;
  // A survivor counts as missed until it has a label.
  const found = caught + refused + warned;
  rows.push({ program, ...counts, percent: Math.floor((1000 * found) / (found + missed + unlabelled)) / 10 });
}
console.table(rows);
process.exitCode = rows.every(({ percent }) => percent >= TARGET_PERCENT) ? 0 : 1;
