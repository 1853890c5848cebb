// Mutation testing with Stryker. Each part's last result is kept, and only what has changed since is run again.
// Usage: npm run mutation -- [--force] [--jobs N] [--files REGEXP] [--survivors] [PART...]
import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import type { MutantResult } from "@stryker-mutator/api/core";
import { Stryker } from "@stryker-mutator/core";
import { PARTS, type Part } from "./parts.js";
import { printSurvivors, scoreOf } from "./score.js";

const TARGET_PERCENT = 85;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    force: { type: "boolean", default: false },
    jobs: { type: "string", default: `${availableParallelism()}` },
    files: { type: "string", default: "" },
    survivors: { type: "boolean", default: false },
  },
});
const wanted = new RegExp(values.files);

async function mutate(name: string, { source, tests, ignoreStatic }: Part): Promise<MutantResult[]> {
  const files = source
    .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: "utf8" }).map((file) => join(folder, file)))
    .filter((file) => file.endsWith(".ts") && !file.endsWith(".test.ts") && wanted.test(file));
  const results = await new Stryker({
    mutate: files,
    ignoreStatic,
    // Stryker's runner for Vitest loads every module again for each mutant, which takes many times as long.
    testRunner: "mocha",
    plugins: [fileURLToPath(import.meta.resolve("@stryker-mutator/mocha-runner"))],
    mochaOptions: { spec: tests, "no-config": true, "no-package": true },
    testRunnerNodeArgs: ["--import", "tsx", "--import", new URL("register.js", import.meta.url).href],
    coverageAnalysis: "perTest",
    concurrency: Number(values.jobs),
    // Endless loops are caught by counting, so a busy machine need not make a kill of a slow run.
    timeoutMS: 30_000,
    ignorePatterns: ["/*", "!/packages", "!/package.json", "!/tsconfig.base.json", "dist", ".turbo"],
    disableTypeChecks: false,
    tempDirName: "mutation/results/sandboxes",
    incremental: true,
    incrementalFile: `mutation/results/${name}.json`,
    force: values.force,
    reporters: ["progress-append-only"],
  }).runMutationTest();
  return results.filter(({ fileName }) => wanted.test(fileName));
}

const rows = [];
for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
  const part = PARTS[name];
  if (part === undefined) throw new Error(`There is no part ${name}. There are: ${Object.keys(PARTS).join(", ")}.`);
  const results = await mutate(name, part);
  if (values.survivors) printSurvivors(results);
  rows.push({ part: name, ...scoreOf(results) });
}
console.table(rows);
process.exitCode = rows.every(({ percent }) => percent >= TARGET_PERCENT) ? 0 : 1;
